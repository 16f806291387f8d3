#include "pmukit/aie/results/report.h"

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "pmukit/aie/family.h"
#include "pmukit/aie/names.h"
#include "pmukit/aie/results/stalls.h"
#include "pmukit/common/document/writer.h"

namespace pmukit::aie::results {

namespace internal {
namespace {

using pmukit::internal::Cell;
using pmukit::internal::Column;
using pmukit::internal::Document;
using pmukit::internal::Fact;
using pmukit::internal::Table;
using Row = std::vector<Cell>;

// Each has a column in `channels` or `cores`.
constexpr Signal kChannelSignals[] = {Signal::kRunning,
                                      Signal::kStalled,
                                      Signal::kLock,
                                      Signal::kMemoryStarvation,
                                      Signal::kStreamBackpressure,
                                      Signal::kStreamStarvation,
                                      Signal::kMemoryBackpressure};
constexpr Signal kCoreSignals[] = {Signal::kTotal,        Signal::kGroupStall,
                                   Signal::kMemoryStall,  Signal::kStreamStall,
                                   Signal::kCascadeStall, Signal::kLockStall};

const char* WordFor(Direction direction) {
  return direction == Direction::kMm2s ? "read" : "write";
}
const char* DirectionOf(const Unit& unit) { return WordFor(unit.direction); }

Cell Duration(Rates rates, const Usage& usage) {
  return usage.elapsed() == 0 ? Cell()
                              : Cell(rates.Microseconds(static_cast<double>(usage.elapsed())));
}

Cell Bandwidth(Rates rates, std::optional<double> share) {
  return share ? Cell(rates.GigabytesPerSecond(*share)) : Cell();
}

void AddCycleColumns(Table& table, std::span<const Signal> signals) {
  for (const Signal signal : signals) {
    std::string heading(NameOf(signal));
    std::ranges::replace(heading, '_', ' ');
    heading.front() = absl::ascii_toupper(heading.front());
    table.columns.push_back({absl::StrCat(NameOf(signal), "_cycles"), heading + " cycles"});
  }
}

Table ChannelTable(std::string key, const std::vector<Column>& own) {
  Table table = {
      std::move(key),
      {{"column", "Column"}, {"row", "Row"}, {"direction", "Direction"}, {"channel", "Channel"}}};
  table.columns.insert(table.columns.end(), own.begin(), own.end());
  table.columns.insert(table.columns.end(), {{"duration_us", "Time (us)"},
                                             {"bytes", "Bytes"},
                                             {"average_gb_per_s", "Average GB/s"},
                                             {"efficiency", "Efficiency"}});
  AddCycleColumns(table, kChannelSignals);
  return table;
}

Row ChannelRow(const Unit& unit, const Usage& usage, Rates rates, const Row& own) {
  Row row = {unit.tile.column, unit.tile.row, DirectionOf(unit), unit.channel};
  row.insert(row.end(), own.begin(), own.end());
  const std::optional<uint64_t> running = usage.cycles(Signal::kRunning);
  row.insert(row.end(),
             {Duration(rates, usage), running ? Cell(*running * rates.stream_bytes) : Cell(),
              Bandwidth(rates, usage.share(Signal::kRunning)), usage.efficiency()});
  for (const Signal signal : kChannelSignals) row.emplace_back(usage.cycles(signal));
  return row;
}

Table CoreTable(std::string key, const std::vector<Column>& own) {
  Table table = {std::move(key), {{"column", "Column"}, {"row", "Row"}}};
  table.columns.insert(table.columns.end(), own.begin(), own.end());
  table.columns.insert(table.columns.end(),
                       {{"compute_cycles", "Compute cycles"}, {"stall_cycles", "Stall cycles"}});
  AddCycleColumns(table, kCoreSignals);
  constexpr Column::Style kPercent = Column::Style::kPercent;
  table.columns.insert(table.columns.end(), {{"busy_share", "Busy", kPercent},
                                             {"stalled_share", "Stalled", kPercent},
                                             {"stalled_share_min", ""},
                                             {"stalled_share_max", ""},
                                             {"", "Busy, at least", kPercent},
                                             {"", "Stalled, at least", kPercent},
                                             {"", "Stalled, at most", kPercent}});
  return table;
}

Cell If(bool is_shown, Cell cell) { return is_shown ? std::move(cell) : Cell(); }

Row CoreRow(const Unit& unit, const Usage& usage, const Row& own) {
  const std::optional<Bounds> stalls = CoreStalls(usage);
  const bool is_exact = stalls && stalls->is_exact();
  const bool has_cycles = HasExactStallCycles(usage);
  const Cell least = stalls ? stalls->least : Cell();
  const Cell most = stalls ? stalls->most : Cell();
  Row row = {unit.tile.column, unit.tile.row};
  row.insert(row.end(), own.begin(), own.end());
  row.insert(row.end(),
             {If(has_cycles, usage.compute_cycles()), If(has_cycles, usage.stall_cycles())});
  for (const Signal signal : kCoreSignals) row.emplace_back(usage.cycles(signal));
  row.insert(row.end(),
             {If(has_cycles, BusyShare(usage)), If(is_exact, least), least, most,
              If(!has_cycles, BusyShare(usage)), If(!is_exact, least), If(!is_exact, most)});
  return row;
}

std::span<const Signal> SignalsOf(const Unit& unit) {
  return unit.is_channel ? std::span<const Signal>(kChannelSignals) : kCoreSignals;
}

bool HasOwnRow(const Unit& unit, const Usage& usage) {
  return std::ranges::any_of(SignalsOf(unit),
                             [&](Signal signal) { return usage.cycles(signal).has_value(); });
}

// It has a value only for a stream, so that text otherwise leaves it out.
Column PortColumn() { return {"port", "Port"}; }
Cell PortOf(const Unit& unit) { return unit.is_stream ? Cell("stream") : Cell(); }

Table OtherTable(std::string key, const std::vector<Column>& own) {
  Table table = {std::move(key), {{"unit", "Where"}, {"signal", "Signal"}}};
  table.columns.insert(table.columns.end(), own.begin(), own.end());
  table.columns.insert(
      table.columns.end(),
      {{"cycles", "Cycles"}, {"share", "Share of the time", Column::Style::kPercent}});
  return table;
}

void AddOtherRows(const Unit& unit, const Usage& usage, const Row& own, Table& table) {
  for (const Signal signal : AllSignals()) {
    if (!usage.cycles(signal) || std::ranges::count(SignalsOf(unit), signal) > 0) continue;
    Row& row = table.rows.emplace_back(Row{NameOf(unit), NameOf(signal)});
    row.insert(row.end(), own.begin(), own.end());
    row.insert(row.end(), {usage.cycles(signal), usage.share(signal)});
  }
}

// The run and the start of the busiest interval. `track` may be null.
Row PeakCells(const Analysis& analysis, const Track* track) {
  if (track == nullptr || track->peak() == 0) return {{}, {}};
  const History::Moment moment = HistoryOf(analysis).MomentAt(track->highest().peak_start);
  return {moment.run, analysis.rates().Microseconds(static_cast<double>(moment.ticks))};
}

const Track* RunningTrackOf(const Analysis& analysis, const Unit& unit) {
  const auto& all = HistoryOf(analysis).tracks();
  const auto tracks = all.find(unit);
  return tracks != all.end() && tracks->second.contains(Signal::kRunning)
             ? &tracks->second.at(Signal::kRunning)
             : nullptr;
}

// Text has these among its closing facts.
Table TotalsTable(const Analysis& analysis) {
  Table table = {"totals",
                 {{"module", ""},
                  {"direction", ""},
                  {"channel_count", ""},
                  {"bytes", ""},
                  {"average_gb_per_s", ""},
                  {"peak_interval_gb_per_s", ""},
                  {"peak_run", ""},
                  {"peak_start_us", ""},
                  {"measured_channel_count", ""},
                  {"measured_bytes", ""},
                  {"measured_gb_per_s", ""},
                  {"measured_time_share", ""}}};
  const auto ticks = static_cast<double>(HistoryOf(analysis).ticks());
  for (const SideTotal& total : TotalsOf(analysis)) {
    const Row peak = PeakCells(analysis, total.sum);
    const auto measured = static_cast<double>(total.sum != nullptr ? total.sum->measured() : 0);
    table.rows.push_back({NameOf(total.side.first), WordFor(total.side.second), total.channels,
                          If(total.is_whole(), total.measured_bytes), total.average(), total.peak,
                          peak[0], peak[1], total.measured_channels, total.measured_bytes,
                          total.measured_average, ticks > 0 ? measured / ticks : Cell()});
  }
  return table;
}

Table MissingProbesTable(const Analysis& analysis) {
  Table table = {"missing_probes", {{"probe", ""}, {"columns", ""}, {"run_count", ""}}};
  for (const auto& [timestamp, missing] : MissingProbesOf(analysis).all()) {
    table.rows.push_back({missing.probe,
                          std::vector<int64_t>(missing.columns.begin(), missing.columns.end()),
                          missing.runs});
  }
  return table;
}

std::string WordsFor(const SideTotal& total) {
  const std::string average =
      total.measured_average ? absl::StrFormat("%.4g GB/s, ", *total.measured_average) : "";
  const std::string_view channels = total.channels == 1 ? " channel" : " channels";
  if (!total.is_whole()) {
    return absl::StrCat(
        "unknown: ", total.channels - total.measured_channels, " of ", total.channels, channels,
        " not measured",
        total.measured_channels == 0
            ? ""
            : absl::StrCat("; the others have ", average, total.measured_bytes, " bytes"));
  }
  // The peak is only of the times when all the channels were measured.
  const bool is_staggered = total.peak && total.average() > *total.peak * 1.001;
  return absl::StrCat(
      average, total.peak ? absl::StrFormat("%.4g at the peak, ", *total.peak) : "",
      total.measured_bytes, " bytes on ", total.channels, channels,
      is_staggered ? "; the peak leaves out the times when only some were measured" : "");
}

void AddMissing(const Analysis& analysis, std::vector<Fact>& facts) {
  std::set<int> columns;
  for (const Unit& unit : analysis.UnmeasuredUnits()) columns.insert(unit.tile.column);
  std::vector<std::string> clauses = MissingProbesOf(analysis).Describe();
  if (clauses.empty() && !columns.empty())
    clauses = {"some counters of " + NameColumns({columns.begin(), columns.end()})};
  if (!clauses.empty()) facts.push_back({"", "Not measured", absl::StrJoin(clauses, "; ")});
}

void AddBounds(const std::string& key, Bounds bounds, std::vector<Fact>& facts) {
  facts.insert(facts.end(),
               {{key + ".share_min", "", bounds.least}, {key + ".share_max", "", bounds.most}});
}

// What ends a verdict on `unit`, if others of its kind were left out of the comparison.
std::string ScopeOf(const Analysis& analysis, const Unit& unit) {
  const auto is_alike = [&](const Unit& other) { return other.is_channel == unit.is_channel; };
  if (std::ranges::none_of(analysis.UnmeasuredUnits(), is_alike)) return "";
  return absl::StrCat("; of the measured ", unit.is_channel ? "channels" : "cores", " only");
}

void AddCoreVerdict(const Analysis& analysis, const Unit& unit, std::vector<Fact>& facts) {
  const Usage& usage = analysis.totals().at(unit).usage;
  const Bounds bounds = *CoreStalls(usage);
  facts.insert(facts.end(),
               {{"most_stalled_core.column", "", unit.tile.column},
                {"most_stalled_core.row", "", unit.tile.row},
                {"most_stalled_core.share", "", bounds.exact()},
                {"most_stalled_core.summary", "Most stalled core",
                 absl::StrCat(NameOf(unit), ": ", WordsFor(bounds), ScopeOf(analysis, unit))}});
  AddBounds("most_stalled_core", bounds, facts);
}

// Text shows only the summary.
void AddVerdict(const std::string& key, const std::string& label, const Unit& unit,
                std::optional<double> share, std::string_view summary, std::vector<Fact>& facts) {
  facts.insert(facts.end(), {{key + ".column", "", unit.tile.column},
                             {key + ".row", "", unit.tile.row},
                             {key + ".direction", "", DirectionOf(unit)},
                             {key + ".channel", "", unit.channel},
                             {key + ".share", "", share},
                             {key + ".summary", label, absl::StrCat(NameOf(unit), ": ", summary)}});
}

}  // namespace

std::string LabelOf(History::Side side) {
  return absl::StrCat("Total ", WordFor(side.second),
                      side.first == Module::kInterface ? "" : " in memory tiles");
}

std::string PeakTimeOf(const Analysis& analysis, const Track& track) {
  const History::Moment moment = HistoryOf(analysis).MomentAt(track.highest().peak_start);
  return absl::StrFormat("in run %d at %.9g us", moment.run,
                         analysis.rates().Microseconds(static_cast<double>(moment.ticks)));
}

std::vector<SideTotal> TotalsOf(const Analysis& analysis) {
  const Rates rates = analysis.rates();
  std::vector<SideTotal> totals;
  for (const auto& [side, units] : HistoryOf(analysis).channels()) {
    SideTotal& total = totals.emplace_back(SideTotal{side, static_cast<int>(units.size())});
    for (const Unit& unit : units) {
      const auto found = analysis.totals().find(unit);
      if (found == analysis.totals().end() || !found->second.usage.cycles(Signal::kRunning))
        continue;
      const Usage& usage = found->second.usage;
      const std::optional<double> share = usage.share(Signal::kRunning);
      if (total.measured_channels++ == 0) total.measured_average = 0;
      total.measured_bytes += *usage.cycles(Signal::kRunning) * rates.stream_bytes;
      total.measured_average =
          share && total.measured_average
              ? std::optional(*total.measured_average + rates.GigabytesPerSecond(*share))
              : std::nullopt;
    }
    total.sum = HistoryOf(analysis).SumOf(side);
    if (total.sum != nullptr) total.peak = rates.GigabytesPerSecond(total.sum->peak());
  }
  return totals;
}

std::vector<Fact> FactsOf(const Analysis& analysis) {
  const Origin& origin = OriginOf(analysis);
  return {{"device", "", aie::NameOf(analysis.device())},
          {"", "Device", aie::NameOf(origin.choice().array)},
          {"device_source", "Device from", ct::internal::NameOf(origin.choice().source)},
          {"run_count", "Runs", analysis.runs()},
          {"clock_mhz", "Clock", origin.clock_mhz(),
           origin.clock_is_assumed() ? aie::internal::kAssumedClockUnit : "MHz"},
          {"clock_assumed", "", origin.clock_is_assumed()},
          {"stream_bytes", "Stream width", analysis.rates().stream_bytes, "bytes"}};
}

std::vector<Fact> VerdictsOf(const Analysis& analysis) {
  std::vector<Fact> facts = {
      {"busiest", "", {}}, {"most_stalled", "", {}}, {"most_stalled_core", "", {}}};
  AddMissing(analysis, facts);
  for (const SideTotal& total : TotalsOf(analysis))
    facts.push_back({"", LabelOf(total.side), WordsFor(total)});
  if (const Unit* const unit = analysis.MostStalledCore()) AddCoreVerdict(analysis, *unit, facts);
  if (const Unit* const unit = analysis.BusiestChannel()) {
    const double share = analysis.totals().at(*unit).usage.share(Signal::kRunning).value_or(0);
    AddVerdict("busiest", "Busiest", *unit, share,
               absl::StrFormat("%.4g GB/s, %.1f%% of its port's limit%s",
                               analysis.rates().GigabytesPerSecond(share), 100 * share,
                               ScopeOf(analysis, *unit)),
               facts);
  }
  if (const Unit* const unit = analysis.MostStalledChannel()) {
    const Bounds bounds = *ChannelStalls(analysis.totals().at(*unit).usage);
    AddVerdict("most_stalled", "Most stalled", *unit, bounds.exact(),
               WordsFor(bounds) + ScopeOf(analysis, *unit), facts);
    AddBounds("most_stalled", bounds, facts);
  }
  return facts;
}

Document DocumentOf(const Analysis& analysis) {
  const Rates rates = analysis.rates();
  Table channels = ChannelTable("channels", {});
  channels.columns.insert(channels.columns.end(),
                          {{"peak_interval_gb_per_s", "Peak GB/s, busiest interval"},
                           {"peak_running_gb_per_s", "Peak GB/s, while running"},
                           PortColumn(),
                           {"peak_run", "Peak in run"},
                           {"peak_start_us", "Peak at (us)"}});
  Table cores = CoreTable("cores", {});
  Table others = OtherTable("other_counters", {});
  // What was never measured has a row without figures.
  std::map<Unit, Total> units = analysis.totals();
  for (const Unit& unit : analysis.UnmeasuredUnits()) units.try_emplace(unit);
  for (const auto& [unit, total] : units) {
    const Usage& usage = total.usage;
    const bool has_row = HasOwnRow(unit, usage) || !analysis.totals().contains(unit);
    if (has_row && unit.is_channel) {
      const Row peak = PeakCells(analysis, RunningTrackOf(analysis, unit));
      Row& row = channels.rows.emplace_back(ChannelRow(unit, usage, rates, {}));
      row.insert(row.end(), {Bandwidth(rates, total.busiest_share),
                             usage.cycles(Signal::kRunning) > 0U ? Bandwidth(rates, 1) : Cell(),
                             PortOf(unit), peak[0], peak[1]});
    } else if (has_row) {
      cores.rows.push_back(CoreRow(unit, usage, {}));
    }
    AddOtherRows(unit, usage, {}, others);
  }

  const std::vector<Column> when = {{"run", "Run"}, {"start_us", "Start (us)"}};
  Table intervals = ChannelTable("intervals", when);
  intervals.columns.push_back(PortColumn());
  Table core_intervals = CoreTable("core_intervals", when);
  Table other_intervals = OtherTable("other_intervals", when);
  for (const auto& [unit, run, start, usage] : analysis.intervals()) {
    const Row own = {run + 1, rates.Microseconds(static_cast<double>(start))};
    if (HasOwnRow(unit, usage) && unit.is_channel) {
      intervals.rows.emplace_back(ChannelRow(unit, usage, rates, own)).push_back(PortOf(unit));
    } else if (HasOwnRow(unit, usage)) {
      core_intervals.rows.push_back(CoreRow(unit, usage, own));
    }
    AddOtherRows(unit, usage, own, other_intervals);
  }
  Table totals = TotalsTable(analysis);

  Document document = {.facts = FactsOf(analysis), .warnings = analysis.warnings()};
  for (Table* const table :
       {&intervals, &core_intervals, &channels, &cores, &others, &other_intervals, &totals}) {
    auto& csv = std::get<std::string>(document.csv);
    if (csv.empty() && !table->rows.empty()) csv = table->key;
    document.parts.emplace_back(std::move(*table));
  }
  document.parts.emplace_back(MissingProbesTable(analysis));
  document.parts.emplace_back(VerdictsOf(analysis));
  return document;
}

}  // namespace internal

std::string RenderReport(const Analysis& analysis, ReportFormat format) {
  return Render(internal::DocumentOf(analysis), format);
}

std::string RenderComparison(const Analysis& before, const Analysis& after, ReportFormat format) {
  return Render(internal::ComparisonOf(before, after), format);
}

}  // namespace pmukit::aie::results
