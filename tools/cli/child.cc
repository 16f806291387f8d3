#include "pmukit/tools/cli/child.h"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <initializer_list>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"

namespace pmukit::cli {
namespace {

sigset_t SetOf(std::initializer_list<int> numbers) {
  sigset_t set;
  sigemptyset(&set);
  for (const int number : numbers) sigaddset(&set, number);
  return set;
}

// Those that the parent ignores, as nohup does, stay ignored.
sigset_t SignalsToWaitFor() {
  sigset_t set = SetOf({SIGCHLD});
  for (const int number : {SIGHUP, SIGINT, SIGQUIT, SIGTERM}) {
    struct sigaction action = {};
    if (sigaction(number, nullptr, &action) == 0 && action.sa_handler != SIG_IGN)
      sigaddset(&set, number);
  }
  return set;
}

int Wait(pid_t child, const sigset_t& signals) {
  int status = 0;
  int received = SIGTERM;
  while (waitpid(child, &status, WNOHANG) == 0) {
    siginfo_t signal;
    if (sigwaitinfo(&signals, &signal) < 0 || signal.si_signo == SIGCHLD) continue;
    received = signal.si_signo;
    // Ctrl-C has reached the child already. perf finishes its file only on that signal, or SIGTERM.
    if (received != SIGINT || signal.si_code != SI_KERNEL)
      kill(child, received == SIGINT ? SIGINT : SIGTERM);
  }
  if (!WIFSIGNALED(status)) return WEXITSTATUS(status);
  // Whichever signal ends perf, it ends its own child, and so itself, with SIGTERM.
  return 128 + (WTERMSIG(status) == SIGTERM ? received : WTERMSIG(status));
}

}  // namespace

absl::StatusOr<int> RunChild(const std::string& path, std::vector<std::string> words) {
  std::vector<char*> arguments(words.size() + 1);
  std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
  std::signal(SIGCHLD, SIG_DFL);
  const sigset_t signals = SignalsToWaitFor();
  const sigset_t ignored_here = SetOf({SIGPIPE, SIGXFSZ});
  sigset_t mask;
  sigprocmask(SIG_BLOCK, &signals, &mask);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &mask);
  posix_spawnattr_setsigdefault(&attributes, &ignored_here);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
  pid_t child = 0;
  const int failure =
      posix_spawn(&child, path.c_str(), nullptr, &attributes, arguments.data(), environ);
  posix_spawnattr_destroy(&attributes);
  const int status = failure == 0 ? Wait(child, signals) : 0;
  // A signal that came as the child ended was meant for it.
  for (const timespec now = {}; sigtimedwait(&signals, nullptr, &now) > 0;) continue;
  sigprocmask(SIG_SETMASK, &mask, nullptr);
  if (failure != 0) return absl::ErrnoToStatus(failure, path);
  return status;
}

std::string ShellLine(const std::vector<std::string>& words) {
  return absl::StrJoin(words, " ", [](std::string* line, const std::string& word) {
    const auto is_plain = [](char c) {
      return absl::ascii_isalnum(c) || absl::StrContains("%+,-./:=@_", c);
    };
    *line += !word.empty() && std::ranges::all_of(word, is_plain)
                 ? word
                 : absl::StrCat("'", absl::StrReplaceAll(word, {{"'", R"('\'')"}}), "'");
  });
}

}  // namespace pmukit::cli
