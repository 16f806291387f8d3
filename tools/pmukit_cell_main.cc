#include "pmukit/tools/cell/commands.h"
#include "pmukit/tools/cli/main.h"

int main(int argc, char** argv) {
  return pmukit::cli::FamilyMain(argc, argv, pmukit::cli::CellFamily());
}
