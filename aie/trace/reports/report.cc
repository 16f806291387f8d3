#include "pmukit/aie/trace/reports/report.h"

#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "pmukit/aie/family.h"
#include "pmukit/aie/names.h"
#include "pmukit/aie/trace/decoding/wording.h"
#include "pmukit/aie/trace/reports/bottleneck.h"
#include "pmukit/aie/trace/reports/host_time.h"
#include "pmukit/common/document/row_builder.h"
#include "pmukit/common/document/writer.h"
#include "pmukit/common/text/numbers.h"

namespace pmukit::aie::trace {

namespace internal {
namespace {

using pmukit::internal::Cell;
using pmukit::internal::Document;
using pmukit::internal::Fact;
using pmukit::internal::Preformatted;
using pmukit::internal::RowBuilder;
using pmukit::internal::Section;
using pmukit::internal::Table;
using Style = pmukit::internal::Column::Style;

constexpr size_t kAddressesInText = 10;

std::optional<double> Ratio(std::optional<uint64_t> part, uint64_t whole) {
  if (!part || whole == 0) return std::nullopt;
  return static_cast<double>(*part) / static_cast<double>(whole);
}

template <typename T>
std::optional<T> If(bool is_known, T value) {
  return is_known ? std::optional(value) : std::nullopt;
}

void AddPlace(RowBuilder& row, Tile tile, Module module) {
  row.Add("column", "", tile.column)
      .Add("row", "", tile.row)
      .Add("module", "", aie::NameOf(module));
}

// What is said of one unit.
class UnitRows {
 public:
  UnitRows(const Trace& trace, const Summary& summary, size_t number)
      : trace_(trace),
        unit_(trace.units()[number]),
        sums_(summary.units[number]),
        is_timed_(unit_.mode == Mode::kEventTime),
        calls_(sums_.calls.value_or(Calls())) {}

  void AddUnit(RowBuilder& row) const {
    AddPlace(row.Next(), unit_.tile, unit_.module);
    row.Add("mode", "", NameOf(unit_.mode))
        .Add("start", "", is_timed_ ? unit_.start : std::nullopt)
        .Add("cycles", "", If(is_timed_, sums_.cycles))
        .Add("time_us", "", If(is_timed_, Microseconds()))
        .Add("stopped", "", sums_.stopped)
        .Add("restarts", "", sums_.restarts)
        .Add("damaged_stretches", "", sums_.damaged_stretches)
        .Add("lost_cycles", "", If(is_timed_, sums_.lost_cycles))
        .Add("calls.count", "", If(sums_.calls.has_value(), calls_.count))
        .Add("calls.min", "", If(calls_.count > 0, calls_.min))
        .Add("calls.mean", "", Ratio(calls_.cycles, calls_.count))
        .Add("calls.max", "", If(calls_.count > 0, calls_.max))
        .Add("calls.vector_share", "", Ratio(calls_.vector_cycles, calls_.cycles))
        .Add("calls.stall_share", "", Ratio(calls_.stall_cycles, calls_.cycles))
        .Add("bottleneck", "", BottleneckOf(unit_, sums_))
        .AddInner("events", "", [*this] { return Events(); })
        .AddInner("addresses", "", [*this] { return Addresses(SIZE_MAX); })
        .AddInner("calls.groups", "", [*this] { return Groups(); })
        .Add("slice", "", Cell::UnlessEmpty(unit_.slice_name))
        .Add("run_count", "", sums_.runs)
        .Add("cycles_are_lower_bound", "", If(is_timed_, sums_.lacks_cycles))
        .Add("times_known_until", "", sums_.known_until);
  }

