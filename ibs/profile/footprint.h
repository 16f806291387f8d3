#ifndef PMUKIT_IBS_PROFILE_FOOTPRINT_H_
#define PMUKIT_IBS_PROFILE_FOOTPRINT_H_

#include <compare>
#include <cstdint>
#include <optional>
#include <vector>

#include "pmukit/ibs/profile/fair_choice.h"

namespace pmukit::ibs::internal {

// A fair and bounded choice of the addresses that one instruction was seen to use. It keeps whole
// stretches of a thread's time, so that steps show.
class Footprint {
 public:
  struct Pick {
    friend auto operator<=>(const Pick&, const Pick&) = default;

    uint64_t rank;
    int32_t tid;
    uint64_t time;
    uint64_t address;
  };

  void Add(int32_t tid, uint64_t time, uint64_t address);
  void Merge(const Footprint& other) { choice_.Merge(other.choice_); }

  // Whether most of them are of threads for which they range beyond a cache of this size, and too
  // fast or too irregularly for a prefetcher to hide that.
  bool Outgrows(uint64_t cache_bytes) const;

  // Whether they lie in only a few lines.
  bool IsNarrow() const;

  // Roughly how many bytes they range over, without the gaps between mappings.
  std::optional<uint64_t> Extent() const;

  // Whether threads go through that range in order. Too few samples show no order.
  bool IsInOrder() const;

 private:
  // By thread, and then by time.
  std::vector<Pick> Sorted() const;

  FairChoice<Pick, 2048> choice_;
};

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_PROFILE_FOOTPRINT_H_
