#ifndef PMUKIT_TOOLS_CLI_FILES_H_
#define PMUKIT_TOOLS_CLI_FILES_H_

#include <string>
#include <vector>

#include "absl/status/status.h"
#include "pmukit/common/io/output.h"
#include "pmukit/tools/cli/parser.h"

// Checks on the files that a command reads and writes.
namespace pmukit::cli {

// No output may be an input, a file in an input folder, a part of a directory capture that is an
// input, or the other output.
absl::Status CheckOutputsStandAlone(const Invocation& invocation);

// Nor may it be a file that the command found by itself.
absl::Status CheckIsNotRead(const internal::Output& output,
                            const std::vector<std::string>& paths_read);

// A warning for each input that repeats an earlier one.
std::vector<std::string> RepeatedInputs(const Invocation& invocation);

}  // namespace pmukit::cli

#endif  // PMUKIT_TOOLS_CLI_FILES_H_
