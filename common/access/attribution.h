#ifndef PMUKIT_COMMON_ACCESS_ATTRIBUTION_H_
#define PMUKIT_COMMON_ACCESS_ATTRIBUTION_H_

#include <cstddef>
#include <cstdint>

namespace pmukit::internal {

// Whether an access has a type, or why not.
enum class Attribution : uint8_t {
  kTyped,
  kNoAccess,        // It neither loaded nor stored.
  kStackOperation,  // A push, pop, call or return, or the stack's guard.
  kSpill,           // A part of a function's own frame that is no variable.
  kCompilerData,    // A vtable, a jump table, a literal, or the global offset table.
  kNoDebugInfo,     // The code has no DWARF for its variables, or its binary was not found.
  kNotInferred,
};
inline constexpr size_t kAttributionCount = static_cast<size_t>(Attribution::kNotInferred) + 1;

// Why code has no DWARF for its variables.
enum class Lack : uint8_t {
  kNoDwarf,
  kNoDebugFile,  // The binary names one, which was not found.
  kLinesOnly,    // As with -g1.
  kAssembler,
  kStrippedGo,
  kRustWithoutTypes,
};

// The spread of an instruction that repeats, for a length that is not known.
inline constexpr uint16_t kAnySpread = UINT16_MAX;

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_ACCESS_ATTRIBUTION_H_
