#ifndef PMUKIT_TOOLS_CLI_CHILD_H_
#define PMUKIT_TOOLS_CLI_CHILD_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"

namespace pmukit::cli {

// Runs the program at `path`, and waits for it. It gets the signals that would end this process.
// Returns its exit status, or 128 plus the signal that ended it.
absl::StatusOr<int> RunChild(const std::string& path, std::vector<std::string> words);

// One line that a shell takes as these words.
std::string ShellLine(const std::vector<std::string>& words);

}  // namespace pmukit::cli

#endif  // PMUKIT_TOOLS_CLI_CHILD_H_
