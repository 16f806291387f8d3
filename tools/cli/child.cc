#include "pmukit/tools/cli/child.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <initializer_list>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "pmukit/common/io/descriptor.h"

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

std::vector<char*> PointersTo(std::vector<std::string>& words) {
  std::vector<char*> pointers(words.size() + 1);
  std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
  return pointers;
}

std::string StartOf(const internal::Descriptor& file) {
  std::string text(1 << 14, '\0');
  text.resize(std::max<ssize_t>(pread(file.number(), text.data(), text.size(), 0), 0));
  return text;
}

}  // namespace

absl::StatusOr<int> Spawn(const std::string& path, std::vector<std::string> words,
                          const sigset_t* mask, const posix_spawn_file_actions_t* files) {
  std::signal(SIGCHLD, SIG_DFL);
  const sigset_t ignored_here = SetOf({SIGPIPE, SIGXFSZ});
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  if (mask != nullptr) posix_spawnattr_setsigmask(&attributes, mask);
  posix_spawnattr_setsigdefault(&attributes, &ignored_here);
  posix_spawnattr_setflags(&attributes,
                           POSIX_SPAWN_SETSIGDEF | (mask != nullptr ? POSIX_SPAWN_SETSIGMASK : 0));
  pid_t child = 0;
  const int failure =
      posix_spawn(&child, path.c_str(), files, &attributes, PointersTo(words).data(), environ);
  posix_spawnattr_destroy(&attributes);
  if (failure != 0) return absl::ErrnoToStatus(failure, path);
  return child;
}

absl::StatusOr<EndedChild> RunChild(const std::string& path, std::vector<std::string> words,
                                    bool is_shielded) {
  const sigset_t signals = SignalsToWaitFor();
  sigset_t mask;
  sigprocmask(SIG_BLOCK, &signals, &mask);
  // They are ignored and not blocked, so that perf can still end by the signal that ended its
  // child.
  std::vector<std::pair<int, sighandler_t>> handlers;
  if (is_shielded) {
    for (const int number : {SIGHUP, SIGQUIT})
      handlers.emplace_back(number, std::signal(number, SIG_IGN));
  }
  const absl::StatusOr<int> child = Spawn(path, std::move(words), &mask, nullptr);
  for (const auto& [number, handler] : handlers) std::signal(number, handler);
  const int status = child.ok() ? Wait(*child, signals) : 0;
  // A signal that came as the child ended was meant for it.
  for (const timespec now = {}; sigtimedwait(&signals, nullptr, &now) > 0;) continue;
  sigprocmask(SIG_SETMASK, &mask, nullptr);
  if (!child.ok()) return child.status();
  return EndedChild{.pid = *child, .status = status};
}

EndedChild RunUnseen(const std::string& path, std::vector<std::string> words) {
  constexpr int kCannotStart = 126;
  const std::vector<char*> arguments = PointersTo(words);
  const internal::Descriptor in(open("/dev/null", O_RDONLY | O_CLOEXEC));
  const internal::Descriptor out(memfd_create("out", MFD_CLOEXEC));
  const internal::Descriptor err(memfd_create("err", MFD_CLOEXEC));
  std::signal(SIGCHLD, SIG_DFL);
  const pid_t child = in.is_open() && out.is_open() && err.is_open() ? fork() : -1;
  if (child < 0) return {.status = kCannotStart, .err = std::strerror(errno)};
  if (child == 0) {
    dup2(in.number(), STDIN_FILENO);
    dup2(out.number(), STDOUT_FILENO);
    dup2(err.number(), STDERR_FILENO);
    execvp(path.c_str(), arguments.data());
    err.WriteAll(std::strerror(errno), path).IgnoreError();
    _exit(kCannotStart);
  }
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
  return {.pid = child,
          .status = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status),
          .out = StartOf(out),
          .err = StartOf(err)};
}

absl::Status StartApart(std::vector<std::string> words) {
  const std::vector<char*> arguments = PointersTo(words);
  const sigset_t none = SetOf({});
  const sigset_t ignored_here = SetOf({SIGPIPE, SIGXFSZ});
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &none);
  posix_spawnattr_setsigdefault(&attributes, &ignored_here);
  posix_spawnattr_setflags(&attributes,
                           POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSID);
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  for (const int number : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    posix_spawn_file_actions_addopen(&files, number, "/dev/null", O_RDWR, 0);
  }
  const int failure =
      posix_spawnp(nullptr, arguments[0], &files, &attributes, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&files);
  posix_spawnattr_destroy(&attributes);
  return absl::ErrnoToStatus(failure, words[0]);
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
