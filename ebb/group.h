#ifndef PMUKIT_EBB_GROUP_H_
#define PMUKIT_EBB_GROUP_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "pmukit/common/base/packed.h"
#include "pmukit/ebb/cpu.h"
#include "pmukit/ebb/event.h"

namespace pmukit::ebb {

// On bare metal, Linux is itself the hypervisor, which changes what Exclude freezes.
enum class Platform : uint8_t { kGuest, kBareMetal };

// What Linux makes of a group of events.
struct Group {
  std::array<uint8_t, kCounters> pmcs = {};  // The counter of each event, then zeros.
  uint64_t mmcr0 = 0;  // Enabling adds PMAE and FCECE, and for EBB also EBE, BHRBA and PMCC.
  uint64_t mmcr1 = 0;
  uint64_t mmcr2 = 0;
  uint64_t mmcra = 0;
  uint64_t mmcr3 = 0;
};

// Why opening an event gives EINVAL. ToStatus, in refusal.h, puts it in words.
struct Refusal {
  enum class Rule : uint8_t {
    kUnknownBits,
    kNoSuchCounter,
    kFixedCounter,
    kEbbNeedsCounter,
    kBhrbNeedsEbb,
    kReservedSampling,
    kReservedThreshold,
    kThresholdMantissa,
    kCacheSelect,
    kCounterTaken,
    kTooManyEvents,
    kCacheEventNeedsPmc4,
    // The event differs from `other` in a setting that the counters share.
    kEbbDiffers,
    kL1QualifierDiffers,
    kCacheEventDiffers,
    kSamplingDiffers,
    kThresholdDiffers,
    kFabricMatchDiffers,
    kRadixScopeDiffers,
    kBhrbFilterDiffers,
  };

  Rule rule;
  uint8_t event;  // Its index.
  uint8_t other;  // The earlier event that it clashes with, or else the same as `event`.
};

// Takes the events in opening order, leader first, as Linux does. Where ordinary events clash,
// Linux may go on to swap in equivalent codes; it never does so for EBB events, and neither does
// this.
Packed<Group, Refusal> PackGroup(Cpu cpu, std::span<const Event> events, Exclude exclude = {},
                                 Platform platform = Platform::kGuest);

// The inverse: an event that sets up counter `pmc` (1 to 6) and all shared settings as `group` has
// them, without the EBB bit.
Event ExplainCounter(Cpu cpu, const Group& group, int pmc);

}  // namespace pmukit::ebb

#endif  // PMUKIT_EBB_GROUP_H_
