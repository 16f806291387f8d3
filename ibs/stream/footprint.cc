#include "pmukit/ibs/stream/footprint.h"

#include <algorithm>
#include <set>

#include "pmukit/common/base/mix.h"

namespace pmukit::ibs::internal {
namespace {

using Picks = std::span<const Footprint::Pick>;

constexpr size_t kMostPicks = 2048;
constexpr int kStretchBits = 23;  // About 8 ms.
constexpr uint64_t kLineBytes = 64;
// One thread needs so many for a verdict.
constexpr size_t kFewestPicks = 6;
constexpr size_t kFewestRepeats = 4;
constexpr size_t kFewLines = 16;
// A prefetcher keeps ahead of a sweep that takes at most so many bytes in a nanosecond.
constexpr uint64_t kFastestHiddenSweep = 4;

// `picks` are in the order of time. Random steps would go one way half the time.
bool SweepSlowly(Picks picks) {
  size_t up = 0;
  size_t down = 0;
  for (size_t i = 1; i < picks.size(); ++i) {
    const uint64_t time = picks[i].time - picks[i - 1].time;
    up += picks[i].address - picks[i - 1].address <= time * kFastestHiddenSweep ? 1 : 0;
    down += picks[i - 1].address - picks[i].address <= time * kFastestHiddenSweep ? 1 : 0;
  }
  return 4 * std::max(up, down) >= 3 * picks.size();
}

// A gap counts only up to a part of the cache, so that a few objects in different mappings do not
// pass for a large one.
uint64_t ExtentOf(std::span<const uint64_t> lines, uint64_t cache_bytes) {
  uint64_t extent = 0;
  for (size_t i = 1; i < lines.size(); ++i) {
    extent += std::min((lines[i] - lines[i - 1]) * kLineBytes, cache_bytes / (kFewestPicks - 2));
  }
  return extent;
}

// Whether lines come again so often that there can be only few, however far apart they lie. It is
// Chao's estimate of the unseen kinds, from those that were seen once and twice.
bool Recur(std::span<const uint64_t> lines, uint64_t cache_bytes) {
  uint64_t distinct = 0;
  uint64_t once = 0;
  uint64_t twice = 0;
  for (auto next = lines.begin(); next != lines.end(); ++distinct) {
    const auto end = std::upper_bound(next, lines.end(), *next);
    once += end - next == 1 ? 1 : 0;
    twice += end - next == 2 ? 1 : 0;
    next = end;
  }
  const uint64_t estimate = distinct + (once * (once - 1) / (2 * (twice + 1)));
  return lines.size() - distinct >= kFewestRepeats && estimate * kLineBytes < cache_bytes / 2;
}

bool ThreadOutgrows(Picks picks, uint64_t cache_bytes) {
  std::vector<uint64_t> lines;
  for (const Footprint::Pick& pick : picks) lines.push_back(pick.address / kLineBytes);
  std::ranges::sort(lines);
  return ExtentOf(lines, cache_bytes) > cache_bytes && !Recur(lines, cache_bytes) &&
         !SweepSlowly(picks);
}

}  // namespace

void Footprint::Add(int32_t tid, uint64_t time, uint64_t address) {
  using pmukit::internal::Mix;
  Offer({Mix(Mix(time != 0 ? time >> kStretchBits : address) + tid), tid, time, address});
}

void Footprint::Merge(const Footprint& other) {
  for (const Pick& pick : other.picks_) Offer(pick);
}

void Footprint::Offer(const Pick& pick) {
  if (pick.rank > worst_rank_) return;
  picks_.push_back(pick);
  if (picks_.size() == 2 * kMostPicks) Trim();
}

void Footprint::Trim() {
  if (picks_.size() <= kMostPicks) return;
  std::ranges::nth_element(picks_, picks_.begin() + kMostPicks - 1);
  picks_.resize(kMostPicks);
  worst_rank_ = picks_.back().rank;
}

bool Footprint::Outgrows(uint64_t cache_bytes) {
  Trim();
  std::ranges::sort(picks_, {},
                    [](const Pick& one) { return std::tie(one.tid, one.time, one.address); });
  size_t judged = 0;
  size_t far = 0;
  for (auto next = picks_.begin(); next != picks_.end();) {
    const Picks own(next, std::ranges::upper_bound(picks_, next->tid, {}, &Pick::tid));
    next += std::ssize(own);
    if (own.size() < kFewestPicks) continue;
    judged += own.size();
    far += ThreadOutgrows(own, cache_bytes) ? own.size() : 0;
  }
  return 2 * far > judged;
}

bool Footprint::IsNarrow() const {
  std::set<uint64_t> lines;
  for (const Pick& pick : picks_) lines.insert(pick.address / kLineBytes);
  return lines.size() <= kFewLines;
}

}  // namespace pmukit::ibs::internal
