#ifndef PMUKIT_COMMON_TEXT_PLAIN_TEXT_H_
#define PMUKIT_COMMON_TEXT_PLAIN_TEXT_H_

#include <string>
#include <string_view>

#include "pmukit/common/text/quote.h"

namespace pmukit::internal {

// `bytes` with U+FFFD for each byte that starts no character, and for each unfinished character.
std::string ValidUtf8(std::string_view bytes);

// Whether PlainText would surely leave `bytes` as they are.
inline bool IsPlainAscii(std::string_view bytes) {
  bool is_plain = true;
  for (const char c : bytes) is_plain &= c >= ' ' && c <= '~';
  return is_plain;
}

// A name from the input as every output shows it: valid UTF-8, with no control character.
inline std::string PlainText(std::string_view bytes) { return Printable(ValidUtf8(bytes)); }

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_TEXT_PLAIN_TEXT_H_
