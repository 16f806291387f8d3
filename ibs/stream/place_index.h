#ifndef PMUKIT_IBS_STREAM_PLACE_INDEX_H_
#define PMUKIT_IBS_STREAM_PLACE_INDEX_H_

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <span>
#include <utility>
#include <vector>

#include "pmukit/common/base/block_list.h"
#include "pmukit/ibs/stream/place_table.h"
#include "pmukit/ibs/stream/span_table.h"
#include "pmukit/ibs/symbols/place.h"
#include "pmukit/ibs/tasks/mappings.h"

namespace pmukit::ibs::internal {

class BinaryNames;
class Namer;

// The places that any worker has seen in one capture.
class PlaceRegistry {
 public:
  explicit PlaceRegistry(size_t workers);

  // Frees what only the workers need.
  void Close();

 private:
  friend class PlaceIndex;

  struct alignas(64) Shard {
    std::mutex mutex;
    PlaceTable numbers;
    pmukit::internal::BlockList<KnownPlace> places;
  };

  std::vector<Shard> shards_;  // So that workers seldom wait for each other.
  std::atomic<uint32_t> size_ = 0;
};

// Numbers the places that one worker sees, from 0, and remembers where each was first seen.
class PlaceIndex {
 public:
  explicit PlaceIndex(PlaceRegistry& registry) : registry_(&registry) {}

  // For work that tells places apart only by what `namer` finds. Those of a function without lines
  // then all get one number, whose place is one of them. Call it before any lookup. `namer` must
  // outlive it.
  void JoinFunctions(Namer& namer) { joiner_ = &namer; }

  // Call it before any lookup. Until then, a worker that gets no batch costs next to nothing.
  void Open();

  // Of the code at `address`.
  Place PlaceAt(const Mappings& mappings, uint64_t address) {
    Span& span = spans_[((address >> 16) + (mappings.version() << 32)) * 0x9e3779b97f4a7c15 >>
                        (64 - kSpanBits)];
    if (span.version != mappings.version() || address - span.first > span.extent) [[unlikely]] {
      span = SpanAt(mappings, address);
    }
    return {span.binary, address - span.bias};
  }

  // Sequences must not fall from call to call.
  uint32_t NumberOf(const Place& place, uint64_t address, const Moment& moment) {
    const uint32_t number = Find(place);
    return IsKnownBefore(number, moment) ? number : Enter(place, {moment, address});
  }
  // With many places, NumberOf misses the cache. Call this a few lookups ahead.
  [[gnu::always_inline]] void Prefetch(const Place& place) const {
    joiner_ != nullptr ? functions_.Prefetch(place) : numbers_.Prefetch(place);
  }

  // As NumberOf for each, but faster. `moment_of` and `address_of` take an index among `places`.
  // The result lives until the next call.
  std::span<const uint32_t> NumbersOf(std::span<const Place> places, auto moment_of,
                                      auto address_of) {
    FindAll(places);
    for (size_t i = 0; i < places.size(); ++i) {
      if (IsKnownBefore(found_[i], moment_of(i))) [[likely]]
        continue;
      found_[i] = NumberOf(places[i], address_of(i), moment_of(i));
    }
    return found_;
  }

  size_t size() const { return first_times_.size(); }

  // Tells the registry of new places, and of earlier sightings.
  void Share();
  // By number, as of the last Share.
  std::span<KnownPlace* const> known() const { return known_; }
  // Right after Share: gives the next number to a frame that an inlined function lies in.
  uint32_t AddOuterFrame(KnownPlace* frame);

  // Frees what only NumberOf needs.
  void Close() {
    numbers_ = {};
    functions_ = {};
    loaded_ = {};
  }

 private:
  static constexpr int kSpanBits = 11;
  static constexpr size_t kBlock = 128;

  // Addresses that all have one binary. It starts as all those of no mappings.
  struct Span {
    uint64_t version = 0;
    uint64_t first = 0;
    uint64_t extent = UINT64_MAX;
    uint64_t bias = 0;
    const MappedBinary* binary = nullptr;
  };
  struct News {
    Place place;
    Sighting sighting;
    uint32_t number;
  };

  uint32_t Find(const Place& place) const {
    const uint32_t number = joiner_ != nullptr ? functions_.Find(place) : PlaceTable::kNone;
    return number != PlaceTable::kNone ? number : numbers_.Find(place);
  }
  // It may leave some that Find would find.
  void FindAll(std::span<const Place> places);
  bool IsKnownBefore(uint32_t number, const Moment& moment) const {
    return number != PlaceTable::kNone &&
           ((joiner_ == nullptr && moment.time >= latest_times_[number / kBlock]) ||
            moment.time >= first_times_[number]);
  }
  static Span SpanAt(const Mappings& mappings, uint64_t address);
  std::pair<uint64_t, uint64_t> ExtentAt(const Place& place);
  [[gnu::noinline]] uint32_t Enter(Place place, const Sighting& sighting);
  void Tell(PlaceRegistry::Shard& shard, std::span<const News> news);

  PlaceRegistry* registry_;
  std::vector<Span> spans_;
  PlaceTable numbers_;
  Namer* joiner_ = nullptr;
  SpanTable functions_;
  std::array<std::pair<const MappedBinary*, std::shared_ptr<BinaryNames>>, 64> loaded_;  // By id.
  std::vector<uint32_t> found_;
  std::vector<uint64_t> first_times_;
  std::vector<uint64_t> latest_times_;   // Of each block of those. Unlike them, these stay cached.
  std::vector<std::vector<News>> news_;  // By shard.
  bool has_news_ = false;
  std::vector<KnownPlace*> known_;
};

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_STREAM_PLACE_INDEX_H_
