#ifndef PMUKIT_TOOLS_IBS_PERF_ARGUMENTS_H_
#define PMUKIT_TOOLS_IBS_PERF_ARGUMENTS_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "pmukit/tools/cli/command.h"

namespace pmukit::cli {

// The options that `record` only passes on to perf.
class PerfArguments {
 public:
  void Declare(Arguments& arguments);
  absl::StatusOr<std::vector<std::string>> Words() const;

 private:
  std::optional<std::string> pages_;
  std::optional<std::string> compression_;
  std::optional<std::string> threads_;
  std::vector<std::string> others_;
};

}  // namespace pmukit::cli

#endif  // PMUKIT_TOOLS_IBS_PERF_ARGUMENTS_H_
