#ifndef PMUKIT_COMMON_BINARY_CALL_FRAMES_H_
#define PMUKIT_COMMON_BINARY_CALL_FRAMES_H_

#include <elfutils/libdw.h>

#include <cstdint>
#include <optional>

#include "pmukit/common/binary/unwind_rule.h"

namespace pmukit::internal {

// From .eh_frame or .debug_frame, which `frames` reads, and which may be null.
std::optional<UnwindRule> UnwindRuleAt(Dwarf_CFI* frames, uint64_t address);

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_BINARY_CALL_FRAMES_H_
