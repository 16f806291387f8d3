#ifndef PMUKIT_COMMON_TEXT_SPACES_H_
#define PMUKIT_COMMON_TEXT_SPACES_H_

#include <cstddef>
#include <string_view>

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
constexpr std::string_view TakeWord(std::string_view& rest) {
  size_t size = 0;
  while (size < rest.size() && !IsSpace(rest[size])) ++size;
  const std::string_view word(rest.data(), size);
  rest.remove_prefix(size);
  rest = TrimStart(rest);
  return word;
}

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_TEXT_SPACES_H_
