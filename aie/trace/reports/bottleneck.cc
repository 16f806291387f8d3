#include "pmukit/aie/trace/reports/bottleneck.h"

#include <string_view>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "pmukit/aie/names.h"
#include "pmukit/aie/trace/decoding/wording.h"

namespace pmukit::aie::trace::internal {
namespace {

constexpr double kLargeShare = 0.25;

struct Stall {
  Signal signal;
  std::string_view name;
  std::string_view cause;
};

// The group comes last, since it says the least.
constexpr Stall kStalls[] = {
    {Signal::kLockStall, "lock stalls", "it waits for buffers to be filled or freed"},
    {Signal::kStreamStall, "stream stalls", "it waits for a stream to give or take data"},
    {Signal::kMemoryStall, "memory stalls", "its accesses collide in memory banks"},
    {Signal::kCascadeStall, "cascade stalls", "it waits for its neighbour in the cascade"},
    {Signal::kGroupStall, "stalls", "trace each kind of stall to learn which"},
};

double Share(uint64_t part, uint64_t whole) {
  return whole == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole);
}
std::string Percent(double share) { return absl::StrFormat("%.1f%%", 100 * share); }

// The kind with the most cycles, unless it explains under half of all that were stalled.
std::string LargestStall(const Unit& unit, const UnitSummary& summary, uint64_t cycles) {
  const Stall* largest = &kStalls[0];
  uint64_t most = 0;
  for (const Stall& stall : kStalls) {
    if (stall.signal == Signal::kGroupStall && 2 * most >= *summary.stall_cycles) break;
    for (int position = 0; position < kPositions; ++position) {
      const TracedEvent* const event = unit.EventAt(position);
      if (event == nullptr || event->signal != stall.signal ||
          summary.events[position].cycles <= most)
        continue;
      largest = &stall;
      most = summary.events[position].cycles;
    }
  }
  return absl::StrCat(largest->name, ", in ", Percent(Share(most, cycles)),
                      " of its cycles: ", largest->cause);
}

std::string CauseOf(const Unit& unit, const UnitSummary& summary, uint64_t cycles) {
  if (!summary.stall_cycles) return "unknown, since no stall is traced";
  const double stalled = Share(*summary.stall_cycles, cycles);
  if (stalled < kLargeShare) {
    if (unit.MaskOf({Signal::kLockStall, Signal::kGroupStall}) == 0) {
      return absl::StrCat("unknown: the traced stalls take only ", Percent(stalled),
                          " of its cycles, but lock stalls are not traced");
    }
    return absl::StrCat("its own instructions: the traced stalls take only ", Percent(stalled),
                        " of its cycles");
  }
  // A core waits for the host before its first call and after its last, which no tuning mends.
  if (const std::optional<Calls>& calls = summary.calls; calls && calls->count > 1) {
    const double at_work = Share(*calls->stall_cycles + *calls->stall_cycles_between,
                                 calls->cycles + calls->cycles_between);
    if (at_work < kLargeShare && unit.MaskOf({Signal::kLockStall, Signal::kGroupStall}) != 0) {
      return absl::StrCat(
          "its own instructions: from its first call to its last it stalls in only ",
          Percent(at_work), " of cycles. Before and after come ",
          LargestStall(unit, summary, cycles));
    }
  }
  return LargestStall(unit, summary, cycles);
}

}  // namespace

std::optional<std::string> BottleneckOf(const Unit& unit, const UnitSummary& summary) {
  if (unit.module != Module::kCore && !summary.stall_cycles) return std::nullopt;
  if (unit.mode != Mode::kEventTime) return "unknown, since event-PC mode has no time";
  if (!unit.setup) return "unknown without a design that names its positions";
  const uint64_t cycles = summary.cycles - summary.lost_cycles;
  if (cycles == 0) return "unknown, since no cycle was recorded";
  std::string text = CauseOf(unit, summary, cycles);
  if (summary.calls && summary.calls->count > 0) {
    absl::StrAppend(&text, ". Calls take ", Percent(Share(summary.calls->cycles, cycles)),
                    " of its cycles");
  }
  return text;
}

std::vector<Verdict> VerdictsOf(const Trace& trace, const Summary& summary) {
  std::vector<Verdict> verdicts;
  for (size_t i = 0; i < summary.units.size(); ++i) {
    const Unit& unit = trace.units()[i];
    std::optional<std::string> words = BottleneckOf(unit, summary.units[i]);
    if (!words) continue;
    Verdict verdict = {i, InSlice(aie::NameOf(unit.tile), unit.slice_name), *std::move(words)};
    if (verdicts.empty() || verdicts.back().core != verdict.core) {
      verdicts.push_back(std::move(verdict));
      continue;
    }
    // Of a tile's two units, one that times stalls knows best.
    const size_t first = verdicts.back().unit;
    if (!summary.units[first].stall_cycles || trace.units()[first].mode != Mode::kEventTime)
      verdicts.back() = std::move(verdict);
  }
  return verdicts;
}

}  // namespace pmukit::aie::trace::internal
