#include "pmukit/tools/cli/held_child.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>

#include "pmukit/common/base/status_macros.h"
#include "pmukit/tools/cli/child.h"

namespace pmukit::cli {

absl::StatusOr<std::pair<internal::Descriptor, internal::Descriptor>> OpenPipe() {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0) return absl::ErrnoToStatus(errno, "a pipe");
  return std::pair(internal::Descriptor(ends[0]), internal::Descriptor(ends[1]));
}

absl::StatusOr<HeldChild> HeldChild::Start(std::vector<std::string> words,
                                           const internal::Descriptor& out,
                                           const internal::Descriptor& err,
                                           const internal::Descriptor* third) {
  PMUKIT_ASSIGN_OR_RETURN(auto pipe, OpenPipe());
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, pipe.first.number(), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&files, out.number(), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&files, err.number(), STDERR_FILENO);
  if (third != nullptr) posix_spawn_file_actions_adddup2(&files, third->number(), 3);
  const std::string path = words.front();
  const absl::StatusOr<int> pid = Spawn(path, std::move(words), nullptr, &files);
  posix_spawn_file_actions_destroy(&files);
  PMUKIT_RETURN_IF_ERROR(pid.status());
  return HeldChild(*pid, std::move(pipe.second));
}

HeldChild::Ended HeldChild::Wait() {
  input_ = {};
  int status = 0;
  rusage usage = {};
  while (wait4(pid_, &status, 0, &usage) < 0 && errno == EINTR) continue;
  pid_ = 0;
  const auto seconds = [](timeval time) {
    return static_cast<double>(time.tv_sec) + (1e-6 * static_cast<double>(time.tv_usec));
  };
  return {WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status),
          seconds(usage.ru_utime) + seconds(usage.ru_stime)};
}

}  // namespace pmukit::cli