  // `names_unit` is for a table that holds other units too.
  void AddEvents(RowBuilder& row, bool names_unit) const {
    // Nothing is known of the cycles that an overrun hid.
    const uint64_t seen = sums_.cycles - sums_.lost_cycles;
    for (int position = 0; position < kPositions; ++position) {
      const TracedEvent* const event = unit_.EventAt(position);
      const EventTotal& total = sums_.events[position];
      if (event == nullptr && total.cycles == 0) continue;
      const std::optional<uint64_t> bytes = BytesAt(position);
      const std::optional<double> bytes_per_cycle = Ratio(bytes, seen);
      row.Next();
      if (names_unit) {
        AddPlace(row, unit_.tile, unit_.module);
        row.Add("unit_cycles", "", If(is_timed_, sums_.cycles));
      }
      row.Add("position", "Position", position)
          .Add("name", "Event", event != nullptr ? event->name : Cell())
          .Add("hardware_name", "", event != nullptr ? event->hardware_name : Cell())
          .Add("cycles", "Cycles", total.cycles)
          .Add("share", "Share", Ratio(total.cycles, seen), Style::kShare)
          .Add("spans", "Spans", If(is_timed_, total.spans))
          .Add("bytes", "Bytes", bytes)
          .Add("gb_per_s", "GB/s",
               bytes_per_cycle ? *bytes_per_cycle * trace_.clock_mhz() / 1000 : Cell());
      if (!names_unit) continue;
      row.Add("slice", "", Cell::UnlessEmpty(unit_.slice_name))
          .Add("unit_cycles_are_lower_bound", "", If(is_timed_, sums_.lacks_cycles));
    }
  }

  Section ForPeople() const {
    Preformatted notes = {.lines = {}, .is_attached = true};
    if (sums_.addresses.size() > kAddressesInText) {
      notes.lines.push_back(
          absl::StrCat("JSON has ", sums_.addresses.size() - kAddressesInText, " more addresses"));
    }
    if (sums_.calls) notes.lines.push_back(CallsLine());
    if (sums_.known_until) {
      notes.lines.push_back(
          absl::StrCat("Cycles are missing after cycle ", *sums_.known_until,
                       ", so later times are too early until a timer gives them again"));
    }
    Section section = {Heading(), {Events(), Addresses(kAddressesInText), std::move(notes)}};
    if (calls_.groups.size() > 1) section.parts.emplace_back(Groups());
    return section;
  }

 private:
  Table Events() const {
    RowBuilder rows;
    AddEvents(rows, /*names_unit=*/false);
    return rows.Take();
  }

  Table Groups() const {
    RowBuilder rows;
    for (const CallGroup& group : calls_.groups) {
      rows.Next()
          .Add("count", "Calls", group.count)
          .Add("min", "Least cycles", group.min)
          .Add("mean", "Mean", Ratio(group.cycles, group.count), Style::kTenths)
          .Add("max", "Most", group.max)
          .Add("share", "Of all calls' time", Ratio(group.cycles, calls_.cycles), Style::kShare)
          .Add("vector_share", "Vector",
               Ratio(If(calls_.vector_cycles.has_value(), group.vector_cycles), group.cycles),
               Style::kPercent)
          .Add("stall_share", "Traced stalls",
               Ratio(If(calls_.stall_cycles.has_value(), group.stall_cycles), group.cycles),
               Style::kPercent);
    }
    return rows.Take();
  }

  Table Addresses(size_t most) const {
    RowBuilder rows;
    for (size_t i = 0; i < std::min(most, sums_.addresses.size()); ++i) {
      const AddressTotal& total = sums_.addresses[i];
      rows.Next()
          .Add("address", "Address", pmukit::internal::Hex(total.address, 16))
          .Add("position", "", total.position)
          .Add("", "Event", unit_.LabelOf(total.position))
          .Add("cycles", "Cycles", total.cycles);
    }
    return rows.Take();
  }

  double Microseconds() const { return static_cast<double>(sums_.cycles) / trace_.clock_mhz(); }

  // A port moves one word in each cycle that it runs.
  std::optional<uint64_t> BytesAt(int position) const {
    const TracedEvent* const event = unit_.EventAt(position);
    if (event == nullptr || event->signal != Signal::kRunning) return std::nullopt;
    return sums_.events[position].cycles * aie::internal::FactsOf(*trace_.device()).stream_bytes;
  }

  std::string Heading() const {
    std::string text = NameOf(unit_) + ": ";
    text += is_timed_ ? absl::StrFormat("%s%s, %.3f us", sums_.lacks_cycles ? "at least " : "",
                                        Counted(sums_.cycles, "cycle"), Microseconds())
                      : "event-PC mode, which has addresses but no time";
    if (sums_.runs > 1) absl::StrAppend(&text, " in ", sums_.runs, " runs");
    if (sums_.restarts > 0) absl::StrAppend(&text, "; ", Counted(sums_.restarts, "restart"));
    if (sums_.lost_cycles > 0)
      absl::StrAppend(&text, ", ", Counted(sums_.lost_cycles, "cycle"), " lost");
    if (sums_.damaged_stretches > 0) text += "; damaged, so some cycles are missing";
    return sums_.stopped ? text : text + "; no Stop";
  }

