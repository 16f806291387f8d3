#ifndef PMUKIT_TOOLS_CLI_MAIN_H_
#define PMUKIT_TOOLS_CLI_MAIN_H_

#include <vector>

#include "pmukit/tools/cli/command.h"
#include "pmukit/tools/cli/description.h"

namespace pmukit::cli {

// Both mount `reg` over the families' registers, and return the exit status.

// `pmukit FAMILY VERB ...`
int AggregatorMain(int argc, char** argv, const std::vector<Family>& families);

// `pmukit-FAMILY VERB ...`
int FamilyMain(int argc, char** argv, const Family& family);

// All that `pmukit` declares.
Description DescribeAggregator(const std::vector<Family>& families);

}  // namespace pmukit::cli

#endif  // PMUKIT_TOOLS_CLI_MAIN_H_
