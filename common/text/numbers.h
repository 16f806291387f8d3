#ifndef PMUKIT_COMMON_TEXT_NUMBERS_H_
#define PMUKIT_COMMON_TEXT_NUMBERS_H_

#include <cstdint>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace pmukit::internal {

// Reads a decimal or 0x number. A decimal with leading zeros is refused: it is usually hex pasted
// from a dump without its 0x.
absl::StatusOr<uint64_t> ParseNumber(std::string_view text);

// "0x" and lower-case digits, zero-padded to `bits`.
std::string Hex(uint64_t value, int bits = 0);

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_TEXT_NUMBERS_H_
