#include "pmukit/aie/results/tables.h"

#include <algorithm>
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

namespace pmukit::aie::results::internal {
namespace {

using pmukit::internal::Cell;
using pmukit::internal::Column;
using pmukit::internal::Fact;
using pmukit::internal::Report;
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

const char* DirectionOf(const Unit& unit) {
  return unit.direction == Direction::kMm2s ? "read" : "write";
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
  row.insert(row.end(), {rates.Microseconds(static_cast<double>(usage.elapsed())),
                         running ? Cell(*running * rates.stream_bytes) : Cell(),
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
  return table;
}

Row CoreRow(const Unit& unit, const Usage& usage, const Row& own) {
  Row row = {unit.tile.column, unit.tile.row};
  row.insert(row.end(), own.begin(), own.end());
  row.insert(row.end(), {usage.compute_cycles(), usage.stall_cycles()});
  for (const Signal signal : kCoreSignals) row.emplace_back(usage.cycles(signal));
  return row;
}

std::span<const Signal> SignalsOf(const Unit& unit) {
  return unit.is_channel ? std::span<const Signal>(kChannelSignals) : kCoreSignals;
}

bool HasOwnRow(const Unit& unit, const Usage& usage) {
  return std::ranges::any_of(SignalsOf(unit),
                             [&](Signal signal) { return usage.cycles(signal).has_value(); });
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

std::vector<Fact> Verdicts(const Analysis& analysis) {
  std::vector<Fact> facts = {{"busiest", "", {}}, {"most_stalled", "", {}}};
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

}  // namespace

Report TablesOf(const Analysis& analysis) {
  const Rates rates = analysis.rates();
  Table channels = ChannelTable("channels", {});
  channels.columns.insert(channels.columns.end(),
                          {{"peak_interval_gb_per_s", "Peak GB/s, busiest interval"},
                           {"peak_running_gb_per_s", "Peak GB/s, while running"}});
  Table cores = CoreTable("cores", {});
  Table others = {"other_counters",
                  {{"unit", "Where"},
                   {"signal", "Signal"},
                   {"cycles", "Cycles"},
                   {"share", "Share of the time", Column::Style::kPercent}}};
  for (const auto& [unit, total] : analysis.totals()) {
    const Usage& usage = total.usage;
    if (HasOwnRow(unit, usage) && unit.is_channel) {
      Row& row = channels.rows.emplace_back(ChannelRow(unit, usage, rates, {}));
      row.insert(row.end(), {Bandwidth(rates, total.busiest_share),
                             usage.cycles(Signal::kRunning) > 0U ? Bandwidth(rates, 1) : Cell()});
    } else if (HasOwnRow(unit, usage)) {
      cores.rows.push_back(CoreRow(unit, usage, {}));
    }
    for (const Signal signal : AllSignals()) {
      if (!usage.cycles(signal) || std::ranges::count(SignalsOf(unit), signal) > 0) continue;
      others.rows.push_back(
          {NameOf(unit), NameOf(signal), usage.cycles(signal), usage.share(signal)});
    }
  }

  const std::vector<Column> when = {{"run", "Run"}, {"start_us", "Start (us)"}};
  Table intervals = ChannelTable("intervals", when);
  Table core_intervals = CoreTable("core_intervals", when);
  for (const auto& [unit, run, start, usage] : analysis.intervals()) {
    if (!HasOwnRow(unit, usage)) continue;
    const Row own = {run + 1, rates.Microseconds(static_cast<double>(start))};
    (unit.is_channel ? intervals : core_intervals)
        .rows.push_back(unit.is_channel ? ChannelRow(unit, usage, rates, own)
                                        : CoreRow(unit, usage, own));
  }

  Report report = {.facts = {{"device", "Device", NameOf(analysis.device())},
                             {"run_count", "Runs", analysis.runs()},
                             {"clock_mhz", "Clock", rates.clock_mhz, "MHz"},
                             {"stream_bytes", "Stream width", rates.stream_bytes, "bytes"}},
                   .closing_facts = Verdicts(analysis)};
  for (Table* const table : {&intervals, &core_intervals, &channels, &cores, &others}) {
    if (!report.csv_table && !table->rows.empty()) report.csv_table = report.tables.size();
    report.tables.push_back(std::move(*table));
  }
  return report;
}

}  // namespace pmukit::aie::results::internal
