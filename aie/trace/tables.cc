#include "pmukit/aie/trace/tables.h"

#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "pmukit/aie/family.h"
#include "pmukit/aie/names.h"
#include "pmukit/aie/trace/arrays.h"
#include "pmukit/aie/trace/bottleneck.h"
#include "pmukit/aie/trace/wording.h"
#include "pmukit/common/table/render.h"
#include "pmukit/common/table/row_builder.h"
#include "pmukit/common/text/numbers.h"

namespace pmukit::aie::trace::internal {
namespace {

using pmukit::internal::Cell;
using pmukit::internal::Fact;
using pmukit::internal::Report;
using pmukit::internal::RowBuilder;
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

// The rows of one unit. `begin` starts each, in a table that may hold other units too.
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
        .Add("bottleneck", "", BottleneckOf(unit_, sums_));
  }

  void AddEvents(RowBuilder& row, const auto& begin) const {
    // Nothing is known of the cycles that an overrun hid.
    const uint64_t seen = sums_.cycles - sums_.lost_cycles;
    for (int position = 0; position < kPositions; ++position) {
      const TracedEvent* const event = unit_.EventAt(position);
      const EventTotal& total = sums_.events[position];
      if (event == nullptr && total.cycles == 0) continue;
      const std::optional<uint64_t> bytes = BytesAt(position);
      const std::optional<double> bytes_per_cycle = Ratio(bytes, seen);
      begin(row.Next());
      row.Add("position", "Position", position)
          .Add("name", "Event", event != nullptr ? event->name : Cell())
          .Add("hardware_name", "", event != nullptr ? event->hardware_name : Cell())
          .Add("cycles", "Cycles", total.cycles)
          .Add("share", "Share", Ratio(total.cycles, seen), Style::kPercent)
          .Add("spans", "Spans", If(is_timed_, total.spans))
          .Add("bytes", "Bytes", bytes)
          .Add("gb_per_s", "GB/s",
               bytes_per_cycle ? *bytes_per_cycle * trace_.clock_mhz() / 1000 : Cell());
    }
  }

  void AddAddresses(RowBuilder& row, size_t most, const auto& begin) const {
    for (size_t i = 0; i < std::min(most, sums_.addresses.size()); ++i) {
      const AddressTotal& total = sums_.addresses[i];
      begin(row.Next());
      row.Add("address", "Address", pmukit::internal::Hex(total.address, 16))
          .Add("position", "", total.position)
          .Add("", "Event", unit_.LabelOf(total.position))
          .Add("cycles", "Cycles", total.cycles);
    }
  }

  std::string Text() const {
    const auto plain = [](RowBuilder& /*row*/) {};
    RowBuilder events("");
    RowBuilder addresses("");
    AddEvents(events, plain);
    AddAddresses(addresses, kAddressesInText, plain);
    std::string text =
        absl::StrCat(Heading(), "\n", RenderText(Report{{}, {events.Take(), addresses.Take()}}));
    if (sums_.addresses.size() > kAddressesInText) {
      absl::StrAppend(&text, "JSON has ", sums_.addresses.size() - kAddressesInText,
                      " more addresses\n");
    }
    return sums_.calls ? absl::StrCat(text, CallsLine(), "\n") : text;
  }

 private:
  double Microseconds() const { return static_cast<double>(sums_.cycles) / trace_.clock_mhz(); }

  // A port moves one word in each cycle that it runs.
  std::optional<uint64_t> BytesAt(int position) const {
    const TracedEvent* const event = unit_.EventAt(position);
    if (event == nullptr || event->signal != Signal::kRunning) return std::nullopt;
    return sums_.events[position].cycles * aie::internal::FactsOf(*trace_.device()).stream_bytes;
  }

  std::string Heading() const {
    std::string text = NameOf(unit_) + ": ";
    text += is_timed_
                ? absl::StrFormat("%s, %.3f us", Counted(sums_.cycles, "cycle"), Microseconds())
                : "event-PC mode, which has addresses but no time";
    if (sums_.restarts > 0) absl::StrAppend(&text, "; ", Counted(sums_.restarts, "restart"));
    if (sums_.lost_cycles > 0)
      absl::StrAppend(&text, ", ", Counted(sums_.lost_cycles, "cycle"), " lost");
    if (sums_.damaged_stretches > 0) text += "; damaged, so some cycles are missing";
    return sums_.stopped ? text : text + "; no Stop";
  }

