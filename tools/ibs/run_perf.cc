#include "pmukit/tools/ibs/run_perf.h"

#include <fcntl.h>

#include <csignal>
#include <utility>

#include "absl/strings/str_cat.h"
#include "pmukit/common/io/descriptor.h"
#include "pmukit/ibs/record/under_env.h"

namespace pmukit::cli {
namespace {

using ibs::internal::kEnvPath;

bool HasTerminal() {
  return internal::Descriptor(open("/dev/tty", O_RDONLY | O_NONBLOCK | O_CLOEXEC)).is_open();
}

// GNU's can since coreutils 8.31.
bool EnvCanLiftShield() {
  return RunUnseen(kEnvPath, {kEnvPath, "--ignore-signal=HUP", kEnvPath, "--default-signal=HUP",
                              "/bin/sh", "-c", "kill -HUP $$"})
             .status == 128 + SIGHUP;
}

// The options of env that undo RunChild's shield. What is ignored, as under nohup, stays so.
std::vector<std::string> LiftingOptions() {
  std::vector<std::string> options;
  for (const int number : {SIGHUP, SIGQUIT}) {
    struct sigaction action = {};
    if (sigaction(number, nullptr, &action) == 0 && action.sa_handler != SIG_IGN)
      options.push_back(absl::StrCat("--default-signal=", number));
  }
  options.emplace_back("--");
  return options;
}

}  // namespace

absl::StatusOr<EndedChild> RunPerf(const std::string& path, std::vector<std::string> words,
                                   const std::vector<std::string>& command) {
  // env's start is recorded too, so it is spared where there is no terminal to send these signals.
  const bool is_shielded = command.empty() || (HasTerminal() && EnvCanLiftShield());
  if (is_shielded && !command.empty()) {
    const std::vector<std::string> start = ibs::internal::UnderEnv(LiftingOptions(), command);
    words.resize(words.size() - command.size());
    words.insert(words.end(), start.begin(), start.end());
  }
  return RunChild(path, std::move(words), is_shielded);
}

}  // namespace pmukit::cli
