#ifndef PMUKIT_TOOLS_REFERENCE_COMPLETION_H_
#define PMUKIT_TOOLS_REFERENCE_COMPLETION_H_

#include <string>

#include "pmukit/tools/cli/description.h"

namespace pmukit::cli {

// Scripts that complete the commands, options and choices of `program`, and of each family's own
// program. Anything else is a file.
std::string ZshCompletionOf(const Description& program);
std::string FishCompletionOf(const Description& program);

}  // namespace pmukit::cli

#endif  // PMUKIT_TOOLS_REFERENCE_COMPLETION_H_
