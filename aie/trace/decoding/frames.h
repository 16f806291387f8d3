#ifndef PMUKIT_AIE_TRACE_DECODING_FRAMES_H_
#define PMUKIT_AIE_TRACE_DECODING_FRAMES_H_

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "pmukit/aie/trace/decoding/packets.h"
#include "pmukit/aie/trace/decoding/registers.h"
#include "pmukit/common/base/endian.h"

// The second layer: the frames in the payloads of one unit.
namespace pmukit::aie::trace {

struct Frame {
  enum class Kind : uint8_t {
    kEvents,      // `value` idle cycles, then one cycle with the events of `mask`.
    kEventsAtPc,  // In event-PC mode: one cycle with those events, at the address `value`.
    kRepeat,      // The last frame of events, `value` more times.
    kSync,        // `value` idle cycles.
    kStart,       // `value` is the module's timer.
    kRestart,     // The same, after an overrun.
    kStop,        // `value` idle cycles, and the end.
    kFiller,
    kUnassigned,  // The byte `value` starts no frame that is known.
  };

  Kind kind = Kind::kFiller;
  uint8_t mask = 0;  // Bit i is position i.
  uint64_t value = 0;

  friend constexpr bool operator==(const Frame&, const Frame&) = default;
};

namespace internal {

inline constexpr uint32_t kSyncCycles = 1 << 18;
inline constexpr uint8_t kExecutionStart = 0xf2;

// From its top bit, a frame has a prefix, its events, zeros if there is room, and its value.
struct FrameFormat {
  Frame::Kind kind;
  int bytes;
  uint8_t prefix;
  int prefix_bits;
  int event_bits = 0;  // 3 for one position's number, and 8 for a mask.
  int value_bits = 0;
  GenerationSet modes = GenerationSet::Of(Mode::kEventTime, Mode::kEventPc);
};

inline constexpr GenerationSet kTimed = GenerationSet::Of(Mode::kEventTime);
inline constexpr GenerationSet kUntimed = GenerationSet::Of(Mode::kEventPc);

// Within a kind, the shortest is first.
// clang-format off
inline constexpr FrameFormat kFrameFormats[] = {
    {.kind = Frame::Kind::kEvents, .bytes = 1, .prefix = 0b0, .prefix_bits = 1, .event_bits = 3, .value_bits = 4, .modes = kTimed},
    {.kind = Frame::Kind::kEvents, .bytes = 2, .prefix = 0b100, .prefix_bits = 3, .event_bits = 3, .value_bits = 10, .modes = kTimed},
    {.kind = Frame::Kind::kEvents, .bytes = 2, .prefix = 0b1100, .prefix_bits = 4, .event_bits = 8, .value_bits = 4, .modes = kTimed},
    {.kind = Frame::Kind::kEvents, .bytes = 3, .prefix = 0b101, .prefix_bits = 3, .event_bits = 3, .value_bits = 18, .modes = kTimed},
    {.kind = Frame::Kind::kEvents, .bytes = 3, .prefix = 0b110100, .prefix_bits = 6, .event_bits = 8, .value_bits = 10, .modes = kTimed},
    {.kind = Frame::Kind::kEvents, .bytes = 4, .prefix = 0b110101, .prefix_bits = 6, .event_bits = 8, .value_bits = 18, .modes = kTimed},
    {.kind = Frame::Kind::kEventsAtPc, .bytes = 4, .prefix = 0b110001, .prefix_bits = 6, .event_bits = 8, .value_bits = 14, .modes = kUntimed},
    {.kind = Frame::Kind::kRepeat, .bytes = 1, .prefix = 0b1110, .prefix_bits = 4, .value_bits = 4},
    {.kind = Frame::Kind::kRepeat, .bytes = 2, .prefix = 0b110110, .prefix_bits = 6, .value_bits = 10},
    {.kind = Frame::Kind::kStop, .bytes = 4, .prefix = 0b11011100, .prefix_bits = 8, .value_bits = 18},
    {.kind = Frame::Kind::kStart, .bytes = 8, .prefix = 0xf0, .prefix_bits = 8, .value_bits = 56, .modes = kTimed},
    {.kind = Frame::Kind::kStart, .bytes = 8, .prefix = 0xf1, .prefix_bits = 8, .value_bits = 56, .modes = kUntimed},
    {.kind = Frame::Kind::kRestart, .bytes = 8, .prefix = 0xf4, .prefix_bits = 8, .value_bits = 56, .modes = kTimed},
    {.kind = Frame::Kind::kRestart, .bytes = 8, .prefix = 0xf5, .prefix_bits = 8, .value_bits = 56, .modes = kUntimed},
    {.kind = Frame::Kind::kFiller, .bytes = 1, .prefix = 0xfe, .prefix_bits = 8},
    {.kind = Frame::Kind::kSync, .bytes = 1, .prefix = 0xff, .prefix_bits = 8},
};
// clang-format on

// What a frame's first byte says of it. Shifts are within its first eight bytes, read as a number.
struct FrameShape {
  Frame::Kind kind = Frame::Kind::kUnassigned;
  uint8_t bytes = 1;
  uint8_t value_shift = 56;
  uint8_t mask_shift = 0;
  uint8_t mask_bits = 0;    // All ones if the frame has a mask.
  uint8_t single_mask = 0;  // If it has a position's number.
  uint64_t value_bits = 0xff;
};
using FrameShapes = std::array<FrameShape, 256>;

constexpr FrameShapes ShapesOf(Mode mode) {
  FrameShapes shapes = {};
  for (const FrameFormat& format : kFrameFormats) {
    const int free_bits = 8 - format.prefix_bits;
    for (int rest = 0; format.modes.contains(mode) && rest < 1 << free_bits; ++rest) {
      shapes[format.prefix << free_bits | rest] = {
          .kind = format.kind,
          .bytes = static_cast<uint8_t>(format.bytes),
          .value_shift = static_cast<uint8_t>(64 - (8 * format.bytes)),
          .mask_shift = static_cast<uint8_t>(56 - format.prefix_bits),
          .mask_bits = static_cast<uint8_t>(format.event_bits == 8 ? 0xff : 0),
          .single_mask =
              static_cast<uint8_t>(format.event_bits == 3 ? 1 << (rest >> (free_bits - 3)) : 0),
          .value_bits = Bits(format.value_bits - 1, 0).ones()};
    }
  }
  return shapes;
}

inline constexpr FrameShapes kTimedShapes = ShapesOf(Mode::kEventTime);
inline constexpr FrameShapes kUntimedShapes = ShapesOf(Mode::kEventPc);

}  // namespace internal

// Decodes the payloads of one unit, in order. A frame may go on in the unit's next packet.
class FrameDecoder {
 public:
  // The mode is event-time or event-PC. A Start of the other mode counts as unassigned.
  explicit FrameDecoder(Mode mode)
      : shapes_(mode == Mode::kEventPc ? &internal::kUntimedShapes : &internal::kTimedShapes) {}

