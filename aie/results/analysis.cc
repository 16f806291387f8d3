#include "pmukit/aie/results/analysis.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "pmukit/aie/ct/check.h"
#include "pmukit/aie/names.h"
#include "pmukit/aie/results/profile_run.h"
#include "pmukit/aie/results/result_file.h"
#include "pmukit/aie/results/stalls.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/common/io/text_file.h"

namespace pmukit::aie::results {
namespace {

constexpr size_t kMostIntervals = 100'000;

Unit UnitOf(const Counter& counter, bool is_stream) {
  const Metric& metric = counter.metric;
  if (!IsOfChannel(metric.signal)) return {counter.tile, false, Module::kCore};
  // A core tile's ports are counted in its core, and its DMA events in its memory module.
  return {counter.tile,     true,           std::min(metric.module, Module::kCore),
          metric.direction, metric.channel, is_stream};
}

// A counter that is reset seems to wrap, and so to count faster than the clock. One that is busy
// can seem a little too fast, since it is read after its timestamp.
bool IsTooFast(uint32_t cycles, uint64_t elapsed) {
  return cycles > elapsed + (elapsed / 16) + 1000;
}

// For each unit, the samples that end a step in which any of its counters was too fast. All its
// counters lose that step, so that their figures are of the same time.
std::map<Unit, std::set<size_t>> FindResets(const internal::Series& series) {
  std::map<Unit, std::set<size_t>> resets;
  for (size_t i = 1; i < series.samples.size(); ++i) {
    const auto [start, before] = series.samples[i - 1];
    const auto [end, after] = series.samples[i];
    for (size_t offset = 0; series.first_slot + offset < series.slots->size(); ++offset) {
      if (!IsTooFast(series.values[after + offset] - series.values[before + offset], end - start))
        continue;
      const internal::Slot& slot = (*series.slots)[series.first_slot + offset];
      if (slot.counter) resets[UnitOf(*slot.counter, slot.is_stream)].insert(i);
    }
  }
  return resets;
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
    : keeps_intervals_(options.keep_intervals),
      origin_({options.array, options.first_core_row, options.clock_mhz}, script) {
  if (script == nullptr) return;
  const ct::internal::DeviceChoice& choice = origin_.choice();
  if (!choice.doubt.empty() && origin_.device_is_given()) warnings_.push_back(choice.doubt);
  layout_ = internal::LayoutOf(*script, choice.array);
  const std::vector<Finding> findings = ct::Check(*script, choice.array);
  const auto error = std::ranges::find(findings, Finding::Severity::kError, &Finding::severity);
  if (error == findings.end()) return;
  warnings_.push_back(absl::StrCat(
      script->name, ":", error->line,
      ": the script does not measure what its metadata says, so the figures are mislabelled: ",
      error->message));
}

absl::Status Analysis::Add(Input result) {
  if (!origin_.choice().doubt.empty() && !origin_.device_is_given()) {
    return absl::InvalidArgumentError(origin_.choice().doubt + "; give --device");
  }
  PMUKIT_ASSIGN_OR_RETURN(const auto file,
                          pmukit::internal::TextFile::From(std::move(result), size_t{1} << 31));
  FileTally tally;
  const size_t units_before = expected_.size();
  PMUKIT_RETURN_IF_ERROR(internal::IsProfileFile(file.text()) ? AddProfile(file, tally)
                                                              : AddProbes(file, tally));
  PMUKIT_RETURN_IF_ERROR(origin_.Settle(warnings_));
  const auto warn_if = [&](bool happened, const auto&... parts) {
    if (happened) warnings_.push_back(absl::StrCat(file.name(), ": ", parts...));
  };
  warn_if(tally.intervals == 0, "no counter was read twice, so it adds nothing");
  warn_if(tally.unfired > 0, tally.unfired, " of its probes never fired");
  for (const std::string& clause : tally.missing.Describe()) warn_if(true, clause);
  missing_.Add(tally.missing);
  warn_if(tally.too_fast > 0, "a counter moved faster than the clock in ", tally.too_fast,
          " of its steps; it was reset, or probes were over 2^32 cycles apart, so those steps are "
          "left out");
  warn_if(tally.too_far_apart > 0, "readings were over 2^32 cycles apart in ", tally.too_far_apart,
          " of its steps, so a counter may have wrapped unseen, and those figures be too low");
  warn_if(units_before > 0 && expected_.size() > units_before,
          "it has channels or tiles that the earlier results lack, so the totals add up what was "
          "not measured together");
  warn_if(tally.lost_counters,
          "its reads are all named _, so JSON lost every counter but each probe's last; use the "
          "Python result, or a script with numbered names");
  return absl::OkStatus();
}

absl::Status Analysis::AddProbes(const TextFile& file, FileTally& tally) {
  const auto use_origin = [&](const ct::Metadata& metadata, std::optional<Array> recorded) {
    if (recorded) return origin_.AdoptArray(file, *recorded, warnings_);
    const bool is_of_script =
        layout_ && (metadata.empty() || Agree(internal::LayoutOf(metadata), *layout_));
    return is_of_script ? absl::OkStatus() : origin_.AdoptCounters(file, metadata, warnings_);
  };
  const auto use_run = [&](internal::Run& run) {
    run.Finish();
    tally.unfired += run.unfired();
    tally.missing.Add(run);
    if (!std::exchange(tally.knows_slots, true)) {
      for (const auto& [timestamp, slots] : run.layout().samples) Expect(slots);
    }
    std::vector<const internal::Series*> all;
    for (const auto& [name, series] : run.series()) all.push_back(&series);
    return AddRun(all, tally);
  };
  return internal::ReadResult(file, layout_ ? &*layout_ : nullptr, use_origin, use_run, warnings_);
}

absl::Status Analysis::AddProfile(const TextFile& file, FileTally& tally) {
  const auto warn = [&](std::string_view cause) {
    warnings_.push_back(absl::StrCat(file.name(), ": ", cause));
  };
  PMUKIT_ASSIGN_OR_RETURN(const internal::ProfileFile profile,
                          internal::ReadProfileFile(file, warnings_));
  PMUKIT_RETURN_IF_ERROR(origin_.AdoptProfile(file, profile, warnings_));
  const absl::StatusOr<internal::ProfileRun> run =
      internal::RunOf(profile, origin_.choice().array, origin_.clock_mhz());
  if (!run.ok()) return file.Error(1, run.status().message());
  for (const std::string& cause : run->warnings) warn(cause);
  std::vector<const internal::Series*> all;
  for (const internal::Series& series : run->series) {
    Expect(*series.slots);
    all.push_back(&series);
  }
  if (!all.empty() &&
      std::ranges::all_of(all, [](const auto* series) { return series->samples.size() == 1; })) {
    warn(
        "each counter was polled once, so it is taken to have started at 0, and there are no "
        "rates");
    for (const internal::Series* series : all) {
      for (size_t i = 0; i < series->slots->size(); ++i, ++tally.intervals) {
        const internal::Slot& slot = (*series->slots)[i];
        totals_[UnitOf(*slot.counter, slot.is_stream)].usage.Add(slot.counter->metric.signal,
                                                                 series->values[i], 0);
      }
    }
  }
  const absl::Status status = AddRun(all, tally);
  return status.ok() ? status : file.Error(1, status.message());
}

absl::Status Analysis::AddRun(std::span<const internal::Series* const> all, FileTally& tally) {
  uint64_t length = 0;
  for (const internal::Series* series : all) {
    AddSeries(*series, tally);
    length = std::max<uint64_t>(length, series->samples.back().first);
  }
  history_.EndRun(length);
  ++runs_;
  if (intervals_.size() <= kMostIntervals) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrCat("more than ", kMostIntervals, " intervals cannot be listed; give fewer runs"));
}

void Analysis::Expect(std::span<const internal::Slot> slots) {
  for (const internal::Slot& slot : slots) {
    if (!slot.counter) continue;
    const Unit unit = UnitOf(*slot.counter, slot.is_stream);
    expected_.insert(unit);
    if (slot.counter->metric.signal == Signal::kRunning) history_.Expect(unit);
  }
}

void Analysis::AddSeries(const internal::Series& series, FileTally& tally) {
  tally.lost_counters |= series.first_slot > 0;
  tally.intervals += series.samples.size() - 1;
  const uint64_t run_start = history_.ticks();
  const std::map<Unit, std::set<size_t>> resets = FindResets(series);
  for (const auto& [unit, samples] : resets) tally.too_fast += samples.size();
  std::map<Unit, size_t> first_intervals;
  std::vector<internal::Step> steps;
  for (size_t slot = series.first_slot; slot < series.slots->size() && series.samples.size() > 1;
       ++slot) {
    const std::optional<Counter>& counter = (*series.slots)[slot].counter;
    if (!counter) continue;
    const Unit unit = UnitOf(*counter, (*series.slots)[slot].is_stream);
    const Signal signal = counter->metric.signal;
    const size_t offset = slot - series.first_slot;
    const auto own_resets = resets.find(unit);
    uint64_t all_cycles = 0;
    uint64_t all_elapsed = 0;
    double busiest = 0;
    steps.clear();
    for (size_t i = 1; i < series.samples.size(); ++i) {
      if (own_resets != resets.end() && own_resets->second.contains(i)) continue;
      const auto [start, before] = series.samples[i - 1];
      const auto [end, after] = series.samples[i];
      const uint32_t cycles = series.values[after + offset] - series.values[before + offset];
      const auto elapsed = static_cast<uint64_t>(end - start);
      all_cycles += cycles;
      all_elapsed += elapsed;
      tally.too_far_apart += elapsed > UINT32_MAX ? 1 : 0;
      if (elapsed == 0) continue;
      steps.push_back({run_start + start, run_start + end,
                       static_cast<double>(std::min<uint64_t>(cycles, elapsed))});
      if (signal == Signal::kRunning)
        busiest = std::max(busiest, steps.back().cycles / static_cast<double>(elapsed));
    }
    if (steps.empty()) continue;
    Total& total = totals_[unit];
    total.usage.Add(signal, all_cycles, all_elapsed);
    if (signal == Signal::kRunning)
      total.busiest_share = std::max(total.busiest_share.value_or(0), busiest);
    history_.Add(unit, signal, steps);
    if (!keeps_intervals_) continue;
    AddIntervals(unit, signal, steps,
                 first_intervals.try_emplace(unit, intervals_.size()).first->second);
  }
}

// The unit's intervals start at `first`, and are made if this is its first counter.
void Analysis::AddIntervals(const Unit& unit, Signal signal, std::span<const internal::Step> steps,
                            size_t first) {
  for (size_t i = 0; i < steps.size() && first + i <= kMostIntervals; ++i) {
    const auto [start, end, cycles] = steps[i];
    if (first + i == intervals_.size())
      intervals_.push_back({unit, runs_, start - history_.ticks(), {}});
    intervals_[first + i].usage.Add(signal, static_cast<uint64_t>(cycles), end - start);
  }
}

const internal::Origin& internal::OriginOf(const Analysis& analysis) { return analysis.origin_; }
const internal::History& internal::HistoryOf(const Analysis& analysis) { return analysis.history_; }
const internal::MissingProbes& internal::MissingProbesOf(const Analysis& analysis) {
  return analysis.missing_;
}

std::vector<Unit> Analysis::UnmeasuredUnits() const {
  std::vector<Unit> units(expected_.begin(), expected_.end());
  std::erase_if(units, [&](const Unit& unit) { return totals_.contains(unit); });
  return units;
}

const Unit* Analysis::BusiestChannel() const {
  return Highest(totals_, [](const Usage& usage) { return usage.share(Signal::kRunning); });
}

const Unit* Analysis::MostStalledChannel() const { return Highest(totals_, StalledShare); }

const Unit* Analysis::MostStalledCore() const {
  const auto stalls_of = [](const auto& entry) {
    return internal::CoreStalls(entry.second.usage).value_or(internal::Bounds{0, 0});
  };
  const auto worst = std::ranges::max_element(totals_, {}, stalls_of);
  return worst == totals_.end() || stalls_of(*worst).least == 0 ? nullptr : &worst->first;
}

std::optional<double> StalledShare(const Usage& usage) {
  const std::optional<internal::Bounds> bounds = internal::ChannelStalls(usage);
  return bounds ? std::optional(bounds->least) : std::nullopt;
}

std::optional<double> BusyShare(const Usage& usage) {
  const Signal running = usage.cycles(Signal::kTotal) ? Signal::kTotal : Signal::kActive;
  const std::optional<uint64_t> cycles = usage.compute_cycles(running);
  if (!usage.share(running) || !cycles) return std::nullopt;
  return std::min(1.0, static_cast<double>(*cycles) / static_cast<double>(usage.elapsed()));
}

std::string NameOf(const Unit& unit) {
  std::string tile =
      unit.tile.row == 0 ? absl::StrCat("column ", unit.tile.column) : aie::NameOf(unit.tile);
  if (!unit.is_channel) return tile;
  return absl::StrCat(tile, unit.direction == Direction::kMm2s ? " read" : " write",
                      unit.is_stream ? " stream " : " channel ", unit.channel);
}

}  // namespace pmukit::aie::results
