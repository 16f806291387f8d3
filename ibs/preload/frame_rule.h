#ifndef PMUKIT_IBS_PRELOAD_FRAME_RULE_H_
#define PMUKIT_IBS_PRELOAD_FRAME_RULE_H_

#include <cstdint>

namespace pmukit::ibs::internal::heap {

// The way from a function's frame to its caller's, on x86-64. The frame ends just above its return
// address, where the caller's stack pointer is.
struct FrameRule {
  enum class Base : uint8_t { kNone, kStackPointer, kFramePointer };

  Base base = Base::kNone;          // kNone if there is no caller, or no such simple way to it.
  int64_t end = 0;                  // From the base.
  int64_t saved_frame_pointer = 0;  // From the end, or 0 if the register still has it.
};

// Reads it from the .eh_frame of this process. libdw cannot serve here, inside malloc: this takes
// no lock and allocates nothing.
FrameRule FrameRuleAt(uint64_t return_address);

}  // namespace pmukit::ibs::internal::heap

#endif  // PMUKIT_IBS_PRELOAD_FRAME_RULE_H_
