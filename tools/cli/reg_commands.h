#ifndef PMUKIT_TOOLS_CLI_REG_COMMANDS_H_
#define PMUKIT_TOOLS_CLI_REG_COMMANDS_H_

#include <vector>

#include "pmukit/tools/cli/command.h"

namespace pmukit::cli {

// `reg list`, `reg decode` and `reg encode`, for every register of at least one family.
Group RegCommands(const std::vector<Family>& families);

}  // namespace pmukit::cli

#endif  // PMUKIT_TOOLS_CLI_REG_COMMANDS_H_
