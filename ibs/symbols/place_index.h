#ifndef PMUKIT_IBS_SYMBOLS_PLACE_INDEX_H_
#define PMUKIT_IBS_SYMBOLS_PLACE_INDEX_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <mutex>
#include <span>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "pmukit/ibs/symbols/mappings.h"
#include "pmukit/ibs/symbols/place.h"

namespace pmukit::ibs::internal {

// Half the instructions of Abseil's, for a lookup that every frame of every sample makes.
struct PlaceHash {
  size_t operator()(const Place& place) const {
    const __uint128_t product =
        __uint128_t{place.offset ^ reinterpret_cast<uintptr_t>(place.binary) << 16} *
        0x9e3779b97f4a7c15;
    return static_cast<size_t>(product ^ product >> 64);
  }
};

// The places that any worker has seen in one capture.
class PlaceRegistry {
 public:
  // Only while no worker runs.
  const std::deque<KnownPlace>& places() const { return places_; }
  // Frees what only the workers need.
  void Close() { decltype(by_place_)().swap(by_place_); }

 private:
  friend class PlaceIndex;

  std::mutex mutex_;
  absl::flat_hash_map<Place, KnownPlace*, PlaceHash> by_place_;
  std::deque<KnownPlace> places_;
};

// Numbers the places that one worker sees, from 0, and remembers where each was first seen.
class PlaceIndex {
 public:
  explicit PlaceIndex(PlaceRegistry& registry) : registry_(&registry) {}

  // The number of the code at `address`. Sequences must not fall from call to call.
  uint32_t Locate(const Mappings& mappings, uint64_t address, const Moment& moment) {
    const Place place = PlaceAt(mappings, address);
    const auto found = entries_.find(place);
    if (found == entries_.end() || moment.time < found->second.first_time) [[unlikely]] {
      return Enter(place, {moment, address});
    }
    return found->second.number;
  }

  // With many places, a lookup misses the cache. Call this a few lookups ahead.
  void Prefetch(const Mappings& mappings, uint64_t address) {
    entries_.prefetch(PlaceAt(mappings, address));
  }

  size_t size() const { return entries_.size(); }

  // Tells the registry of new places, and of earlier sightings.
  void Share();
  // By number, as of the last Share.
  std::span<KnownPlace* const> known() const { return known_; }

  // Frees what only Locate needs.
  void Close() { decltype(entries_)().swap(entries_); }

 private:
  static constexpr int kSpanBits = 10;

  // Addresses that all have one binary. It starts as all those of no mappings.
  struct Span {
    uint64_t version = 0;
    uint64_t first = 0;
    uint64_t extent = UINT64_MAX;
    uint64_t bias = 0;
    const MappedBinary* binary = nullptr;
  };
  struct Entry {
    uint64_t first_time;
    uint32_t number;
  };

  struct News {
    Place place;
    Sighting sighting;
    uint32_t number;
  };

  Place PlaceAt(const Mappings& mappings, uint64_t address) {
    Span& span = spans_[((address >> 16) + (mappings.version() << 32)) * 0x9e3779b97f4a7c15 >>
                        (64 - kSpanBits)];
    if (span.version != mappings.version() || address - span.first > span.extent) [[unlikely]] {
      span = SpanAt(mappings, address);
    }
    return {span.binary, address - span.bias};
  }
  static Span SpanAt(const Mappings& mappings, uint64_t address);
  uint32_t Enter(const Place& place, const Sighting& sighting);

  PlaceRegistry* registry_;
  std::array<Span, 1 << kSpanBits> spans_;
  absl::flat_hash_map<Place, Entry, PlaceHash> entries_;
  std::vector<News> news_;
  std::vector<KnownPlace*> known_;
};

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_SYMBOLS_PLACE_INDEX_H_
