#include "pmukit/aie/trace/decoding/packets.h"

#include <algorithm>
#include <span>
#include <utility>

namespace pmukit::aie::trace::internal {
namespace {

constexpr size_t kWords = Packet::kWords;
constexpr size_t kLookahead = (2 * kWords) + 1;
constexpr size_t kWindow = 1 << 12;

}  // namespace

PacketScanner::PacketScanner(const Buffer& buffer) : reader_(buffer), words_(kWindow) {}

// Makes the next kLookahead words readable, or all that are left. False if there is none.
bool PacketScanner::Fill() {
  if (size_ - at_ >= kLookahead) return true;
  if (at_ > 0) std::copy(words_.begin() + at_, words_.begin() + size_, words_.begin());
  words_before_ += at_;
  size_ -= std::exchange(at_, 0);
  const size_t room = std::min<uint64_t>(words_.size(), most_words_ - words_before_) - size_;
  size_ += reader_.Read(std::span(words_).subspan(size_, room));
  return size_ > 0;
}

const Packet* PacketScanner::NextWithCare() {
  while (Fill() && words_[at_] == 0) ++at_;
  if (at_ == size_) {
    if (!reader_.ends_within_word() || !std::exchange(last_word_pending_, false)) return nullptr;
    packet_ = {.state = Packet::State::kCut, .header = {}, .offset = offset()};
    return &packet_;
  }
  if (size_ - at_ >= kWords && IsHeader(words_[at_]) && IsBoundary(kWords)) [[likely]] {
    return Take(Packet::State::kWhole, kWords);
  }
  return NextNearDamage();
}

// Whether a packet can end there.
bool PacketScanner::IsBoundary(size_t ahead) const {
  const size_t at = at_ + ahead;
  return at >= size_ ? at == size_ : words_[at] == 0 || IsHeader(words_[at]);
}

// Payload can look like a header, but seldom twice, a packet apart.
bool PacketScanner::IsSurePacket(size_t ahead) const {
  return at_ + ahead < size_ && IsHeader(words_[at_ + ahead]) && IsBoundary(ahead + kWords);
}

const Packet* PacketScanner::NextNearDamage() {
  if (IsHeader(words_[at_])) {
    if (size_ - at_ < kWords) {
      last_word_pending_ = false;
      return Take(Packet::State::kCut, size_ - at_);
    }
    // The next header may be the damaged one. If not, it may have come early.
    const bool in_step = at_ + (2 * kWords) < size_ && IsHeader(words_[at_ + (2 * kWords)]);
    for (size_t ahead = 1; ahead < kWords && !in_step; ++ahead) {
      if (IsSurePacket(ahead)) return Take(Packet::State::kCut, ahead);
    }
    // If it comes a little late, there is no telling which of the words before it are extra.
    for (size_t ahead = kWords + 1; ahead < kWords + 4 && !in_step; ++ahead) {
      if (at_ + ahead < size_ && words_[at_ + ahead] == words_[at_]) {
        return Take(Packet::State::kNoPacket, ahead);
      }
    }
    return Take(Packet::State::kWhole, kWords);
  }
  Take(Packet::State::kNoPacket, 1);
  const uint64_t next_in_step = packet_.offset + (4 * kWords);
  uint64_t end = offset();
  while (Fill() && !IsSurePacket(0)) {
    if (words_[at_++] != 0) end = offset();
  }
  if (end <= next_in_step && offset() >= next_in_step) packet_.state = Packet::State::kBadHeader;
  return &packet_;
}

}  // namespace pmukit::aie::trace::internal
