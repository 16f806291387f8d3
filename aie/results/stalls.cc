#include "pmukit/aie/results/stalls.h"

#include <algorithm>
#include <cstdint>
#include <span>

#include "absl/strings/str_format.h"
#include "pmukit/aie/metric.h"

namespace pmukit::aie::results::internal {
namespace {

// From the largest to their sum.
std::optional<Bounds> BoundsOf(const Usage& usage, std::span<const Signal> kinds) {
  std::optional<Bounds> bounds;
  for (const Signal kind : kinds) {
    const std::optional<double> share = usage.share(kind);
    if (!share) continue;
    const Bounds so_far = bounds.value_or(Bounds{0, 0});
    bounds = {std::max(so_far.least, *share), so_far.most + *share};
  }
  return bounds;
}

// A core stalls only while it runs.
double RunningShare(const Usage& usage) {
  return usage.share(Signal::kTotal).value_or(usage.share(Signal::kActive).value_or(1));
}

}  // namespace

std::optional<Bounds> CoreStalls(const Usage& usage) {
  if (usage.has_stall_group()) return BoundsOf(usage, {{Signal::kGroupStall}});
  const std::optional<Bounds> bounds = BoundsOf(usage, Usage::kStallKinds);
  if (!bounds) return std::nullopt;
  const double most = std::min(usage.stall_cycles() ? bounds->most : 1, RunningShare(usage));
  return Bounds{bounds->least, std::max(bounds->least, most)};
}

std::optional<Bounds> ChannelStalls(const Usage& usage) {
  constexpr Signal kKinds[] = {Signal::kLock,
                               Signal::kStreamStarvation,
                               Signal::kStreamBackpressure,
                               Signal::kMemoryBackpressure,
                               Signal::kMemoryStarvation,
                               Signal::kDmaActivity};
  if (usage.share(Signal::kStalled)) return BoundsOf(usage, {{Signal::kStalled}});
  std::optional<Bounds> bounds = BoundsOf(usage, kKinds);
  if (bounds) bounds->most = std::min(bounds->most, 1.0);
  return bounds;
}

bool HasExactStallCycles(const Usage& usage) {
  const auto may_stall = [&](Signal kind) { return usage.cycles(kind) != uint64_t{0}; };
  return usage.has_stall_group() || std::ranges::count_if(Usage::kStallKinds, may_stall) <= 1;
}

std::string WordsFor(Bounds bounds) {
  if (bounds.is_exact()) return absl::StrFormat("%.1f%% of the time", 100 * bounds.least);
  return absl::StrFormat(
      "between %.1f%% and %.1f%% of the time; its kinds of stall tell no more, as they can overlap",
      100 * bounds.least, 100 * bounds.most);
}

}  // namespace pmukit::aie::results::internal
