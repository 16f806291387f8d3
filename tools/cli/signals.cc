#include "pmukit/tools/cli/signals.h"

#include <malloc.h>
#include <sys/resource.h>
#include <unistd.h>

#include <atomic>
#include <climits>
#include <csignal>
#include <cstddef>
#include <cstdlib>
#include <exception>
#include <new>

namespace pmukit::cli {
namespace {

char drafts[2][PATH_MAX];  // A signal handler can reach only static data.

void DeleteDrafts() {
  for (const char* draft : drafts) unlink(draft);
}

void EndBySignal(int number) {
  DeleteDrafts();
  std::signal(number, SIG_DFL);
  std::raise(number);
}

// Deletes the drafts, writes `message` to standard error and exits with status 1. It allocates
// nothing, and a signal handler may call it.
[[noreturn]] void ExitAtOnce(std::string_view message) {
  static std::atomic_flag exiting;
  while (exiting.test_and_set()) pause();  // One thread speaks for all.
  DeleteDrafts();
  [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, message.data(), message.size());
  _exit(EXIT_FAILURE);
}

void EndAfterBusError(int /*number*/) {
  ExitAtOnce("pmukit: error: an input file shrank or became unreadable while it was being read\n");
}

std::terminate_handler usual_terminate;  // A handler can reach only static data.

[[noreturn]] void ExitOutOfMemory() { ExitAtOnce("pmukit: error: out of memory\n"); }

// The libraries throw bad_alloc when a C library's malloc fails.
void Terminate() {
  try {
    if (const std::exception_ptr cause = std::current_exception()) std::rethrow_exception(cause);
  } catch (const std::bad_alloc&) {
    ExitOutOfMemory();
  } catch (...) {
    usual_terminate();
  }
  usual_terminate();
}

// Each arena that glibc adds for a thread takes 64 MiB of address space, used or not. Under
// `ulimit -v` they get at most an eighth of it.
void FitArenasToLimit() {
#ifdef M_ARENA_MAX
  constexpr rlim_t kSpacePerArena = 512 << 20;
  rlimit limit = {};
  if (getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur < 64 * kSpacePerArena) {
    mallopt(M_ARENA_MAX, static_cast<int>(1 + (limit.rlim_cur / kSpacePerArena)));
  }
#endif
}

// By default glibc grows its heaps a page at a time, and gives back what is freed, all by system
// calls that stop the other threads' page faults. Room that is not touched costs only addresses.
void GrowHeapsInStrides() {
#ifdef M_TOP_PAD
  rlimit limit = {};
  if (getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur != RLIM_INFINITY) return;
  mallopt(M_TOP_PAD, 16 << 20);
  mallopt(M_MMAP_THRESHOLD, 4 << 20);
#endif
}

// Under `ulimit -v`, a stack that cannot grow is a crash. So it grows now, into room that `new` has
// just shown to be there.
[[gnu::noinline]] void GrowStack() {
  constexpr size_t kDeepest = 1 << 20;
  rlimit limit = {};
  if (getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) return;
  if (getrlimit(RLIMIT_STACK, &limit) != 0 || limit.rlim_cur < 4 * kDeepest) return;
  void* volatile const room = ::operator new(kDeepest);
  ::operator delete(room);
  *static_cast<volatile char*>(__builtin_alloca(kDeepest)) = 0;
}

}  // namespace

void HandleSignals(std::string_view draft, std::string_view page_draft) {
  draft.copy(drafts[0], PATH_MAX - 1);
  page_draft.copy(drafts[1], PATH_MAX - 1);
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  std::signal(SIGBUS, EndAfterBusError);
  for (const int number : {SIGHUP, SIGINT, SIGQUIT, SIGTERM}) {
    // One that the parent ignores, as nohup does, stays ignored.
    if (std::signal(number, EndBySignal) == SIG_IGN) std::signal(number, SIG_IGN);
  }
}

void OutlastFirstInterrupt() {
  const auto arm = [](int number) { std::signal(number, EndBySignal); };
  if (std::signal(SIGINT, arm) == SIG_IGN) std::signal(SIGINT, SIG_IGN);
}

void HandleOutOfMemory() {
  std::set_new_handler(ExitOutOfMemory);
  usual_terminate = std::set_terminate(Terminate);
  FitArenasToLimit();
  GrowHeapsInStrides();
  GrowStack();
}

}  // namespace pmukit::cli
