#ifndef PMUKIT_EBB_RUNTIME_HANDLER_H_
#define PMUKIT_EBB_RUNTIME_HANDLER_H_

#include <cstdint>

namespace pmukit::ebb {

struct Overflow {
  uint64_t counters;        // Bit n is set if PMCn overflowed. It has been reloaded.
  uint64_t resume_address;  // EBBRR: a little past the instruction that caused the overflow.
};

// Runs on the interrupted thread's stack, with the counters frozen. The rules of a signal handler
// apply, but errno is kept. It must return: no exception and no longjmp.
using Callback = void (*)(Overflow overflow, void* context);

enum class Saves : uint8_t {
  kEverything,  // But for POWER10's matrix accumulators, which a callback must leave alone.
  // Faster. The callback must touch no floating-point or vector register: build it with -mno-vsx
  // -mno-altivec -msoft-float, and call no library.
  kIntegerState,
};

struct Handler {
  Callback callback = nullptr;
  void* context = nullptr;
  Saves saves = Saves::kEverything;
};

}  // namespace pmukit::ebb

#endif  // PMUKIT_EBB_RUNTIME_HANDLER_H_
