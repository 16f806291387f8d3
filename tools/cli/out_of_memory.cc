#include "pmukit/tools/cli/out_of_memory.h"

#include <malloc.h>
#include <sys/resource.h>

#include <cstddef>
#include <exception>
#include <new>

#include "pmukit/tools/cli/signals.h"

namespace pmukit::cli {
namespace {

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

void HandleOutOfMemory() {
  std::set_new_handler(ExitOutOfMemory);
  usual_terminate = std::set_terminate(Terminate);
  FitArenasToLimit();
  GrowStack();
}

}  // namespace pmukit::cli
