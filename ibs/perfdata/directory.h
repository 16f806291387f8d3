#ifndef PMUKIT_DIRECTORY_H_
#define PMUKIT_DIRECTORY_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"

namespace pmukit::ibs::perfdata::internal {

// The files of a directory capture: the one with the header, and then data.0, data.1 and so on
// beside it. perf record --threads writes one of those for each CPU.
absl::StatusOr<std::vector<std::string>> FilesOfDirectory(const std::string& header_path);

}  // namespace pmukit::ibs::perfdata::internal

#endif  // PMUKIT_DIRECTORY_H_
