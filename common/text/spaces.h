#ifndef PMUKIT_COMMON_TEXT_SPACES_H_
#define PMUKIT_COMMON_TEXT_SPACES_H_

#include <bit>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "pmukit/common/base/endian.h"

// As Abseil's, which call a function for each character and so are too slow for parsers.
namespace pmukit::internal {

constexpr bool IsSpace(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

constexpr std::string_view TrimStart(std::string_view text) {
  while (!text.empty() && IsSpace(text.front())) text.remove_prefix(1);
  return text;
}

constexpr std::string_view Trim(std::string_view text) {
  while (!text.empty() && IsSpace(text.back())) text.remove_suffix(1);
  return TrimStart(text);
}

// Takes the first word, and the spaces after it, from text that starts with no space.
inline std::string_view TakeWord(std::string_view& rest) {
  constexpr uint64_t kEachByte = 0x0101010101010101;
  size_t size = 0;
  // Eight bytes at a time, up to the first that is a space or a control character.
  for (uint64_t low = 0; low == 0 && size + 8 <= rest.size(); size += std::countr_zero(low) / 8) {
    const auto bytes = LoadLittle<uint64_t>(&rest[size]);
    low = (bytes - (kEachByte * (' ' + 1))) & ~bytes & (kEachByte * 0x80);
  }
  while (size < rest.size() && !IsSpace(rest[size])) ++size;
  const std::string_view word(rest.data(), size);
  rest.remove_prefix(size);
  rest = TrimStart(rest);
  return word;
}

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_TEXT_SPACES_H_