  std::string CallsLine() const {
    if (calls_.count == 0) return "No kernel call: no INSTR_EVENT_1 follows an INSTR_EVENT_0";
    std::string text = absl::StrFormat("%s: least %d, mean %.1f, most %d cycles",
                                       Counted(calls_.count, "kernel call"), calls_.min,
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

std::vector<Fact> FactsOf(const Trace& trace) {
  const TraceOptions& options = trace.options();
  const std::optional<Device> device = trace.device();
  const bool has_shift = trace.column_shift().has_value();
  return {
      {"device", "", device ? aie::NameOf(*device) : Cell()},
      {"", "Device",
       options.design ? ProductOf(options.design->array)
       : device       ? aie::NameOf(*device)
                      : Cell()},
      {"clock_mhz", "Clock", trace.clock_mhz(),
       options.clock_mhz ? "MHz" : "MHz, assumed; --clock-mhz gives the real one"},
      {"clock_assumed", "", !options.clock_mhz},
      {"column_shift", "Column shift", trace.column_shift(),
       options.column_shift ? "" : "(inferred; --column-shift overrides it)"},
      {"column_shift_inferred", "", If(has_shift, !options.column_shift)},
      {"", "Design", options.design ? "" : "none, so positions have no names; --design gives one"}};
}

// One line for each core. Of a tile's two units, one that times stalls knows best.
std::string Bottlenecks(const Trace& trace, const Summary& summary) {
  std::map<Tile, std::pair<bool, std::string>> causes;
  for (size_t i = 0; i < summary.units.size(); ++i) {
    const Unit& unit = trace.units()[i];
    const std::optional<std::string> cause = BottleneckOf(unit, summary.units[i]);
    if (cause && !causes[unit.tile].first) {
      causes[unit.tile] = {summary.units[i].stall_cycles && unit.mode == Mode::kEventTime, *cause};
    }
  }
  std::string text = causes.empty() ? "" : "\nWhat holds each core back\n";
  for (const auto& [tile, cause] : causes)
    absl::StrAppend(&text, aie::NameOf(tile), ": ", cause.second, "\n");
  return text;
}

Report TextOf(const Trace& trace, const Summary& summary) {
  std::string text = RenderText(Report{FactsOf(trace)});
  for (size_t i = 0; i < summary.units.size(); ++i)
    absl::StrAppend(&text, "\n", UnitRows(trace, summary, i).Text());
  if (!trace.silent_units().empty()) text += '\n';
  for (const UnitSetup& unit : trace.silent_units()) {
    absl::StrAppend(&text, UnitName(unit.tile, unit.module), ": configured, but sent nothing\n");
  }
  text += Bottlenecks(trace, summary);
  text.pop_back();
  return {.text = absl::StrSplit(text, '\n')};
}

Report CsvOf(const Trace& trace, const Summary& summary) {
  RowBuilder events("events");
  for (size_t i = 0; i < summary.units.size(); ++i) {
    const Unit& unit = trace.units()[i];
    UnitRows(trace, summary, i).AddEvents(events, [&](RowBuilder& row) {
      AddPlace(row, unit.tile, unit.module);
      row.Add("unit_cycles", "", If(unit.mode == Mode::kEventTime, summary.units[i].cycles));
    });
  }
  return {.tables = {events.Take()}, .csv_table = 0};
}

Report JsonOf(const Trace& trace, const Summary& summary) {
  RowBuilder units("units");
  RowBuilder events("events");
  RowBuilder addresses("addresses");
  RowBuilder silent("silent_units");
  for (size_t i = 0; i < summary.units.size(); ++i) {
    const auto begin = [i](RowBuilder& row) { row.Add("unit", "", i + 1); };
    const UnitRows rows(trace, summary, i);
    rows.AddUnit(units);
    rows.AddEvents(events, begin);
    rows.AddAddresses(addresses, SIZE_MAX, begin);
  }
  for (const UnitSetup& unit : trace.silent_units())
    AddPlace(silent.Next(), unit.tile, unit.module);
  Report report = {FactsOf(trace)};
  for (RowBuilder* const rows : {&units, &events, &addresses, &silent}) {
    Table& table = report.tables.emplace_back(rows->Take());
    table.inside_previous = rows == &events || rows == &addresses;
  }
  return report;
}

}  // namespace

Report TablesOf(const Trace& trace, const Summary& summary, ReportFormat format) {
  if (format == ReportFormat::kJson) return JsonOf(trace, summary);
  return format == ReportFormat::kCsv ? CsvOf(trace, summary) : TextOf(trace, summary);
}

}  // namespace pmukit::aie::trace::internal
