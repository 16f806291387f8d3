#ifndef PMUKIT_IBS_SHARING_SHARING_FINDER_H_
#define PMUKIT_IBS_SHARING_SHARING_FINDER_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>
#include <variant>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/hash/hash.h"
#include "pmukit/common/io/scratch_file.h"
#include "pmukit/ibs/profile/cache_line.h"
#include "pmukit/ibs/profile/facts.h"
#include "pmukit/ibs/sharing/ranked_lines.h"
#include "pmukit/ibs/sharing/sharing.h"
#include "pmukit/ibs/stream/data_finder.h"
#include "pmukit/ibs/stream/placer.h"
#include "pmukit/ibs/stream/thread_index.h"
#include "pmukit/ibs/tasks/mappings.h"
#include "pmukit/ibs/tasks/task_tracker.h"

namespace pmukit::ibs::internal {

// A cache line of one process, or of one host's kernel or shared memory.
struct LineKey {
  LineKey() = default;
  LineKey(const Context& context, uint64_t data)
      : LineKey(context.thread, context.user.CommonAddressOf(data)) {}
  // `data` is a common address, if it has one.
  LineKey(const Thread& thread, uint64_t data)
      : address(data / kLineBytes * kLineBytes),
        pid(data >= kFirstCommonAddress ? -1 : thread.pid),
        host(IdOf(thread.host)) {}

  friend auto operator<=>(const LineKey&, const LineKey&) = default;
  template <typename Hash>
  friend Hash AbslHashValue(Hash hash, const LineKey& line) {
    return Hash::combine(std::move(hash), line.address + line.host, line.pid);
  }

  uint64_t address = 0;
  int32_t pid = 0;
  uint32_t host = 0;
};

// Whether the access shows that its line may be contended.
inline bool TellsOfContention(const Facts& facts) {
  return (facts.MetAnotherThread() || facts.Is(Flag::kLocked)) && facts.address != 0 &&
         facts.IsIn(View::kSharing);
}

// A set of cache lines that may also claim a few that were never added.
class LineSet {
 public:
  void Add(const LineKey& line) { bits_[BitOf(line)] = true; }
  bool MayHave(const LineKey& line) const { return bits_[BitOf(line)]; }

 private:
  static constexpr size_t kBits = 1 << 20;

  static size_t BitOf(const LineKey& line) { return absl::HashOf(line) % kBits; }

  std::vector<bool> bits_ = std::vector<bool>(kBits);
};

// One worker's recent accesses.
class alignas(64) AccessTally {
 public:
  // It takes only the accesses to `only`, unless that is null.
  explicit AccessTally(Namer& namer, const LineSet* only = nullptr)
      : only_(only), names_data_(namer.symbols() != nullptr), data_finder_(namer) {}

  void Add(const Placer& placer, const ThreadIndex& threads, std::span<const Facts> facts);
  // What it takes to name contended lines and their data.
  void AddSightings(const Placer& placer, std::span<const Facts> facts);

  // It is merged while it still fits in the processor's cache, and before a count can overflow.
  bool full() const { return accesses_.size() >= 1 << 13 || samples_ >= 1 << 30; }
  // Appends the places that must be named before it is merged.
  void ListPlaces(std::span<KnownPlace* const> known, std::vector<KnownPlace*>& places);

 private:
  friend class SharingFinder;

  struct Who {
    uint64_t data;  // A common address, if it has one.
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
  // A line's first HITM or locked access, and what memory the line was part of then.
  struct Sighting {
    Moment moment;
    DataFinder::Region region;
    uint64_t address = 0;  // Of the line, in the process that made the access.
    int32_t pid = 0;
  };

  const LineSet* only_;
  bool names_data_;
  absl::flat_hash_map<Who, Counts> accesses_;
  size_t samples_ = 0;
  std::vector<bool> is_listed_;  // By place.
  absl::flat_hash_map<LineKey, Sighting> sightings_;
  DataFinder data_finder_;
  DataFinder::Region last_region_;
};

// Finds the contended lines. Any line may turn out to be one, so all accesses are kept, on disk
// once they are many.
class SharingFinder {
 public:
  explicit SharingFinder(Namer& namer) : namer_(namer) {}
  // For samples that are kept in memory, of which only `candidates` can be contended. It then uses
  // no disk either.
  SharingFinder(Namer& namer, const LineSet& candidates)
      : namer_(namer), candidates_(&candidates), most_bytes_held_(SIZE_MAX) {}

  const LineSet* candidates() const { return candidates_; }

  // Empties `tally`. `known` is its worker's places, by number.
  void Merge(AccessTally& tally, std::span<KnownPlace* const> known, const ThreadIndex& threads);

  void EndCapture() { capture_ends_.push_back(accesses_.size()); }

  // It asks the symbols what the accesses to those lines touched.
  std::shared_ptr<const RankedLines> Rank(size_t top) const;

 private:
  class LineBuilder;
  struct Access {
    uint64_t data;
    uint64_t code;
    const NamedSite* site;
    Thread thread;
    AccessTally::Counts counts;
  };
  using Sighting = AccessTally::Sighting;
  // A line's entries go by capture. Its sightings come first there, the earliest leading.
  struct Entry {
    bool operator<(const Entry& other) const;

    LineKey line;
    size_t capture;
    std::variant<Sighting, Access> what;
  };

  Namer& namer_;
  const LineSet* const candidates_ = nullptr;
  const size_t most_bytes_held_ = pmukit::internal::kUsualBytesHeld;
  pmukit::internal::ScratchLog<Access> accesses_{most_bytes_held_};
  std::vector<size_t> capture_ends_;  // In `accesses_`.
  // Each line that had a HITM or a locked access. Only these are sorted.
  LineSet may_be_contended_;
  pmukit::internal::ScratchLog<Entry> sightings_{most_bytes_held_ / 8};
};

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_SHARING_SHARING_FINDER_H_
