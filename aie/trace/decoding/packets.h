#ifndef PMUKIT_AIE_TRACE_DECODING_PACKETS_H_
#define PMUKIT_AIE_TRACE_DECODING_PACKETS_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <vector>

#include "absl/status/status.h"
#include "pmukit/aie/trace/decoding/buffer.h"
#include "pmukit/aie/trace/decoding/registers.h"

// The first layer: the packets in which all units share one buffer.
namespace pmukit::aie::trace {

struct Packet {
  static constexpr size_t kWords = 8;  // With the header.

  enum class State : uint8_t {
    kWhole,
    kCut,        // It lacks words.
    kBadHeader,  // Its parity or its spare bits are wrong.
    kNoPacket,   // Words that belong to no packet. `header` is the first.
  };

  State state = State::kWhole;
  PacketHeader header;
  uint64_t offset = 0;                            // Of the header, in bytes.
  std::array<uint32_t, kWords - 1> payload = {};  // Only of a whole packet.
};

// Whether the word has a header's parity, and no spare bit set. Zero does not.
constexpr bool IsHeader(uint32_t word) {
  constexpr uint32_t kFields =
      PacketHeader::kPlacement<"Id">.Mask(0) | PacketHeader::kPlacement<"Type">.Mask(0) |
      PacketHeader::kPlacement<"Row">.Mask(0) | PacketHeader::kPlacement<"Column">.Mask(0) |
      PacketHeader::kPlacement<"Parity">.Mask(0);
  return (word & ~kFields) == 0 && __builtin_parity(word) != 0;
}

namespace internal {

// A PacketReader that also tells where it is.
class PacketScanner {
 public:
  explicit PacketScanner(const Buffer& buffer);

  const Packet* Next() {
    if (size_ - at_ <= Packet::kWords || !IsHeader(words_[at_]) ||
        !IsHeader(words_[at_ + Packet::kWords])) [[unlikely]] {
      return NextWithCare();
    }
    return Take(Packet::State::kWhole, Packet::kWords);
  }
  const absl::Status& status() const { return reader_.status(); }

  // Takes the buffer to end at that byte, until this is called again with a later one.
  void StopAt(uint64_t offset) { most_words_ = offset / 4; }

  // Whether a zero word follows the last packet.
  bool zero_follows() const { return at_ < size_ && words_[at_] == 0; }
  uint64_t offset() const { return 4 * (words_before_ + at_); }
  const WordReader& words() const { return reader_; }

 private:
  bool Fill();
  const Packet* Take(Packet::State state, size_t words) {
    packet_.state = state;
    packet_.header = PacketHeader(words_[at_]);
    packet_.offset = offset();
    if (state == Packet::State::kWhole) {
      std::memcpy(packet_.payload.data(), &words_[at_ + 1], sizeof(packet_.payload));
    }
    at_ += words;
    return &packet_;
  }
  const Packet* NextWithCare();
  const Packet* NextNearDamage();
  bool IsBoundary(size_t ahead) const;
  bool IsSurePacket(size_t ahead) const;

  WordReader reader_;
  std::vector<uint32_t> words_;
  size_t size_ = 0;
  size_t at_ = 0;
  uint64_t words_before_ = 0;  // Before `words_`.
  uint64_t most_words_ = UINT64_MAX;
  bool last_word_pending_ = true;
  Packet packet_;
};

}  // namespace internal

// Skips the zeros between packets. After damage it finds the next packet, and goes on.
class PacketReader {
 public:
  // The buffer must outlive it.
  explicit PacketReader(const Buffer& buffer) : scanner_(buffer) {}

  // The next packet or damaged stretch, valid until the next call. Null at the end.
  const Packet* Next() { return scanner_.Next(); }
  // At the end: whether all of the buffer's text was words.
  const absl::Status& status() const { return scanner_.status(); }

 private:
  internal::PacketScanner scanner_;
};

}  // namespace pmukit::aie::trace

#endif  // PMUKIT_AIE_TRACE_DECODING_PACKETS_H_
