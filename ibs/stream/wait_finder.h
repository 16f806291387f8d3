#ifndef PMUKIT_IBS_STREAM_WAIT_FINDER_H_
#define PMUKIT_IBS_STREAM_WAIT_FINDER_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "pmukit/common/access/waiter.h"
#include "pmukit/common/binary/unwind_rule.h"
#include "pmukit/ibs/heap/format.h"
#include "pmukit/ibs/profile/facts.h"
#include "pmukit/ibs/stream/caller_finder.h"
#include "pmukit/ibs/stream/place_index.h"
#include "pmukit/ibs/stream/placed_sample.h"
#include "pmukit/ibs/stream/stalls.h"
#include "pmukit/ibs/stream/tracked_batch.h"
#include "pmukit/ibs/symbols/namer.h"

namespace pmukit::ibs::internal {

using pmukit::internal::Waiter;

// The library of `ibs record --heap`, whose time is not the program's.
inline bool IsLogger(const MappedBinary* binary) {
  return PathOf(binary).ends_with(heap::kLibraryName);
}

// For a load that overwrote its own address: where what it loaded leads, or 0 if that is not known.
inline uint64_t WhereItLeads(const Waiter& waiter, const pmukit::internal::Registers& registers,
                             const Mappings& mappings) {
  if (waiter.next_address) return waiter.next_address->ValueIn(registers.values);
  const uint64_t value = waiter.loaded ? registers.values[*waiter.loaded] : 0;
  // Captures without the mappings of data still have the usual addresses of heaps.
  return value >> 46 == 1 || mappings.Find(value) != nullptr ? value : 0;
}

// What a clock's sample waited for.
struct Wait {
  Facts AsFacts() const;

  const Waiter* waiter = nullptr;  // Null for a sample of any other event.
  uint32_t place = 0;              // The waiter's, or if that is not known the sample's own.
  uint32_t views = 0;              // Besides that of all samples.
  uint64_t address = 0;            // 0 if it is not known.
  bool is_judged = false;          // Or else it is not known whether it waited for memory.
  bool is_unclear = false;         // It is not judged, since its address is lost.
  bool is_contended = false;
  bool is_in_logger = false;
  std::optional<Passed> passed = {};  // If the waiter is in a routine whose call is known.
};

// The registers at the instruction on which a sample fell, if it has them all.
std::optional<pmukit::internal::Registers> RegistersAt(const perfdata::Record& record);

// For a load that overwrote its own address, which it took from one of `slots`. Otherwise 0.
uint64_t LostAddressOf(const PlacedSample& sample, const TrackedBatch& batch, const Waiter& waiter,
                       const SteadySlots& slots);

// One worker's step from the samples of a capture's clock to what they waited for.
class WaitFinder {
 public:
  // Without `stalls`, no wait counts as one for memory. All three must outlive it.
  WaitFinder(PlaceIndex& places, Namer& namer, const Stalls* stalls)
      : places_(places), namer_(namer), stalls_(stalls) {}

  // The sample's place must have been shared. The result lives as long as this does.
  Wait Find(const PlacedSample& sample, const TrackedBatch& batch);

 private:
  struct Code {
    Waiter waiter;
    Place place;  // The waiter's.
    bool is_far;
    bool is_unclear;
    bool is_in_logger;
  };

  const Code& CodeAt(uint32_t number);

  PlaceIndex& places_;
  Namer& namer_;
  const Stalls* stalls_;
  CallerFinder callers_{places_, namer_};
  std::vector<std::unique_ptr<Code>> codes_;  // By the sampled place.
};

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_STREAM_WAIT_FINDER_H_