  // Calls `visit(frame, offset)` for each frame that ends in the packet, which must be whole. The
  // offset is that of the word in which the frame begins, or else of the packet's first. After an
  // unassigned byte it goes on with the next word, as the hardware starts a frame there.
  template <typename Visit>
  void Decode(const Packet& packet, Visit&& visit) {
    DecodeWords<Packet::kWords - 1>(packet, 0, visit);
  }
  // The same for only so many words of its payload.
  template <size_t kCount, typename Visit>
  void DecodeWords(const Packet& packet, size_t first, Visit&& visit);

  // Whether a frame has begun and not ended.
  bool is_within_frame() const { return held_ > 0; }
  // Forgets that frame, for when a packet was lost.
  void Reset() { held_ = 0; }

 private:
  static constexpr size_t kLongest = 8;

  const internal::FrameShapes* shapes_;
  size_t held_ = 0;
  uint64_t held_bytes_ = 0;  // The last payload's last eight.
};

template <size_t kCount, typename Visit>
void FrameDecoder::DecodeWords(const Packet& packet, size_t first, Visit&& visit) {
  constexpr size_t kEnd = kLongest + (4 * kCount);
  using Kind = Frame::Kind;
  using pmukit::internal::LoadLittle;
  using pmukit::internal::StoreLittle;
  char bytes[kEnd + kLongest] = {};
  StoreLittle(held_bytes_, bytes);
  for (size_t i = 0; i < kCount; ++i) {
    StoreLittle(__builtin_bswap32(packet.payload[first + i]), &bytes[kLongest + (4 * i)]);
  }
  // The eight bytes from there on. One word is kept in registers, since a load of bytes that were
  // just stored in several pieces must wait for them.
  const auto bits_at = [&, held = __builtin_bswap64(held_bytes_),
                        word = uint64_t{packet.payload[first]} << 32](size_t at) {
    if (kCount > 1) return __builtin_bswap64(LoadLittle<uint64_t>(&bytes[at]));
    return at >= kLongest ? word << (8 * (at - kLongest))
                          : held << (8 * at) | word >> (64 - (8 * at));
  };
  const internal::FrameShapes& shapes = *shapes_;
  size_t at = kLongest - held_;
  while (true) {
    const internal::FrameShape& shape =
        shapes[kCount > 1 ? static_cast<uint8_t>(bytes[at]) : bits_at(at) >> 56];
    const size_t next = at + shape.bytes;
    if (next > kEnd) break;
    const uint64_t bits = bits_at(at);
    const uint64_t whole = bits >> shape.value_shift;
    const uint64_t value = whole & shape.value_bits;
    const auto mask =
        static_cast<uint8_t>((bits >> shape.mask_shift & shape.mask_bits) | shape.single_mask);
    const uint64_t offset = packet.offset + (std::max(at + (4 * first), kLongest) / 4 * 4) - 4;
    // The kinds that fill a trace are constants here, so that `visit` need not test them again.
    if (shape.kind == Kind::kEvents) [[likely]] {
      visit(Frame{Kind::kEvents, mask, value}, offset);
    } else if (shape.kind == Kind::kFiller) {
      visit(Frame{}, offset);
    } else if (shape.kind == Kind::kRepeat) {
      visit(Frame{Kind::kRepeat, 0, value}, offset);
    } else {
      // The two frames with room to spare have it just above their value.
      const bool spare_bits_set = (shape.kind == Kind::kStop && (whole & 0xffffff) != value) ||
                                  (shape.kind == Kind::kEventsAtPc && (whole & 0x3ffff) != value);
      const bool is_bad = spare_bits_set || shape.kind == Kind::kUnassigned;
      const Frame frame = {shape.kind, mask,
                           shape.kind == Kind::kSync ? internal::kSyncCycles : value};
      visit(is_bad ? Frame{Kind::kUnassigned, 0, bits >> 56} : frame, offset);
      if (is_bad) {
        at = (at / 4 * 4) + 4;
        continue;
      }
    }
    at = next;
  }
  held_ = kEnd - at;
  held_bytes_ = __builtin_bswap64(bits_at(kEnd - kLongest));
}

}  // namespace pmukit::aie::trace

#endif  // PMUKIT_AIE_TRACE_DECODING_FRAMES_H_
