#include "pmukit/aie/results/report.h"

#include <algorithm>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "pmukit/aie/family.h"
#include "pmukit/aie/names.h"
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
  table.columns.insert(table.columns.end(),
                       {{"busy_share", "Busy", Column::Style::kPercent},
                        {"stalled_share", "Stalled", Column::Style::kPercent}});
  return table;
}

Row CoreRow(const Unit& unit, const Usage& usage, const Row& own) {
  Row row = {unit.tile.column, unit.tile.row};
  row.insert(row.end(), own.begin(), own.end());
  row.insert(row.end(), {usage.compute_cycles(), usage.stall_cycles()});
  for (const Signal signal : kCoreSignals) row.emplace_back(usage.cycles(signal));
  row.insert(row.end(), {BusyShare(usage), CoreStalledShare(usage)});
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

// Text has these among its closing facts.
Table TotalsTable(const Analysis& analysis) {
  Table table = {"totals",
                 {{"module", ""},
                  {"direction", ""},
                  {"channel_count", ""},
                  {"bytes", ""},
                  {"average_gb_per_s", ""},
                  {"peak_interval_gb_per_s", ""}}};
  for (const SideTotal& total : TotalsOf(analysis)) {
    table.rows.push_back({NameOf(total.side.first), WordFor(total.side.second), total.channels,
                          total.bytes, total.average, total.peak});
  }
  return table;
}

void AddTotals(const Analysis& analysis, std::vector<Fact>& facts) {
  for (const SideTotal& total : TotalsOf(analysis)) {
    // The peak is only of the times when all the channels were measured.
    const bool is_staggered = total.peak && total.average > *total.peak * 1.001;
    facts.push_back(
        {"", LabelOf(total.side),
         absl::StrCat(
             total.average ? absl::StrFormat("%.4g GB/s, ", *total.average) : "",
             total.peak ? absl::StrFormat("%.4g at the peak, ", *total.peak) : "", total.bytes,
             " bytes on ", total.channels, total.channels == 1 ? " channel" : " channels",
             is_staggered ? "; the peak leaves out the times when only some were measured" : "")});
  }
}

void AddCoreVerdict(const Analysis& analysis, std::vector<Fact>& facts) {
  const auto share_of = [](const auto& entry) {
    return CoreStalledShare(entry.second.usage).value_or(0);
  };
  const auto worst = std::ranges::max_element(analysis.totals(), {}, share_of);
  if (worst == analysis.totals().end() || share_of(*worst) == 0) return;
  const Unit& unit = worst->first;
  facts.insert(facts.end(),
               {{"most_stalled_core.column", "", unit.tile.column},
                {"most_stalled_core.row", "", unit.tile.row},
                {"most_stalled_core.share", "", share_of(*worst)},
                {"most_stalled_core.summary", "Most stalled core",
                 absl::StrFormat("%s: %.1f%% of the time", NameOf(unit), 100 * share_of(*worst))}});
}

// Text shows only the summary.
void AddVerdict(const std::string& key, const std::string& label, const Unit& unit, double share,
                std::string_view summary, std::vector<Fact>& facts) {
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

std::optional<double> CoreStalledShare(const Usage& usage) {
  const std::optional<uint64_t> stalls = usage.stall_cycles();
  if (!stalls || !(usage.share(Signal::kGroupStall) || usage.share(Signal::kLockStall)))
    return std::nullopt;
  // Kinds of stall can overlap.
  return std::min(1.0, static_cast<double>(*stalls) / static_cast<double>(usage.elapsed()));
}

std::vector<SideTotal> TotalsOf(const Analysis& analysis) {
  const Rates rates = analysis.rates();
  std::map<History::Side, SideTotal> sides;
  for (const auto& [unit, total] : analysis.totals()) {
    const std::optional<uint64_t> running = total.usage.cycles(Signal::kRunning);
    if (!running || !History::IsAddedUp(unit)) continue;
    SideTotal& side = sides[{unit.module, unit.direction}];
    const std::optional<double> share = total.usage.share(Signal::kRunning);
    if (side.channels++ == 0) side.average = 0;
    side.bytes += *running * rates.stream_bytes;
    side.average = share && side.average
                       ? std::optional(*side.average + rates.GigabytesPerSecond(*share))
                       : std::nullopt;
  }
  std::vector<SideTotal> totals;
  for (auto& [side, total] : sides) {
    total.side = side;
    if (const Track* const sum = HistoryOf(analysis).SumOf(side))
      total.peak = rates.GigabytesPerSecond(sum->peak());
    totals.push_back(total);
  }
  return totals;
}

std::vector<Fact> VerdictsOf(const Analysis& analysis) {
  std::vector<Fact> facts = {
      {"busiest", "", {}}, {"most_stalled", "", {}}, {"most_stalled_core", "", {}}};
  AddTotals(analysis, facts);
  AddCoreVerdict(analysis, facts);
  if (const Unit* const unit = analysis.BusiestChannel()) {
    const double share = analysis.totals().at(*unit).usage.share(Signal::kRunning).value_or(0);
    AddVerdict("busiest", "Busiest", *unit, share,
               absl::StrFormat("%.4g GB/s, %.1f%% of its port's limit",
                               analysis.rates().GigabytesPerSecond(share), 100 * share),
               facts);
  }
  if (const Unit* const unit = analysis.MostStalledChannel()) {
    const double share = StalledShare(analysis.totals().at(*unit).usage).value_or(0);
    AddVerdict("most_stalled", "Most stalled", *unit, share,
               absl::StrFormat("%.1f%% of the time", 100 * share), facts);
  }
  return facts;
}

Document DocumentOf(const Analysis& analysis) {
  const Rates rates = analysis.rates();
  Table channels = ChannelTable("channels", {});
  channels.columns.insert(channels.columns.end(),
                          {{"peak_interval_gb_per_s", "Peak GB/s, busiest interval"},
                           {"peak_running_gb_per_s", "Peak GB/s, while running"},
                           PortColumn()});
  Table cores = CoreTable("cores", {});
  Table others = OtherTable("other_counters", {});
  for (const auto& [unit, total] : analysis.totals()) {
    const Usage& usage = total.usage;
    if (HasOwnRow(unit, usage) && unit.is_channel) {
      Row& row = channels.rows.emplace_back(ChannelRow(unit, usage, rates, {}));
      row.insert(row.end(), {Bandwidth(rates, total.busiest_share),
                             usage.cycles(Signal::kRunning) > 0U ? Bandwidth(rates, 1) : Cell(),
                             PortOf(unit)});
    } else if (HasOwnRow(unit, usage)) {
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

  Document document = {.facts = {{"device", "Device", aie::NameOf(analysis.device())},
                                 {"device_source", "Device from",
                                  ct::internal::NameOf(OriginOf(analysis).choice().source)},
                                 {"run_count", "Runs", analysis.runs()},
                                 {"clock_mhz", "Clock", rates.clock_mhz, "MHz"},
                                 {"stream_bytes", "Stream width", rates.stream_bytes, "bytes"}},
                       .warnings = analysis.warnings()};
  for (Table* const table :
       {&intervals, &core_intervals, &channels, &cores, &others, &other_intervals, &totals}) {
    auto& csv = std::get<std::string>(document.csv);
    if (csv.empty() && !table->rows.empty()) csv = table->key;
    document.parts.emplace_back(std::move(*table));
  }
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
