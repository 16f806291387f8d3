#ifndef PMUKIT_AIE_TRACE_REPORTS_WORD_CACHE_H_
#define PMUKIT_AIE_TRACE_REPORTS_WORD_CACHE_H_

#include <cstddef>
#include <cstdint>
#include <vector>

#include "pmukit/aie/trace/decoding/decoder.h"
#include "pmukit/aie/trace/decoding/packets.h"
#include "pmukit/aie/trace/decoding/unit_decoder.h"
#include "pmukit/aie/trace/reports/tally.h"

namespace pmukit::aie::trace::internal {

// Decodes one unit's packets into its tally. A kernel is a loop, so its trace has the same few
// words over and over. Each is decoded once, and after that only counted.
class WordCache {
 public:
  // The decoder and the tally must outlive it. `unit_count` is that of all units, which share a few
  // megabytes.
  WordCache(UnitDecoder& decoder, Decoder::Reporter report, Tally& tally, size_t unit_count);

  void Decode(const Packet& packet);
  // Completes the tally.
  void Flush();

 private:
  static constexpr uint64_t kNoKey = UINT64_MAX;

  // What a word does after one frame.
  struct alignas(32) Entry {
    uint64_t key = kNoKey;  // That frame, and below it the word.
    uint32_t last_frame = 0;
    uint32_t frame_hash =
        0;  // Of `last_frame`, ready for the next look-up, which must wait for it.
    uint32_t cycles = 0;
    uint32_t sums =
        0;  // Stalled cycles, and below them vector cycles. A packet's fit 16 bits each.
    uint32_t times = 0;  // That the tally has yet to count.
  };

  uint32_t HashOf(uint32_t bits, uint32_t factor) const;
  Entry& Find(uint64_t key, uint32_t frame_hash);
  size_t SkipKnownWords(const Packet& packet, size_t first);
  void DecodeWord(const Packet& packet, size_t index);
  void DecodeWithoutCache(const Packet& packet);
  void Reconsider();

  UnitDecoder& decoder_;
  Decoder::Reporter report_;
  Tally& tally_;
  size_t size_;  // A power of two.
  std::vector<Entry> entries_;
  size_t used_ = 0;
  bool is_on_ = false;
  size_t packets_left_;  // Until it is decided again whether the cache pays.
  size_t misses_ = 0;    // Since then.
};

}  // namespace pmukit::aie::trace::internal

#endif  // PMUKIT_AIE_TRACE_REPORTS_WORD_CACHE_H_
