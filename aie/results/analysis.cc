#include "pmukit/aie/results/analysis.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "pmukit/aie/ct/check.h"
#include "pmukit/aie/names.h"
#include "pmukit/aie/results/result_file.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/common/io/text_file.h"

namespace pmukit::aie::results {
namespace {

constexpr size_t kMostIntervals = 100'000;

Unit UnitOf(const Counter& counter) {
  const Metric& metric = counter.metric;
  if (!IsOfChannel(metric.signal)) return {counter.tile, false, Module::kCore};
  // A core tile's ports are counted in its core, and its DMA events in its memory module.
  return {counter.tile, true, std::min(metric.module, Module::kCore), metric.direction,
          metric.channel};
}

Array ArrayOf(const AnalysisOptions& options, const ct::Script* script) {
  return options.array.value_or(script != nullptr ? script->array.value_or(Array()) : Array());
}

template <typename Figure>
const Unit* Highest(const std::map<Unit, Total>& totals, Figure figure) {
  const auto figure_of = [&](const auto& entry) { return figure(entry.second.usage).value_or(0); };
  // The interface is what reaches DDR, so its channels come first.
  const auto of = [&](const auto& entry) {
    return std::pair(entry.first.module == Module::kInterface && figure_of(entry) > 0,
                     figure_of(entry));
  };
  const auto highest = std::ranges::max_element(totals, {}, of);
  return highest == totals.end() || figure_of(*highest) == 0 ? nullptr : &highest->first;
}

}  // namespace

Analysis::Analysis(const AnalysisOptions& options, const ct::Script* script)
    : options_(options), array_(ArrayOf(options, script)) {
  if (script == nullptr) return;
  layout_ = internal::LayoutOf(*script, array_);
  const std::vector<Finding> findings = ct::Check(*script, array_);
  const auto error = std::ranges::find(findings, Finding::Severity::kError, &Finding::severity);
  if (error == findings.end()) return;
  warnings_.push_back(absl::StrCat(
      script->name, ":", error->line,
      ": the script does not measure what its metadata says, so the figures are mislabelled: ",
      error->message));
}

absl::Status Analysis::Add(Input result) {
  PMUKIT_ASSIGN_OR_RETURN(const auto file,
                          pmukit::internal::TextFile::From(std::move(result), size_t{1} << 31));
  FileTally tally;
  PMUKIT_RETURN_IF_ERROR(internal::ReadResult(
      file, layout_ ? &*layout_ : nullptr, [&](internal::Run& run) { return AddRun(run, tally); },
      warnings_));
  const auto warn_if = [&](bool happened, const auto&... parts) {
    if (happened) warnings_.push_back(absl::StrCat(file.name(), ": ", parts...));
  };
  warn_if(tally.intervals == 0, "no counter was read twice, so it adds nothing");
  warn_if(tally.unfired > 0, tally.unfired, " of its probes never fired");
  warn_if(tally.too_fast > 0, "a counter moved faster than the clock in ", tally.too_fast,
          " of its steps; it was reset, or probes were over 2^32 cycles apart, and those figures "
          "are wrong");
  warn_if(tally.lost_counters,
          "its reads are all named _, so JSON lost every counter but each probe's last; use the "
          "Python result, or a script with numbered names");
  return absl::OkStatus();
}

absl::Status Analysis::AddRun(internal::Run& run, FileTally& tally) {
  uint64_t length = 0;
  run.Finish();
  for (const auto& [name, series] : run.series()) {
    AddSeries(series, tally);
    length = std::max<uint64_t>(length, series.samples.back().first);
  }
  tally.unfired += run.unfired();
  run_start_ += length;
  ++runs_;
  if (intervals_.size() <= kMostIntervals) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrCat("more than ", kMostIntervals, " intervals cannot be listed; give fewer runs"));
}

void Analysis::AddSeries(const internal::Series& series, FileTally& tally) {
  tally.lost_counters |= series.first_slot > 0;
  tally.intervals += series.samples.size() - 1;
  std::map<Unit, size_t> first_intervals;
  for (size_t slot = series.first_slot; slot < series.slots->size() && series.samples.size() > 1;
       ++slot) {
    const std::optional<Counter>& counter = (*series.slots)[slot].counter;
    if (!counter) continue;
    const Unit unit = UnitOf(*counter);
    const Signal signal = counter->metric.signal;
    Total& total = totals_[unit];
    size_t interval = first_intervals.try_emplace(unit, intervals_.size()).first->second;
    for (size_t i = 1; i < series.samples.size(); ++i, ++interval) {
      const auto [start, before] = series.samples[i - 1];
      const auto [end, after] = series.samples[i];
      const size_t offset = slot - series.first_slot;
      const uint32_t cycles = series.values[after + offset] - series.values[before + offset];
      const auto elapsed = static_cast<uint64_t>(end - start);
      total.usage.Add(signal, cycles, elapsed);
      // A counter is read a little after its timestamp, so a busy one can seem slightly too fast.
      tally.too_fast += cycles > (2 * elapsed) + 1000 ? 1 : 0;
      if (signal == Signal::kRunning && elapsed > 0) {
        total.busiest_share =
            std::max(total.busiest_share.value_or(0), cycles / static_cast<double>(elapsed));
        if (unit.module == Module::kInterface) {
          timeline_.Add({unit.direction, unit.tile.column}, run_start_ + start, run_start_ + end,
                        cycles);
        }
      }
      if (!options_.keep_intervals || interval > kMostIntervals) continue;
      if (interval == intervals_.size()) {
        intervals_.push_back({unit, runs_, static_cast<uint64_t>(start), {}});
      }
      intervals_[interval].usage.Add(signal, cycles, elapsed);
    }
  }
}

const Unit* Analysis::BusiestChannel() const {
  return Highest(totals_, [](const Usage& usage) { return usage.share(Signal::kRunning); });
}

const Unit* Analysis::MostStalledChannel() const { return Highest(totals_, StalledShare); }

std::optional<double> StalledShare(const Usage& usage) {
  if (usage.share(Signal::kStalled)) return usage.share(Signal::kStalled);
  return std::max({usage.share(Signal::kLock), usage.share(Signal::kStreamStarvation),
                   usage.share(Signal::kStreamBackpressure),
                   usage.share(Signal::kMemoryBackpressure),
                   usage.share(Signal::kMemoryStarvation)});
}

std::string NameOf(const Unit& unit) {
  std::string tile =
      unit.tile.row == 0 ? absl::StrCat("column ", unit.tile.column) : aie::NameOf(unit.tile);
  if (!unit.is_channel) return tile;
  return absl::StrCat(tile, unit.direction == Direction::kMm2s ? " read" : " write", " channel ",
                      unit.channel);
}

}  // namespace pmukit::aie::results
