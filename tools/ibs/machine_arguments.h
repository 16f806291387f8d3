#ifndef PMUKIT_TOOLS_IBS_MACHINE_ARGUMENTS_H_
#define PMUKIT_TOOLS_IBS_MACHINE_ARGUMENTS_H_

#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

#include "pmukit/ibs/record/machine.h"
#include "pmukit/tools/cli/child.h"
#include "pmukit/tools/cli/command.h"

namespace pmukit::cli {

inline std::string_view SearchPath() {
  const char* const path = std::getenv("PATH");
  return path != nullptr ? path : "/usr/bin:/bin";
}

// Which machine `probe` and `record` look at.
class MachineArguments {
 public:
  void Declare(Arguments& arguments) {
    arguments.Add({"--root", "Where the machine's proc and sys are (default: /)", "DIR"}, root_);
  }

  absl::StatusOr<ibs::Machine> Probe() const {
    const std::string root = root_.value_or("/");
    if (const std::string cpus = root + "/proc/cpuinfo"; access(cpus.c_str(), R_OK) != 0)
      return absl::ErrnoToStatus(errno, cpus);
    return ibs::ProbeMachine(root, SearchPath(), RunPerf);
  }

  // Empty for another machine, of which an event that is tried here would say nothing.
  ibs::PerfRunner Trial() const {
    std::error_code ignored;
    return !root_ || std::filesystem::equivalent(*root_, "/", ignored) ? RunPerf
                                                                       : ibs::PerfRunner();
  }

 private:
  static ibs::PerfOutcome RunPerf(const std::string& path, const std::vector<std::string>& words) {
    EndedChild perf = RunUnseen(path, words);
    return {.status = perf.status, .out = std::move(perf.out), .err = std::move(perf.err)};
  }

  std::optional<std::string> root_;
};

}  // namespace pmukit::cli

#endif  // PMUKIT_TOOLS_IBS_MACHINE_ARGUMENTS_H_
