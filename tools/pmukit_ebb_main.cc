#include "pmukit/tools/cli/main.h"
#include "pmukit/tools/ebb/commands.h"

int main(int argc, char** argv) {
  return pmukit::cli::FamilyMain(argc, argv, pmukit::cli::EbbFamily());
}
