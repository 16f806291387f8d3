#include "pmukit/aie/trace/reports/call_groups.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <span>

namespace pmukit::aie::trace::internal {
namespace {

constexpr int kBinBits = 6;
// One kernel's calls differ by a few cycles of memory stalls, however short they are.
constexpr uint64_t kJitter = 4;

uint32_t BinOf(uint64_t cycles) {
  const int shift = std::max(static_cast<int>(std::bit_width(cycles)) - kBinBits, 0);
  return static_cast<uint32_t>((static_cast<uint64_t>(shift) << kBinBits) | (cycles >> shift));
}

double LogOfLength(const CallGroup& bin) {
  return std::log1p(static_cast<double>(bin.cycles) / static_cast<double>(bin.count));
}

// The number of bins before the cut that parts their calls most clearly, by Otsu's method.
size_t BestCut(std::span<const CallGroup> bins) {
  double all_count = 0;
  double all_sum = 0;
  for (const CallGroup& bin : bins) {
    all_count += static_cast<double>(bin.count);
    all_sum += static_cast<double>(bin.count) * LogOfLength(bin);
  }
  size_t best = 1;
  double highest = 0;
  double count = 0;
  double sum = 0;
  for (size_t cut = 1; cut < bins.size(); ++cut) {
    count += static_cast<double>(bins[cut - 1].count);
    sum += static_cast<double>(bins[cut - 1].count) * LogOfLength(bins[cut - 1]);
    const double distance = ((all_sum - sum) / (all_count - count)) - (sum / count);
    const double score = count * (all_count - count) * distance * distance;
    if (score <= highest) continue;
    highest = score;
    best = cut;
  }
  return best;
}

// Stray calls can fill the space between two kernels, so bins without a gap are cut too.
void AddGroups(std::span<const CallGroup> bins, std::vector<CallGroup>& groups) {
  const uint64_t least = bins.front().min;
  if (bins.size() == 1 || bins.back().max <= least + (least / 2) + kJitter) {
    CallGroup& group = groups.emplace_back();
    for (const CallGroup& bin : bins) Merge(bin, group);
    return;
  }
  const size_t cut = BestCut(bins);
  AddGroups(bins.first(cut), groups);
  AddGroups(bins.subspan(cut), groups);
}

}  // namespace

void Merge(const CallGroup& more, CallGroup& group) {
  group.min = group.count == 0 ? more.min : std::min(group.min, more.min);
  group.max = std::max(group.max, more.max);
  group.count += more.count;
  group.cycles += more.cycles;
  group.vector_cycles += more.vector_cycles;
  group.stall_cycles += more.stall_cycles;
}

void CallGrouper::Add(const CallGroup& calls) {
  const uint32_t number = BinOf(calls.min);
  auto bin = std::ranges::lower_bound(bins_, number, {}, &std::pair<uint32_t, CallGroup>::first);
  if (bin == bins_.end() || bin->first != number) bin = bins_.insert(bin, {number, {}});
  Merge(calls, bin->second);
}

std::vector<CallGroup> CallGrouper::Groups() const {
  std::vector<CallGroup> groups;
  std::vector<CallGroup> close;
  for (const auto& [number, bin] : bins_) {
    if (!close.empty() && bin.min - close.back().max > std::max(close.back().max / 8, kJitter)) {
      AddGroups(std::exchange(close, {}), groups);
    }
    close.push_back(bin);
  }
  if (!close.empty()) AddGroups(close, groups);
  return groups;
}

}  // namespace pmukit::aie::trace::internal
