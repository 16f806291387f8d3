#ifndef PMUKIT_TOOLS_CLI_CHILD_H_
#define PMUKIT_TOOLS_CLI_CHILD_H_

#include <spawn.h>

#include <csignal>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"

namespace pmukit::cli {

struct EndedChild {
  int pid = 0;
  int status = 0;        // Its exit status, or 128 plus the signal that ended it.
  std::string out = {};  // These two are filled only by RunUnseen.
  std::string err = {};
};

// Starts the program at `path`, with none of the signals ignored that only this process ignores,
// and gives its pid. `mask` and `files` may be null.
absl::StatusOr<int> Spawn(const std::string& path, std::vector<std::string> words,
                          const sigset_t* mask, const posix_spawn_file_actions_t* files);

// Runs the program at `path`, and waits for it. It gets the signals that would end this process.
// If it `is_shielded`, a hang-up or a quit reaches it only as the SIGTERM that this process sends.
// Its own children would inherit that.
absl::StatusOr<EndedChild> RunChild(const std::string& path, std::vector<std::string> words,
                                    bool is_shielded);

// Runs it with no input, and collects what it prints. If it cannot be started, the status is 126,
// as in a shell, and `err` says why.
EndedChild RunUnseen(const std::string& path, std::vector<std::string> words);

// Starts the program that PATH has for the first word, and does not wait for it. It has no
// terminal, so it prints nothing there and outlasts Ctrl-C.
absl::Status StartApart(std::vector<std::string> words);

// One line that a shell takes as these words.
std::string ShellLine(const std::vector<std::string>& words);

}  // namespace pmukit::cli

#endif  // PMUKIT_TOOLS_CLI_CHILD_H_
