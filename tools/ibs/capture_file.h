#ifndef PMUKIT_TOOLS_IBS_CAPTURE_FILE_H_
#define PMUKIT_TOOLS_IBS_CAPTURE_FILE_H_

#include <optional>
#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"

// Care of the file or the directory that perf records into, and of its heap log.
namespace pmukit::cli {

absl::Status Move(const std::string& from, const std::string& to);

// Moves an earlier capture to a name that is free, since perf keeps only the last one. Returns that
// name.
absl::StatusOr<std::optional<std::string>> MoveAside(const std::string& path);

// Removes what a perf that failed has left, if it holds no byte.
void RemoveIfEmpty(const std::string& path);

// perf lets only the owner read a capture. Under sudo, this makes the one who typed that its owner.
absl::Status GiveToSudoUser(const std::string& path);

}  // namespace pmukit::cli

#endif  // PMUKIT_TOOLS_IBS_CAPTURE_FILE_H_
