#ifndef PMUKIT_IBS_PROFILE_VIEWS_H_
#define PMUKIT_IBS_PROFILE_VIEWS_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

// What the analysis counts. A later release may renumber these enumerators, so store their names.
namespace pmukit::ibs {

// What served a load or store, as Linux tells perf.
enum class Level : uint8_t {
  kL1,
  kMissBuffer,  // It joined an earlier miss, whose source is not known.
  kL2,
  kL3,          // From Zen 4, also another core's cache in the same CCX.
  kLocalCache,  // Before Zen 4: the L3, or any other cache in the same NUMA node.
  kPeerCache,   // Of another CCX in the same node.
  kRemoteCache,
  kLocalDram,
  kRemoteDram,
  kLongLatencyDimm,
  kExtensionMemory,
  kIo,
  kUncached,
  kUnknown,  // Such as a store that missed L2.
};
inline constexpr size_t kLevelCount = static_cast<size_t>(Level::kUnknown) + 1;

// What is true of some samples, false of others, and not known of the rest.
enum class Flag : uint8_t {
  kLoad,
  kStore,
  kDcMiss,
  kHitModified,  // A load took a line that another cache had modified (HITM).
  kL1TlbMiss,
  kL2TlbMiss,
  kPage4K,
  kPage2M,
  kPage1G,
  kMispredicted,
  kTaken,
  kReturn,
  kMicrocode,
  kLocked,
  kMisaligned,
  kOpCacheMiss,
  kIcMiss,
  kFetchL2Miss,
  kFetchL3Miss,
  kL1ItlbMiss,
  kL2ItlbMiss,
};

// In cycles. A refill counts only where the first TLB missed.
enum class Latency : uint8_t {
  kDcMiss,
  kTlbRefill,
  kTagToRetire,
  kCompletionToRetire,
  kFetch,
  kItlbRefill
};
inline constexpr size_t kLatencyCount = static_cast<size_t>(Latency::kItlbRefill) + 1;

// Each takes some of the samples, and counts some flags and latencies.
enum class View : uint8_t { kMemory, kTlb, kBranches, kOps, kFetch, kSharing, kSamples };

std::span<const Flag> FlagsOf(View view);
std::span<const Latency> LatenciesOf(View view);  // The first is the view's main one.

// In snake case, such as "remote_dram".
std::string_view NameOf(Level level);
std::string_view NameOf(Flag flag);
std::string_view NameOf(Latency latency);
std::string_view NameOf(View view);

namespace internal {

// Or else a view ranks its groups by latency, or by their weight if it has none.
constexpr bool RanksByFlag(View view) {
  return view == View::kTlb || view == View::kBranches || view == View::kSharing;
}

struct ViewShape {
  Flag first_flag;
  size_t flags;
  Latency first_latency;
  size_t latencies;
};

constexpr ViewShape ShapeOf(View view) {
  constexpr ViewShape kShapes[] = {
      {Flag::kLoad, 3, Latency::kDcMiss, 1},
      {Flag::kL1TlbMiss, 5, Latency::kTlbRefill, 1},
      {Flag::kMispredicted, 3, Latency::kTagToRetire, 1},
      {Flag::kMicrocode, 3, Latency::kTagToRetire, 2},
      {Flag::kOpCacheMiss, 6, Latency::kFetch, 2},
      {Flag::kHitModified, 1, Latency::kDcMiss, 1},
      {Flag::kLoad, 0, Latency::kDcMiss, 0},
  };
  return kShapes[static_cast<size_t>(view)];
}

}  // namespace internal
}  // namespace pmukit::ibs

#endif  // PMUKIT_IBS_PROFILE_VIEWS_H_
