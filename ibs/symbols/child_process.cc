#include "pmukit/ibs/symbols/child_process.h"

#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <ctime>

namespace pmukit::ibs::internal {
namespace {

// With SIGKILL, since the program may block or handle the usual signals of timers.
bool DieAfter(std::chrono::nanoseconds cpu_time) {
  sigevent event = {};
  event.sigev_notify = SIGEV_SIGNAL;
  event.sigev_signo = SIGKILL;
  const itimerspec deadline = {.it_interval = {}, .it_value = {0, cpu_time.count()}};
  timer_t timer = {};
  return timer_create(CLOCK_PROCESS_CPUTIME_ID, &event, &timer) == 0 &&
         timer_settime(timer, 0, &deadline, nullptr) == 0;
}

}  // namespace

std::optional<std::string> TextFromChild(ChildLimits limits,
                                         absl::FunctionRef<std::optional<std::string>()> make) {
  // The size, which stays 0 until the text after it is whole.
  const size_t room = sizeof(size_t) + limits.bytes;
  void* const shared =
      mmap(nullptr, room, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (shared == MAP_FAILED) return std::nullopt;
  volatile size_t& size = *static_cast<size_t*>(shared);
  char* const bytes = static_cast<char*>(shared) + sizeof(size_t);

  const pid_t child = fork();
  if (child == 0) {
    // No exception may unwind into the child's copy of the program.
    [&]() noexcept {
      const std::optional<std::string> text = DieAfter(limits.cpu_time) ? make() : std::nullopt;
      if (text && text->size() <= limits.bytes) size = text->copy(bytes, limits.bytes);
    }();
    _exit(0);
  }
  if (child > 0) TEMP_FAILURE_RETRY(waitpid(child, nullptr, 0));
  std::optional<std::string> text;
  if (const size_t given = size; given != 0) text.emplace(bytes, given);
  munmap(shared, room);
  return text;
}

}  // namespace pmukit::ibs::internal
