#include "pmukit/ibs/profile/footprint.h"

#include <algorithm>
#include <complex>
#include <cstdlib>
#include <iterator>
#include <numbers>
#include <set>
#include <tuple>

#include "pmukit/common/base/mix.h"
#include "pmukit/ibs/profile/cache_line.h"

namespace pmukit::ibs::internal {
namespace {

using Picks = std::span<const Footprint::Pick>;

constexpr int kStretchBits = 23;  // About 8 ms.
// One thread needs so many for a verdict.
constexpr size_t kFewestPicks = 6;
constexpr size_t kFewestRepeats = 4;
constexpr size_t kFewLines = 16;
// A prefetcher keeps ahead of a sweep that takes at most so many bytes in a nanosecond.
constexpr uint64_t kFastestHiddenSweep = 4;
// One that is faster than this leaves lines out.
constexpr uint64_t kFastestSweep = 64;
constexpr int64_t kFewestSteps = 16;
constexpr double kLeastTurn = 0.5;   // In radians. Random steps near one place make less.
constexpr uint64_t kWidestGap = 64;  // In usual gaps. A wider one lies between mappings.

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

// The picks of each thread that has enough.
std::vector<Picks> ByThread(Picks sorted) {
  std::vector<Picks> threads;
  for (auto next = sorted.begin(); next != sorted.end();) {
    const Picks own(next, std::ranges::upper_bound(sorted, next->tid, {}, &Footprint::Pick::tid));
    next += std::ssize(own);
    if (own.size() >= kFewestPicks) threads.push_back(own);
  }
  return threads;
}

std::vector<uint64_t> SortedAddresses(Picks picks) {
  std::vector<uint64_t> addresses;
  for (const Footprint::Pick& pick : picks) addresses.push_back(pick.address);
  std::ranges::sort(addresses);
  return addresses;
}

uint64_t MedianOf(std::vector<uint64_t> values) {
  const auto middle = values.begin() + (std::ssize(values) / 2);
  std::ranges::nth_element(values, middle);
  return *middle;
}

// A sweep may go round its array between two samples. It then still goes about the same part of the
// way round each time, as a wheel does under a stroboscope.
bool GoInOrder(Picks picks) {
  const std::vector<uint64_t> addresses = SortedAddresses(picks);
  const auto angle_of = [&](uint64_t address) {
    return 2 * std::numbers::pi *
           static_cast<double>(std::ranges::lower_bound(addresses, address) - addresses.begin()) /
           static_cast<double>(addresses.size());
  };
  std::vector<uint64_t> pauses;
  for (size_t i = 1; i < picks.size(); ++i) pauses.push_back(picks[i].time - picks[i - 1].time);
  const uint64_t usual_pause = MedianOf(pauses);
  std::complex<double> turns;
  int64_t upwards = 0;
  int64_t count = 0;
  for (size_t i = 1; i < picks.size(); ++i) {
    if (pauses[i - 1] > usual_pause + (usual_pause / 4)) continue;
    const auto step = static_cast<int64_t>(picks[i].address - picks[i - 1].address);
    ++count;
    turns += std::polar(1.0, angle_of(picks[i].address) - angle_of(picks[i - 1].address));
    const bool is_slow = static_cast<uint64_t>(std::abs(step)) <= pauses[i - 1] * kFastestSweep;
    upwards += !is_slow || step == 0 ? 0 : step > 0 ? 1 : -1;
  }
  if (count < kFewestSteps) return false;
  return 2 * std::abs(upwards) > count || (2 * std::abs(turns) > static_cast<double>(count) &&
                                           std::abs(std::arg(turns)) > kLeastTurn);
}

}  // namespace

void Footprint::Add(int32_t tid, uint64_t time, uint64_t address) {
  using pmukit::internal::Mix;
  choice_.Add({Mix(Mix(time != 0 ? time >> kStretchBits : address) + tid), tid, time, address});
}

std::vector<Footprint::Pick> Footprint::Sorted() const {
  auto choice = choice_;
  choice.Trim();
  std::vector<Pick> picks(choice.picks().begin(), choice.picks().end());
  std::ranges::sort(picks, {},
                    [](const Pick& one) { return std::tie(one.tid, one.time, one.address); });
  return picks;
}

bool Footprint::Outgrows(uint64_t cache_bytes) const {
  const std::vector<Pick> picks = Sorted();
  int64_t lead = 0;
  for (const Picks own : ByThread(picks))
    lead += std::ssize(own) * (ThreadOutgrows(own, cache_bytes) ? 1 : -1);
  return lead > 0;
}

bool Footprint::IsNarrow() const {
  std::set<uint64_t> lines;
  for (const Pick& pick : Sorted()) lines.insert(pick.address / kLineBytes);
  return lines.size() <= kFewLines;
}

std::optional<uint64_t> Footprint::Extent() const {
  std::vector<uint64_t> addresses = SortedAddresses(Sorted());
  addresses.erase(std::ranges::unique(addresses).begin(), addresses.end());
  if (std::ssize(addresses) < kFewestSteps) return std::nullopt;
  std::vector<uint64_t> gaps;
  for (size_t i = 1; i < addresses.size(); ++i) gaps.push_back(addresses[i] - addresses[i - 1]);
  const uint64_t widest = std::max(MedianOf(gaps), kLineBytes) * kWidestGap;
  uint64_t extent = 0;
  for (const uint64_t gap : gaps) extent += std::min(gap, widest);
  return extent;
}

bool Footprint::IsInOrder() const {
  const std::vector<Pick> picks = Sorted();
  int64_t lead = 0;
  for (const Picks own : ByThread(picks)) lead += std::ssize(own) * (GoInOrder(own) ? 1 : -1);
  return lead > 0;
}

}  // namespace pmukit::ibs::internal
