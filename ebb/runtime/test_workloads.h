#ifndef PMUKIT_EBB_RUNTIME_TEST_WORKLOADS_H_
#define PMUKIT_EBB_RUNTIME_TEST_WORKLOADS_H_

#include <cstdint>

#include "pmukit/ebb/runtime/handler.h"

// In assembly, for ppc64le only. With QEMU's -icount shift=0, an instruction is one cycle.
namespace pmukit::ebb {

struct alignas(16) IntegerState {
  uint64_t gprs[13];  // By number; r1 is left out.
  uint64_t lr, xer, cr;
  uint64_t red_zone[64];
};

struct alignas(16) VectorState {
  uint64_t vscr[2];
  uint64_t fpscr, unused;
  uint64_t vsx[52][2];
};

extern "C" {

// Each runs for that many instructions, in a loop of its own that ends before the next one's name.
void SpinHere(uint64_t instructions);
void SpinThere(uint64_t instructions);
void SpinEnd();

// Loads the state, loops, and stores it back. Returns how often it looped, by a count beside CTR's.
uint64_t HoldState(IntegerState* integers, VectorState* vectors, uint64_t loops);

// Callbacks that add 1 to the uint64_t at `context`. The second overwrites all that the ABI lets
// it.
void CountOverflow(Overflow overflow, void* context);
void CountAndOverwrite(Overflow overflow, void* context);
}

}  // namespace pmukit::ebb

#endif  // PMUKIT_EBB_RUNTIME_TEST_WORKLOADS_H_
