#ifndef PMUKIT_IBS_SHARING_SHARING_FINDER_H_
#define PMUKIT_IBS_SHARING_SHARING_FINDER_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "pmukit/common/io/scratch_log.h"
#include "pmukit/ibs/profile/facts.h"
#include "pmukit/ibs/sharing/sharing.h"
#include "pmukit/ibs/stream/placer.h"
#include "pmukit/ibs/stream/thread_index.h"

namespace pmukit::ibs::internal {

using LineKey = std::pair<int32_t, uint64_t>;  // A process, and an address.

// One worker's lines that had a HITM or a locked access, each with the mappings at the time of its
// first.
class ContendedMappings {
 public:
  void Add(const Placer& placer, std::span<const Facts> facts);
  void Merge(const ContendedMappings& other);

  // Null if the line had none.
  const Mappings* Of(LineKey line) const;

 private:
  void KeepEarlier(LineKey line, Moment moment, const Mappings& mappings);

  absl::flat_hash_map<LineKey, std::pair<Moment, Mappings>> lines_;
};

// One worker's recent accesses.
class AccessTally {
 public:
  void Add(const Placer& placer, const ThreadIndex& threads, std::span<const Facts> facts);

  // It is merged while it still fits in the processor's cache, and before a count can overflow.
  bool full() const { return accesses_.size() >= 1 << 13 || samples_ >= 1 << 30; }
  // Appends the places that must be named before it is merged.
  void ListPlaces(std::span<KnownPlace* const> known, std::vector<KnownPlace*>& places);

 private:
  friend class SharingFinder;

  struct Who {
    uint64_t data;
    uint64_t code;
    uint32_t thread;
    uint32_t place;

    friend bool operator==(const Who&, const Who&) = default;
    template <typename Hash>
    friend Hash AbslHashValue(Hash hash, const Who& who) {
      return Hash::combine(std::move(hash), who.data, who.code + (uint64_t{who.thread} << 40));
    }
  };
  struct Counts {
    uint32_t loads = 0;
    uint32_t stores = 0;
    uint32_t hits_modified = 0;
    uint16_t bytes = 0;
    bool from_afar : 1 = false;  // A HITM came from beyond the core's own L3.
    bool is_locked : 1 = false;
    bool has_own_ip : 1 = false;  // Some sample's was not stray.
  };

  absl::flat_hash_map<Who, Counts> accesses_;
  size_t samples_ = 0;
  std::vector<bool> is_listed_;  // By place.
};

// Finds the contended lines. Any line may turn out to be one, so all accesses are kept, on disk
// once they are many.
class SharingFinder {
 public:
  explicit SharingFinder(Namer& namer) : namer_(namer) {}

  // Empties `tally`. `known` is its worker's places, by number.
  void Merge(AccessTally& tally, std::span<KnownPlace* const> known, const ThreadIndex& threads);

  // At the end of a capture: finds what its accesses to contended lines touched, and no others'.
  // `places` are all those of its workers.
  void NameData(const ContendedMappings& mappings, std::span<KnownPlace* const> places,
                Namer& namer);

  // The most contended first.
  std::vector<ContendedLine> Lines() const;

 private:
  using Line = LineKey;
  using Target = std::tuple<int32_t, uint64_t, const NamedSite*>;  // Process, data and code.
  struct Access {
    uint64_t data;
    uint64_t code;
    const NamedSite* site;
    Thread thread;
    AccessTally::Counts counts;
  };

  static Line LineOf(const Access& access);

  Namer& namer_;
  // It also has the lines that two threads lock, which may have none.
  absl::flat_hash_map<Line, uint64_t> hits_modified_;
  absl::flat_hash_map<Line, int32_t> first_lockers_;  // Threads.
  pmukit::internal::ScratchLog<Access> accesses_;
  size_t named_accesses_ = 0;
  absl::flat_hash_map<Target, const DataSite*> data_;
};

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_SHARING_SHARING_FINDER_H_
