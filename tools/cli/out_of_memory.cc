#include "pmukit/tools/cli/out_of_memory.h"

#include <malloc.h>
#include <sys/mman.h>
#include <sys/resource.h>

#include <csignal>
#include <cstddef>
#include <cstdlib>
#include <exception>
#include <new>

#include "pmukit/tools/cli/signals.h"

namespace pmukit::cli {
namespace {

// Handlers can reach only static data.
std::terminate_handler usual_terminate;
char signal_stack[64 << 10];

bool MemoryIsUsedUp() {
  constexpr size_t kTrial = 1 << 20;
  void* const trial =
      mmap(nullptr, kTrial, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (trial == MAP_FAILED) return true;
  munmap(trial, kTrial);
  return false;
}

void Terminate() {
  if (MemoryIsUsedUp()) ExitOutOfMemory();
  try {
    if (const std::exception_ptr cause = std::current_exception()) std::rethrow_exception(cause);
  } catch (const std::bad_alloc&) {
    ExitOutOfMemory();
  } catch (...) {
    usual_terminate();
  }
  usual_terminate();
}

// C libraries abort, or follow a null pointer, when malloc fails. Any other crash stays a crash.
void EndAfterCrash(int number) {
  if (MemoryIsUsedUp()) ExitOutOfMemory();
  EndBySignal(number);
}

void HandleCrashes() {
  for (const int number : {SIGSEGV, SIGABRT}) {
    struct sigaction action = {};
    sigaction(number, nullptr, &action);
    if (action.sa_handler != SIG_DFL) return;  // A sanitizer has its own.
    action.sa_handler = EndAfterCrash;
    action.sa_flags = SA_ONSTACK;
    sigaction(number, &action, nullptr);
  }
  const stack_t stack = {.ss_sp = signal_stack, .ss_flags = 0, .ss_size = sizeof signal_stack};
  sigaltstack(&stack, nullptr);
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

}  // namespace

void HandleOutOfMemory() {
  std::set_new_handler(ExitOutOfMemory);
  usual_terminate = std::set_terminate(Terminate);
  HandleCrashes();
  FitArenasToLimit();
}

void ExitOutOfMemory() { ExitAtOnce("pmukit: error: out of memory\n"); }

}  // namespace pmukit::cli
