#include "pmukit/common/text/numbers.h"

#include <algorithm>
#include <charconv>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/strip.h"
#include "pmukit/common/text/quote.h"

namespace pmukit::internal {

absl::StatusOr<uint64_t> ParseNumber(std::string_view text) {
  std::string_view digits = absl::StripAsciiWhitespace(text);
  const bool hex = absl::ConsumePrefix(&digits, "0x") || absl::ConsumePrefix(&digits, "0X");
  if (digits.empty() || !std::ranges::all_of(digits, absl::ascii_isxdigit)) {
    return absl::InvalidArgumentError(Quoted(text) + " is not a decimal or 0x hex number");
  }
  const bool padded = digits.size() > 1 && digits.front() == '0';
  if (!hex && (padded || !std::ranges::all_of(digits, absl::ascii_isdigit))) {
    return absl::InvalidArgumentError(absl::StrCat(
        Quoted(text), " is not a plain decimal number; if it is hex, put 0x before it"));
  }
  uint64_t value = 0;
  if (std::from_chars(digits.data(), digits.data() + digits.size(), value, hex ? 16 : 10).ec !=
      std::errc()) {
    return absl::OutOfRangeError(Quoted(text) + " does not fit 64 bits");
  }
  return value;
}

std::string Hex(uint64_t value, int bits) {
  return absl::StrFormat("0x%0*x", (bits + 3) / 4, value);
}

}  // namespace pmukit::internal