  std::string CallsLine() const {
    if (calls_.count == 0) return "No kernel call: no INSTR_EVENT_1 follows an INSTR_EVENT_0";
    std::string text = Counted(calls_.count, "kernel call");
    text += calls_.groups.size() > 1
                ? absl::StrCat(" in ", calls_.groups.size(), " groups of like length")
                : absl::StrFormat(": least %d, mean %.1f, most %d cycles", calls_.min,
                                  *Ratio(calls_.cycles, calls_.count), calls_.max);
    std::string_view lead = "; inside them ";
    for (const auto& [name, cycles] : {std::pair("vector", calls_.vector_cycles),
                                       std::pair("in traced stalls", calls_.stall_cycles)}) {
      const std::optional<double> share = Ratio(cycles, calls_.cycles);
      if (share)
        absl::StrAppendFormat(&text, "%s%.1f%% %s", std::exchange(lead, ", "), 100 * *share, name);
    }
    return text;
  }

  const Trace& trace_;
  const Unit& unit_;
  const UnitSummary& sums_;
  bool is_timed_;
  Calls calls_;
};

Section Bottlenecks(const Trace& trace, const Summary& summary) {
  Preformatted text;
  for (const Verdict& verdict : VerdictsOf(trace, summary))
    text.lines.push_back(absl::StrCat(verdict.core, ": ", verdict.words));
  return {text.lines.empty() ? "" : "What holds each core back", {text}};
}

}  // namespace

std::vector<Fact> FactsOf(const Trace& trace) {
  const TraceOptions& options = trace.options();
  const std::optional<Array> array = trace.array();
  const bool has_shift = trace.column_shift().has_value();
  return {
      {"device", "", array ? aie::NameOf(array->device) : Cell()},
      {"", "Device", array ? aie::NameOf(*array) : Cell()},
      {"clock_mhz", "Clock", trace.clock_mhz(),
       options.clock_mhz ? "MHz" : aie::internal::kAssumedClockUnit},
      {"clock_assumed", "", !options.clock_mhz},
      {"column_shift", "Column shift", trace.column_shift(),
       options.column_shift ? "" : "(inferred; --column-shift overrides it)"},
      {"column_shift_inferred", "", If(has_shift, !options.column_shift)},
      {"host_time_us", "", options.host_time_us},
      {"", "Design", options.design ? "" : "none, so positions have no names; --design gives one"}};
}

Section SectionOf(const Trace& trace, const Summary& summary, size_t unit) {
  return UnitRows(trace, summary, unit).ForPeople();
}

Section SilentUnits(const Trace& trace) {
  RowBuilder rows("silent_units");
  Preformatted text;
  for (const UnitSetup& unit : trace.silent_units()) {
    rows.Next()
        .Add("column", "", unit.unplaced ? unit.unplaced->column : unit.tile.column)
        .Add("row", "", unit.unplaced ? unit.unplaced->row : unit.tile.row)
        .Add("module", "", aie::NameOf(unit.module))
        .Add("slice", "", Cell::UnlessEmpty(unit.slice));
    text.lines.push_back(NameOf(unit) + ": configured, but sent nothing");
  }
  return {.parts = {rows.Take(), std::move(text)}};
}

Document DocumentOf(const Trace& trace, const Summary& summary) {
  Document document = {.facts = FactsOf(trace), .warnings = summary.warnings};
  RowBuilder events;
  for (size_t i = 0; i < summary.units.size(); ++i) {
    const UnitRows rows(trace, summary, i);
    rows.AddEvents(events, /*names_unit=*/true);
    document.parts.emplace_back(rows.ForPeople());
  }
  document.csv = trace.options().host_time_us ? HostTimeTable(trace, summary) : events.Take();
  document.parts.emplace_back(RowBuilder("units").TakeLazy(
      summary.units.size(),
      [&](RowBuilder& rows, size_t i) { UnitRows(trace, summary, i).AddUnit(rows); }));
  document.parts.emplace_back(SilentUnits(trace));
  document.parts.emplace_back(HostTimeTable(trace, summary));
  document.parts.emplace_back(HostTimeSection(trace, summary));
  document.parts.emplace_back(Bottlenecks(trace, summary));
  return document;
}

}  // namespace internal

std::string RenderReport(const Trace& trace, const Summary& summary, ReportFormat format) {
  return Render(internal::DocumentOf(trace, summary), format);
}

}  // namespace pmukit::aie::trace
