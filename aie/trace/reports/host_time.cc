#include "pmukit/aie/trace/reports/host_time.h"

#include <algorithm>
#include <optional>
#include <string_view>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "pmukit/aie/names.h"
#include "pmukit/aie/trace/decoding/design.h"
#include "pmukit/aie/trace/reports/division.h"
#include "pmukit/common/document/row_builder.h"

namespace pmukit::aie::trace::internal {
namespace {

using pmukit::internal::Prose;
using pmukit::internal::RowBuilder;
using pmukit::internal::Section;
using pmukit::internal::Table;
using Style = pmukit::internal::Column::Style;
using enum Division::Part;

struct PartName {
  std::string_view key;
  std::string_view heading;
  std::string_view meaning;
};

// clang-format off
constexpr PartName kPartNames[kParts] = {
    {.key = "not_traced_us", .heading = "Not traced", .meaning = "before the trace's start and after its end"},
    {.key = "first_data_us", .heading = "Wait for the first data", .meaning = "from the start to the first call"},
    {.key = "calls_us", .heading = "Kernel calls", .meaning = "with the stalls inside them"},
    {.key = "stalls_between_us", .heading = "Stalls between calls", .meaning = "the core waits between two calls"},
    {.key = "other_between_us", .heading = "Other between calls", .meaning = "no traced stall: the loop around the kernel"},
    {.key = "drain_us", .heading = "Drain", .meaning = "from the last call to the Stop, as results leave"},
    {.key = "other_designs_us", .heading = "Other designs", .meaning = "slices that trace only other tiles"},
    {.key = "unknown_us", .heading = "Unknown", .meaning = "traced, but next to a gap or a cut, or without calls"},
};
// clang-format on

Table TableOf(const Trace& trace, const Divisions& divisions, bool is_for_people) {
  RowBuilder rows(is_for_people ? "" : "host_time");
  const auto heading = [&](std::string_view text) { return is_for_people ? text : ""; };
  for (const auto& [tile, division] : divisions) {
    rows.Next().Add("column", heading("Column"), tile.column).Add("row", heading("Row"), tile.row);
    for (int part = 0; part < kParts; ++part) {
      rows.Add(kPartNames[part].key, heading(kPartNames[part].heading),
               division.Microseconds(trace, part));
    }
    rows.Add("trace_is_whole", "", division.is_whole);
  }
  return rows.Take();
}

Table PartsOf(const Trace& trace, const Division& division) {
  const double host_time = *trace.options().host_time_us;
  const bool fits = division.Microseconds(trace, kNotTraced).has_value();
  RowBuilder rows;
  for (int part = 0; part < kParts; ++part) {
    const std::optional<double> time = division.Microseconds(trace, part);
    if (!time) continue;
    rows.Next()
        .Add("", "Part", kPartNames[part].heading, Style::kName)
        .Add("", "Time (us)", *time)
        .Add("", "Share", fits ? std::optional(*time / host_time) : std::nullopt, Style::kShare)
        .Add("", "Cycles", division.cycles[part])
        .Add("", "Is", kPartNames[part].meaning);
  }
  Table table = rows.Take();
  table.kind = Table::Kind::kOrdered;
  return table;
}

}  // namespace

Table HostTimeTable(const Trace& trace, const Summary& summary) {
  return TableOf(trace, Divide(trace, summary), /*is_for_people=*/false);
}

Section HostTimeSection(const Trace& trace, const Summary& summary) {
  const Divisions divisions = Divide(trace, summary);
  if (divisions.empty()) return {};
  const auto& [tile, division] = *std::ranges::max_element(divisions, {}, [](const auto& entry) {
    return std::pair(entry.second.cycles[kCalls], entry.second.traced);
  });
  Section section = {absl::StrFormat("Where the host's %.10g us went, for %s",
                                     *trace.options().host_time_us, aie::NameOf(tile)),
                     {PartsOf(trace, division)}};
  const auto say = [&](const auto&... words) {
    section.parts.emplace_back(Prose(absl::StrCat(words...)));
  };
  if (!division.cycles[kCalls])
    say("Only a design that traces INSTR_EVENT_0 and INSTR_EVENT_1 shows where the traced time "
        "went.");
  if (division.runs > 1)
    say("The trace has ", division.runs, " runs, and the host's time is taken to be of them all.");
  if (const std::optional<Design>& design = trace.options().design;
      design && !std::ranges::all_of(design->slices, &Slice::is_chosen)) {
    say("Only some slices were read, so what was not traced also holds the other designs.");
  }
  if (!division.is_whole) {
    say("The trace is cut short or damaged, so what was not traced may hold more calls, and the "
        "drain.");
  }
  if (divisions.size() > 1) {
    say("Of the traced tiles, that one spent longest in calls. These are the times of each, in "
        "us:");
    section.parts.emplace_back(TableOf(trace, divisions, /*is_for_people=*/true));
  }
  return section;
}

}  // namespace pmukit::aie::trace::internal
