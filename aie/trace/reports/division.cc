#include "pmukit/aie/trace/reports/division.h"

#include <algorithm>
#include <cstddef>
#include <utility>

#include "absl/strings/str_format.h"
#include "pmukit/aie/names.h"

namespace pmukit::aie::trace::internal {
namespace {

bool IsWhole(const UnitSummary& unit) { return unit.stopped && !unit.lacks_cycles; }

}  // namespace

void Division::Add(const UnitSummary& unit) {
  uint64_t rest = unit.cycles;
  const auto add = [&](Part part, std::optional<uint64_t> more) {
    if (more) cycles[part] = cycles[part].value_or(0) + *more;
    rest -= more.value_or(0);
  };
  if (const std::optional<Calls>& calls = unit.calls) {
    add(kFirstData, calls->cycles_before);
    add(kCalls, calls->cycles);
    add(kStallsBetween, calls->stall_cycles_between);
    add(kOtherBetween, calls->cycles_between - calls->stall_cycles_between.value_or(0));
    add(kDrain, calls->cycles_after);
  }
  if (rest > 0) add(kUnknown, rest);
  traced += unit.cycles;
  is_whole &= IsWhole(unit);
  runs = std::max(runs, unit.runs);
}

void Division::AddOtherDesign(const UnitSummary& unit) {
  cycles[kOtherDesigns] = cycles[kOtherDesigns].value_or(0) + unit.cycles;
  traced += unit.cycles;
  is_whole &= IsWhole(unit);
}

std::optional<double> Division::Microseconds(const Trace& trace, int part) const {
  const auto time_of = [&](uint64_t count) {
    return static_cast<double>(count) / trace.clock_mhz();
  };
  if (part != kNotTraced)
    return cycles[part] ? std::optional(time_of(*cycles[part])) : std::nullopt;
  const double rest = *trace.options().host_time_us - time_of(traced);
  return rest >= 0 ? std::optional(rest) : std::nullopt;
}

Divisions Divide(const Trace& trace, const Summary& summary) {
  if (!trace.options().host_time_us) return {};
  // Of a tile's two units, one that finds calls knows best.
  const auto rank = [&](size_t i) {
    return std::pair(summary.units[i].calls.has_value(), summary.units[i].cycles);
  };
  std::map<std::pair<Tile, std::optional<size_t>>, size_t> chosen[2];
  std::map<size_t, const UnitSummary*> longest_of_slice;
  for (size_t i = 0; i < summary.units.size(); ++i) {
    const Unit& unit = trace.units()[i];
    if (unit.mode != Mode::kEventTime) continue;
    size_t& best = chosen[unit.module >= Module::kCore ? 0 : 1]
                       .try_emplace({unit.tile, unit.slice}, i)
                       .first->second;
    if (rank(i) > rank(best)) best = i;
    if (!unit.slice) continue;
    const UnitSummary*& longest = longest_of_slice[*unit.slice];
    if (longest == nullptr || summary.units[i].cycles > longest->cycles)
      longest = &summary.units[i];
  }
  const auto& places = chosen[chosen[0].empty() ? 1 : 0];
  Divisions divisions;
  for (const auto& [place, i] : places) divisions[place.first].Add(summary.units[i]);
  for (auto& [tile, division] : divisions) {
    for (const auto& [slice, longest] : longest_of_slice) {
      if (!places.contains({tile, slice})) division.AddOtherDesign(*longest);
    }
  }
  return divisions;
}

std::optional<std::string> DoubtOfHostTime(const Trace& trace, const Summary& summary) {
  if (!trace.options().host_time_us) return std::nullopt;
  const Divisions divisions = Divide(trace, summary);
  if (divisions.empty()) return "event-PC mode has no time, so the host's time cannot be divided";
  for (const auto& [tile, division] : divisions) {
    if (division.Microseconds(trace, Division::kNotTraced)) continue;
    return absl::StrFormat(
        "the trace of %s takes %.3f us at %g MHz, which is more than the host's %g us, so what was "
        "not traced is unknown. "
        "The clock may be faster, or the host's time be of only one of the runs in the buffer",
        aie::NameOf(tile), static_cast<double>(division.traced) / trace.clock_mhz(),
        trace.clock_mhz(), *trace.options().host_time_us);
  }
  return std::nullopt;
}

}  // namespace pmukit::aie::trace::internal
