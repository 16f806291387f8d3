#ifndef PMUKIT_IBS_PRELOAD_CALL_STACK_H_
#define PMUKIT_IBS_PRELOAD_CALL_STACK_H_

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>

#include "pmukit/ibs/heap/format.h"

// Return addresses of this thread, in a few nanoseconds each and without frame pointers.
namespace pmukit::ibs::internal::heap {

// A function's registers, as they will be when the call that it is making returns.
struct Frame {
  uint64_t return_address;
  uint64_t stack_pointer;
  uint64_t frame_pointer;
};

// Of whatever called the function in which this is written.
[[gnu::always_inline]] inline Frame CallerFrame() {
  const auto* const own = static_cast<const uint64_t*>(__builtin_frame_address(0));
  return {own[1], std::bit_cast<uint64_t>(own + 2), own[0]};
}

// It starts as all zeros. Use one again: a walk is mostly like the last, whose rules let the
// processor run ahead, where each look-up in the cache would wait for the one before.
class CallStack {
 public:
  void Walk(Frame innermost);

  // From the innermost. Each comes once, since recursion would make stacks without number.
  std::span<const uint64_t> addresses() const { return {addresses_.data(), size_}; }
  uint64_t hash() const { return hash_; }  // Never 0.

 private:
  struct Step {
    uint64_t return_address;
    uint64_t rule;
  };

  void KeepDistinct();

  uint64_t unloads_;
  size_t depth_;
  std::array<Step, kMostFrames> steps_;
  size_t size_;
  std::array<uint64_t, kMostFrames> addresses_;
  uint64_t hash_;
};

// For when code has been unloaded. Equal stacks from before and after have different hashes.
void ForgetCode();

}  // namespace pmukit::ibs::internal::heap

#endif  // PMUKIT_IBS_PRELOAD_CALL_STACK_H_
