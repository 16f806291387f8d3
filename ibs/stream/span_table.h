#ifndef PMUKIT_IBS_STREAM_SPAN_TABLE_H_
#define PMUKIT_IBS_STREAM_SPAN_TABLE_H_

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "pmukit/common/base/block_list.h"
#include "pmukit/common/base/endian.h"
#include "pmukit/ibs/stream/place_table.h"
#include "pmukit/ibs/symbols/place.h"

namespace pmukit::ibs::internal {

// From places to the numbers of the functions that they lie in. A long capture has some twenty
// times as many places as functions, so this stays in the cache where a PlaceTable does not. Like a
// page table, it is read with no hashing, and no branch that is hard to predict.
class SpanTable {
 public:
  // Call it before any lookup.
  void Open() {
    if (blocks_.size() == 0) blocks_.emplace_back();
  }

  // The number of the span around `place`, or PlaceTable::kNone.
  uint32_t Find(const Place& place) const { return FindIn(BlockOf(place), place); }
  [[gnu::always_inline]] void Prefetch(const Place& place) const {
    __builtin_prefetch(&blocks_[BlockOf(place)]);
  }
  // As Find, for many. Their cache misses overlap.
  void FindAll(std::span<const Place> places, std::span<uint32_t> numbers) const {
    constexpr size_t kPrefetchDistance = 24;
    for (size_t i = 0; i < places.size(); ++i) numbers[i] = BlockOf(places[i]);
    for (size_t i = 0; i < places.size(); ++i) {
      __builtin_prefetch(&blocks_[numbers[std::min(i + kPrefetchDistance, places.size() - 1)]]);
      numbers[i] = FindIn(numbers[i], places[i]);
    }
  }

  // The span has `place` in it. Only its part near that is noted, and nothing if the place is too
  // far from the binary's others.
  void Add(const Place& place, uint64_t first, uint64_t last, uint32_t number) {
    first = std::max(first, place.offset & -kNearBytes);
    last = std::min(last, place.offset | (kNearBytes - 1));
    for (uint64_t block = first / kBlockBytes; block <= last / kBlockBytes; ++block) {
      uint32_t* const entry = EntryOf(IdOf(place), block);
      if (entry == nullptr) return;
      if (*entry == 0 || blocks_[*entry].bytes[kParts - 1] != 0) {
        blocks_.emplace_back().number[kParts] = ~*entry;
        *entry = blocks_.size() - 1;
      }
      const uint64_t start = block * kBlockBytes;
      const uint64_t from = std::max(first, start) - start;
      blocks_[*entry].Add(from, std::min(last - start, kBlockBytes - 1) - from + 1, number);
    }
  }

 private:
  static constexpr uint64_t kBlockBytes = 512;
  static constexpr uint64_t kNearBytes = 2048;
  static constexpr uint64_t kMostBlocks = (512 << 20) / kBlockBytes;  // Of one binary.
  static constexpr size_t kParts = 7;

  using Lanes [[gnu::vector_size(16)]] = uint16_t;

  // The parts of spans in kBlockBytes of code. The last lane covers all of it, and its number is
  // the complement of the block with more parts, so that it is kNone without one.
  struct alignas(64) Block {
    void Add(uint16_t from, uint16_t count, uint32_t span) {
      size_t lane = 0;
      while (bytes[lane] != 0) ++lane;
      first[lane] = from;
      bytes[lane] = count;
      number[lane] = span;
    }

    Lanes first = {};
    Lanes bytes = {0, 0, 0, 0, 0, 0, 0, kBlockBytes};
    std::array<uint32_t, kParts + 1> number = {0, 0, 0, 0, 0, 0, 0, PlaceTable::kNone};
  };
  // The blocks of one binary, from its `lowest` on.
  struct Directory {
    uint64_t lowest = 0;
    std::vector<uint32_t> blocks;
  };

  // Whether a lane's number stands for another block, and so is neither a span's nor kNone.
  static bool LeadsOn(uint32_t number) { return ~number - 1 < INT32_MAX; }

  uint32_t BlockOf(const Place& place) const {
    if (IdOf(place) >= directories_.size()) return 0;
    const auto& [lowest, blocks] = directories_[IdOf(place)];
    const uint64_t index = (place.offset / kBlockBytes) - lowest;
    return index < blocks.size() ? blocks[index] : 0;
  }

  uint32_t FindIn(uint32_t index, const Place& place) const {
    using Flags [[gnu::vector_size(8)]] = int8_t;
    const auto within = static_cast<uint16_t>(place.offset % kBlockBytes);
    while (true) {
      const Block& block = blocks_[index];
      const auto flags = std::bit_cast<std::array<char, 8>>(
          __builtin_convertvector(within - block.first < block.bytes, Flags));
      const uint32_t number =
          block.number[std::countr_zero(pmukit::internal::LoadLittle<uint64_t>(flags.data())) / 8];
      if (!LeadsOn(number)) [[likely]]
        return number;
      index = ~number;
    }
  }

  uint32_t* EntryOf(uint32_t binary, uint64_t wanted) {
    if (binary >= directories_.size()) directories_.resize(binary + 1);
    auto& [lowest, blocks] = directories_[binary];
    if (blocks.empty()) lowest = wanted;
    if (wanted - lowest < blocks.size()) return &blocks[wanted - lowest];
    if (std::max(wanted + 1, lowest + blocks.size()) - std::min(wanted, lowest) > kMostBlocks) {
      return nullptr;
    }
    if (wanted < lowest) {
      // It doubles, as it would at its end.
      const uint64_t more = std::min(lowest, std::max(lowest - wanted, blocks.size()));
      blocks.insert(blocks.begin(), more, 0);
      lowest -= more;
    }
    if (wanted - lowest >= blocks.size()) blocks.resize(wanted - lowest + 1);
    return &blocks[wanted - lowest];
  }

  std::vector<Directory> directories_;         // By the ids of binaries.
  pmukit::internal::BlockList<Block> blocks_;  // The first stays empty.
};

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_STREAM_SPAN_TABLE_H_
