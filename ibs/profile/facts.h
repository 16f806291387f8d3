#ifndef PMUKIT_IBS_PROFILE_FACTS_H_
#define PMUKIT_IBS_PROFILE_FACTS_H_

#include <array>
#include <cstdint>
#include <optional>

#include "pmukit/ibs/profile/views.h"

namespace pmukit::ibs::internal {

constexpr uint32_t BitOf(auto enumerator) { return uint32_t{1} << static_cast<int>(enumerator); }

// Why a sample says less, or something else, than it seems to.
enum class Caveat : uint8_t { kNoTranslation, kKilledFetch, kMissedPrefetch, kHitModifiedInOwnL3 };
inline constexpr size_t kCaveatCount = static_cast<size_t>(Caveat::kHitModifiedInOwnL3) + 1;

// What one sample says, in the same form whether it has raw registers or only Linux's summary.
struct Facts {
  std::optional<bool> Get(Flag flag) const {
    return (known & BitOf(flag)) != 0 ? std::optional(Is(flag)) : std::nullopt;
  }
  std::optional<uint32_t> Get(Latency latency) const {
    return (timed & BitOf(latency)) != 0 ? std::optional(latencies[static_cast<size_t>(latency)])
                                         : std::nullopt;
  }
  bool Is(Flag flag) const { return (flags & BitOf(flag)) != 0; }
  bool IsStoreMiss() const { return Is(Flag::kStore) && Is(Flag::kDcMiss); }
  // Whether it waited for a line that another thread writes, by IBS or by a clock.
  bool MetAnotherThread() const { return Is(Flag::kHitModified) || is_contended; }
  bool Has(Caveat caveat) const { return (caveats & BitOf(caveat)) != 0; }
  bool IsIn(View view) const { return (views & BitOf(view)) != 0; }

  uint32_t views = BitOf(View::kSamples);
  uint32_t known = 0;                                  // Flags that are valid.
  uint32_t flags = 0;                                  // Those that are also true.
  uint32_t timed = 0;                                  // Latencies that are valid.
  std::array<uint32_t, kLatencyCount> latencies = {};  // 0 unless valid.
  uint8_t caveats = 0;
  bool has_stray_ip = false;  // It is the interrupt's, since IBS set RipInvalid.
  // A clock's sample has the access of the instruction that it waited for. It is in the memory view
  // only if that was a wait for memory.
  bool is_of_clock = false;
  bool is_contended = false;  // It waited for a line that threads were using at once.
  // Of a load or store. Any other event may have an address too.
  Level level = Level::kUnknown;
  uint16_t bytes = 0;    // 0 if not known.
  uint64_t address = 0;  // Likewise.
};

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_PROFILE_FACTS_H_
