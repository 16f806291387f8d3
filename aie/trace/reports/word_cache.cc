#include "pmukit/aie/trace/reports/word_cache.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace pmukit::aie::trace::internal {
namespace {

constexpr size_t kPayloadWords = Packet::kWords - 1;
constexpr size_t kEntriesInAll = 1 << 18;
constexpr int kMostIndexBits = 13;
constexpr uint32_t kWordFactor = 0x9e3779b1;
constexpr uint32_t kFrameFactor = 0x85ebca6b;
constexpr size_t kPacketsBeforeUse = 16;
constexpr size_t kPacketsOfTrial = 256;
constexpr size_t kPacketsOfRest = 32 * kPacketsOfTrial;

// Counts pulses many times over.
struct RepeatingSink {
  void OnPulses(const Pulses& pulses) const { tally.Count(pulses, times); }
  void OnAddress(uint8_t /*mask*/, uint32_t /*address*/, uint64_t /*count*/) const {}
  void OnGap(const Gap& /*gap*/) const {}

  Tally& tally;
  uint64_t times;
};

}  // namespace

WordCache::WordCache(UnitDecoder& decoder, Decoder::Reporter report, Tally& tally,
                     size_t unit_count)
    : decoder_(decoder),
      report_(report),
      tally_(tally),
      size_(std::bit_floor(std::min(kEntriesInAll / unit_count, size_t{1} << kMostIndexBits))),
      packets_left_(kPacketsBeforeUse) {}

inline uint32_t WordCache::HashOf(uint32_t bits, uint32_t factor) const {
  return (bits * factor) >> (32 - kMostIndexBits) & (size_ - 1);
}

// The key's entry, or else a free one.
inline WordCache::Entry& WordCache::Find(uint64_t key, uint32_t frame_hash) {
  size_t index = HashOf(static_cast<uint32_t>(key), kWordFactor) ^ frame_hash;
  while (entries_[index].key != key) [[unlikely]] {
    if (entries_[index].key == kNoKey) break;
    index = (index + 1) & (size_ - 1);
  }
  return entries_[index];
}

// Returns the place of the first word that is not known.
inline size_t WordCache::SkipKnownWords(const Packet& packet, size_t first) {
  uint32_t last_frame = decoder_.last_frame();
  uint32_t frame_hash = HashOf(last_frame, kFrameFactor);
  uint64_t cycles = 0;
  uint32_t sums = 0;
  size_t index = first;
  for (; index < kPayloadWords; ++index) {
    const uint64_t key = uint64_t{last_frame} << 32 | packet.payload[index];
    Entry& entry = Find(key, frame_hash);
    if (entry.key != key) break;
    ++entry.times;
    last_frame = entry.last_frame;
    frame_hash = entry.frame_hash;
    cycles += entry.cycles;
    sums += entry.sums;
  }
  decoder_.Skip(cycles, last_frame);
  tally_.Advance({sums & 0xffff, sums >> 16});
  return index;
}

void WordCache::Decode(const Packet& packet) {
  if (--packets_left_ == 0) Reconsider();
  if (!is_on_ || packet.state != Packet::State::kWhole) return DecodeWithoutCache(packet);
  for (size_t index = 0; index < kPayloadWords; ++index) {
    if (decoder_.is_steady()) index = SkipKnownWords(packet, index);
    if (index < kPayloadWords) DecodeWord(packet, index);
  }
}

[[gnu::noinline]] void WordCache::DecodeWithoutCache(const Packet& packet) {
  decoder_.Decode(packet, tally_, report_);
}

[[gnu::noinline]] void WordCache::DecodeWord(const Packet& packet, size_t index) {
  const auto irregularities = [&] { return decoder_.other_frames() + tally_.call_marks(); };
  const bool was_steady = decoder_.is_steady();
  const uint64_t key = uint64_t{decoder_.last_frame()} << 32 | packet.payload[index];
  const uint64_t irregularities_before = irregularities();
  const uint64_t start = decoder_.now();
  const Tally::Sums before = tally_.so_far();
  ++misses_;
  decoder_.DecodeWords<1>(packet, index, tally_, report_);
  if (!was_steady || !decoder_.is_steady() || irregularities() != irregularities_before) return;
  if (used_ == size_ / 2) Flush();
  ++used_;
  const Tally::Sums after = tally_.so_far();
  Find(key, HashOf(static_cast<uint32_t>(key >> 32), kFrameFactor)) = {
      .key = key,
      .last_frame = decoder_.last_frame(),
      .frame_hash = HashOf(decoder_.last_frame(), kFrameFactor),
      .cycles = static_cast<uint32_t>(decoder_.now() - start),
      .sums = static_cast<uint32_t>((after.stall - before.stall) << 16 |
                                    (after.vector - before.vector))};
}

// With over a third of the words unknown, plain decoding is faster.
[[gnu::noinline]] void WordCache::Reconsider() {
  is_on_ = std::exchange(misses_, 0) <= kPacketsOfTrial * kPayloadWords / 3;
  packets_left_ = is_on_ ? kPacketsOfTrial : kPacketsOfRest;
  entries_.resize(size_);
}

void WordCache::Flush() {
  for (Entry& entry : entries_) {
    if (entry.times > 0) {
      UnitDecoder decoder(Mode::kEventTime, /*timer_is_reset=*/false);
      decoder.Skip(0, static_cast<uint32_t>(entry.key >> 32));
      RepeatingSink sink = {tally_, entry.times};
      decoder.DecodeWords<1>({.header = {}, .payload = {static_cast<uint32_t>(entry.key)}}, 0, sink,
                             report_);
    }
    entry = {};
  }
  used_ = 0;
}

}  // namespace pmukit::aie::trace::internal
