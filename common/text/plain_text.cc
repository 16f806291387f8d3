#include "pmukit/common/text/plain_text.h"

#include <cstddef>
#include <cstdint>
#include <cstring>

namespace pmukit::internal {
namespace {

struct Sequence {
  size_t size;
  bool is_whole;
};

// The character that starts `text`, which is not ASCII, as far as it is right.
Sequence FirstSequence(std::string_view text) {
  const uint8_t lead = text[0];
  if (lead < 0xc2 || lead > 0xf4) return {1, false};
  const size_t whole = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
  // These limits on the second byte rule out long forms, surrogates, and what is past U+10FFFF.
  uint8_t least = lead == 0xe0 ? 0xa0 : lead == 0xf0 ? 0x90 : 0x80;
  uint8_t most = lead == 0xed ? 0x9f : lead == 0xf4 ? 0x8f : 0xbf;
  size_t size = 1;
  for (; size < whole && size < text.size(); ++size, least = 0x80, most = 0xbf) {
    const uint8_t byte = text[size];
    if (byte < least || byte > most) break;
  }
  return {size, size == whole};
}

size_t AsciiPrefix(std::string_view text) {
  size_t size = 0;
  for (uint64_t word; size + sizeof(word) <= text.size(); size += sizeof(word)) {
    std::memcpy(&word, text.data() + size, sizeof(word));
    if ((word & 0x8080808080808080) != 0) break;
  }
  while (size < text.size() && (text[size] & 0x80) == 0) ++size;
  return size;
}

}  // namespace

std::string ValidUtf8(std::string_view bytes) {
  std::string text;
  while (true) {
    const size_t ascii = AsciiPrefix(bytes);
    text += bytes.substr(0, ascii);
    bytes.remove_prefix(ascii);
    if (bytes.empty()) return text;
    const Sequence next = FirstSequence(bytes);
    text += next.is_whole ? bytes.substr(0, next.size) : "\uFFFD";
    bytes.remove_prefix(next.size);
  }
}

}  // namespace pmukit::internal
