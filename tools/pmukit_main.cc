#include "pmukit/tools/aie/commands.h"
#include "pmukit/tools/cell/commands.h"
#include "pmukit/tools/cli/main.h"
#include "pmukit/tools/ebb/commands.h"
#include "pmukit/tools/ibs/commands.h"

int main(int argc, char** argv) {
  return pmukit::cli::AggregatorMain(argc, argv,
                                     {pmukit::cli::IbsFamily(), pmukit::cli::AieFamily(),
                                      pmukit::cli::CellFamily(), pmukit::cli::EbbFamily()});
}
