#ifndef PMUKIT_COMMON_BINARY_ROUTINES_H_
#define PMUKIT_COMMON_BINARY_ROUTINES_H_

#include <array>
#include <cstdint>
#include <string_view>

#include "pmukit/common/binary/gpr.h"

namespace pmukit::internal {

// A well-known function that goes through the bytes that it is passed, as `memcpy` does. Only its
// caller knows what they are.
struct Routine {
  enum class Work : uint8_t { kCopies, kCompares, kFills, kScans };
  using Pointers = std::array<Gpr, 2>;

  std::string_view name;
  Work work;
  // At the call. A copy has its target first.
  Pointers pointers = {kRdi, kRsi};
  // Where a comparison has them once it has jumped to the code that it shares with others.
  Pointers pointers_in_body = {kRdi, kRsi};
  Gpr length = kNoGpr;
  bool is_for_strings = false;  // It stops at a zero.
  bool is_unrolled = false;     // A call enters it so far from its end as its length demands.
};

// Null for any other function. A symbol may have its version, after `@`.
const Routine* RoutineNamed(std::string_view symbol);

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_BINARY_ROUTINES_H_
