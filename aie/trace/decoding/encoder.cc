#include "pmukit/aie/trace/decoding/encoder.h"

#include <bit>
#include <optional>

#include "absl/strings/str_cat.h"
#include "pmukit/aie/trace/decoding/packets.h"
#include "pmukit/common/base/endian.h"

namespace pmukit::aie::trace {
namespace {

using internal::FrameFormat;
using Kind = Frame::Kind;

constexpr uint8_t kFiller = 0xfe;

std::optional<uint64_t> BitsOf(const Frame& frame, const FrameFormat& format) {
  const bool is_sync = format.kind == Kind::kSync;
  const bool holds_value =
      is_sync ? frame.value == internal::kSyncCycles : frame.value >> format.value_bits == 0;
  const bool holds_events = format.event_bits == 3 ? std::has_single_bit(frame.mask)
                                                   : format.event_bits == 8 || frame.mask == 0;
  if (frame.kind != format.kind || !holds_value || !holds_events) return std::nullopt;
  const uint64_t events = format.event_bits == 3 ? std::countr_zero(frame.mask) : frame.mask;
  const int after_prefix = (8 * format.bytes) - format.prefix_bits;
  return uint64_t{format.prefix} << after_prefix | events << (after_prefix - format.event_bits) |
         (is_sync ? 0 : frame.value);
}

}  // namespace

bool Encoder::Add(const Frame& frame) {
  if (frame.kind == Kind::kUnassigned) {
    if (frame.value > UINT8_MAX) return false;
    Append(frame.value, 1);
    while (bytes_.size() % 4 != 0) bytes_.push_back(kFiller);
    return true;
  }
  for (const FrameFormat& format : internal::kFrameFormats) {
    const std::optional<uint64_t> bits = BitsOf(frame, format);
    if (!bits || !format.modes.contains(options_.mode)) continue;
    Append(*bits, format.bytes);
    return true;
  }
  return false;
}

void Encoder::Append(uint64_t bits, int bytes) {
  while (options_.pad_words && bytes_.size() % 4 != 0 && (bytes_.size() % 4) + bytes > 4) {
    bytes_.push_back(kFiller);
  }
  while (bytes-- > 0) bytes_.push_back(static_cast<uint8_t>(bits >> (8 * bytes)));
}

std::vector<uint32_t> Encoder::Words() const {
  std::optional<PacketHeader> header = PacketHeader().With<"Id">(options_.packet_id);
  if (header) header = header->With<"Type">(options_.packet_type);
  if (header) header = header->With<"Row">(options_.tile.row);
  if (header) header = header->With<"Column">(options_.tile.column);
  if (!header) return {};
  std::vector<uint32_t> words;
  for (size_t at = 0; at < bytes_.size();) {
    words.push_back(header->WithFlag<"Parity">(!IsHeader(header->raw())).raw());
    while (words.size() % Packet::kWords != 0) {
      uint32_t& word = words.emplace_back();
      for (int i = 0; i < 4; ++i, ++at)
        word = word << 8 | (at < bytes_.size() ? bytes_[at] : kFiller);
    }
  }
  return words;
}

std::string ToText(std::span<const uint32_t> words) {
  std::string text;
  for (const uint32_t word : words) absl::StrAppend(&text, absl::Hex(word, absl::kZeroPad8), "\n");
  return text;
}

std::string ToBytes(std::span<const uint32_t> words) {
  std::string bytes(4 * words.size(), '\0');
  for (size_t i = 0; i < words.size(); ++i) pmukit::internal::StoreLittle(words[i], &bytes[4 * i]);
  return bytes;
}

}  // namespace pmukit::aie::trace
