#include "pmukit/ibs/diff/diff.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <map>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/ibs/diff/comparability.h"
#include "pmukit/ibs/diff/group_names.h"
#include "pmukit/ibs/diff/significance.h"
#include "pmukit/ibs/profile/key_table.h"
#include "pmukit/ibs/report/report.h"

namespace pmukit::ibs {
namespace {

using internal::Estimate;
using internal::Moments;
using internal::Pairing;
using internal::Run;
using internal::Sides;

// One group, or the total, in every run.
struct Sums {
  explicit Sums(const Sides& sides)
      : moments{std::vector<Moments>(sides[0].size()), std::vector<Moments>(sides[1].size())} {}

  std::array<std::vector<Moments>, 2> moments;
  std::array<uint64_t, 2> samples = {};
};

// Every sample that the run lacks could be this group's, and as costly as its others or the run's.
Estimate EstimateOf(const Moments& group, const Run& run, Measure measure, double missing) {
  Estimate estimate = {group.Value(measure), group.Variance(measure), group.count()};
  if (missing == 0) return estimate;
  const auto per_sample = [&](const Moments& one) {
    return one.Value(measure).value_or(0) / static_cast<double>(std::max<uint64_t>(one.count(), 1));
  };
  const double each = std::max(per_sample(group), per_sample(run.result->total_moments()));
  estimate.may_rise = each > 0 ? missing * each : std::numeric_limits<double>::infinity();
  if (measure.is_ratio()) estimate.may_fall = estimate.may_rise;
  return estimate;
}

Pairing PairingOf(const Sums& sums, const Sides& sides, Measure measure, bool has_one_unit) {
  std::array<std::vector<Estimate>, 2> runs;
  for (size_t side = 0; side < sides.size(); ++side) {
    for (size_t i = 0; i < sides[side].size(); ++i) {
      const Run& run = sides[side][i];
      const double missing =
          has_one_unit ? MissingSamples(run) : std::numeric_limits<double>::infinity();
      runs[side].push_back(EstimateOf(sums.moments[side][i], run, measure, missing));
    }
  }
  return PairingOfRuns(runs[0], runs[1], measure.is_ratio());
}

Change ChangeOf(const Sums& sums, const Pairing& pair, const Pairing& total, double threshold) {
  Change change = {{}, pair.before.value, pair.after.value, sums.samples[0], sums.samples[1]};
  if (change.before > 0 && change.after) change.change = (*change.after / *change.before) - 1;
  if (const std::optional<internal::Interval> interval = IntervalOf(pair, threshold)) {
    change.low = interval->low;
    change.high = interval->high;
  }
  change.significant = IsSignificant(pair, threshold);
  change.least_growth = LeastDifference(pair, threshold);
  // A group's rate or mean moves the total's by its share of the samples.
  if (pair.is_ratio && change.least_growth) {
    *change.least_growth *=
        static_cast<double>(pair.after.count) / static_cast<double>(total.after.count);
  }
  return change;
}

Diff DiffOf(const Sides& sides) {
  const Query query = sides[0].front().result->query();
  const internal::GroupNames names(sides);
  Sums total(sides);
  std::map<internal::LastingKey, Sums> groups;
  for (size_t side = 0; side < sides.size(); ++side) {
    for (size_t run = 0; run < sides[side].size(); ++run) {
      const ViewResult& result = *sides[side][run].result;
      total.moments[side][run] = result.total_moments();
      total.samples[side] += result.total().samples();
      for (const Group* const group : result.Top(SIZE_MAX)) {
        Sums& sums = groups.try_emplace(names.Of(*group), sides).first->second;
        sums.moments[side][run].Merge(result.MomentsOf(*group));
        sums.samples[side] += group->tally.samples();
      }
    }
  }
  Diff diff = {query.view, *query.measure};
  const bool has_one_unit = HaveOneUnit(sides);
  diff.is_of_time = has_one_unit && sides[0].front().result->event().is_clock &&
                    diff.measure.kind != Measure::Kind::kSamples && !diff.measure.is_ratio();
  std::vector<Pairing> pairs = {PairingOf(total, sides, diff.measure, has_one_unit)};
  for (const auto& [key, sums] : groups) {
    pairs.push_back(PairingOf(sums, sides, diff.measure, has_one_unit));
  }
  const std::vector<double> thresholds = internal::ThresholdsFor(pairs);
  diff.total = ChangeOf(total, pairs[0], pairs[0], thresholds[0]);
  for (const auto& [key, sums] : groups) {
    const size_t i = diff.groups.size() + 1;
    diff.groups.emplace_back(ChangeOf(sums, pairs[i], pairs[0], thresholds[i])).key = key;
  }
  std::ranges::stable_sort(diff.groups, std::greater(), [](const Change& one) {
    return one.before && one.after ? std::abs(*one.after - *one.before) : -1;
  });
  return diff;
}

// Where samples follow time, a load that takes twice as long is also sampled twice as often. Its
// periods alone then count the wait once.
std::optional<Measure> MeasureOfTime(View view) {
  if (view == View::kMemory) return Measure{Measure::Kind::kLoadMiss};
  return view == View::kOps ? std::optional(Measure{Measure::Kind::kPeriod}) : std::nullopt;
}

using Analyses = std::array<std::span<const Analysis>, 2>;

absl::StatusOr<Sides> SidesOf(const Analyses& analyses, Query query) {
  Sides sides;
  for (size_t side = 0; side < sides.size(); ++side) {
    if (analyses[side].empty()) return absl::InvalidArgumentError("each side needs a run");
    for (const Analysis& analysis : analyses[side]) {
      if (sides[side].emplace_back(&analysis, internal::ResultOf(analysis, query)).result ==
          nullptr) {
        return absl::FailedPreconditionError("an analysis lacks the queries of DiffQueries");
      }
    }
  }
  return sides;
}

std::vector<Run> AllOf(const Sides& sides) {
  std::vector<Run> runs = sides[0];
  runs.insert(runs.end(), sides[1].begin(), sides[1].end());
  return runs;
}

bool HasClock(const Run& run) {
  return std::ranges::any_of(run.analysis->events(),
                             [](const auto& one) { return one.second.is_clock; });
}

bool WaitsByClock(const Run& run) {
  return run.result->event().is_clock && run.result->clock_time() != nullptr;
}

// Loads that all hit are a gain, and no lack of latencies.
std::optional<Run> FirstWithoutLatencies(const std::vector<Run>& runs) {
  const auto has_any = [](const Run& one) { return one.result->total().weighted_latency() > 0; };
  if (std::ranges::none_of(runs, has_any)) return runs.front();
  const auto found =
      std::ranges::find_if(runs, [](const Run& one) { return !one.result->event().times_loads; });
  return found != runs.end() ? std::optional(*found) : std::nullopt;
}

// The results of the query that suits the runs. It adds a note on the choice.
absl::StatusOr<Sides> Choose(const Analyses& analyses, const DiffOptions& options,
                             std::vector<std::string>& notes) {
  const std::vector<Query> queries = DiffQueries(options);
  PMUKIT_ASSIGN_OR_RETURN(Sides sides, SidesOf(analyses, queries.front()));
  const std::vector<Run> runs = AllOf(sides);
  const View view = queries.front().view;
  if (!options.view && !options.measure && std::ranges::all_of(runs, HasClock)) {
    return SidesOf(analyses, queries.back());
  }
  if (internal::IsOfMemory(view) && std::ranges::all_of(runs, WaitsByClock)) {
    if (!options.measure) return SidesOf(analyses, queries[view == View::kMemory ? 2 : 1]);
    if (internal::IsKnownToClock(*options.measure)) return sides;
    return absl::FailedPreconditionError(
        absl::StrCat("a clock does not tell the measure ", NameOf(view, *options.measure)));
  }
  if (const std::optional<Run> run = FirstWithoutLatencies(runs);
      run && view == View::kMemory && !options.measure) {
    notes.push_back(
        run->name() +
        " has no miss latencies among the chosen samples, so their periods are compared");
    return SidesOf(analyses, queries.back());
  }
  if (queries.front().measure->kind != Measure::Kind::kLatency ||
      !std::ranges::all_of(runs, [](const Run& one) { return one.result->event().follows_time; })) {
    return sides;
  }
  if (queries.size() > 1) return SidesOf(analyses, queries[1]);
  notes.emplace_back(
      "the event counts cycles, so what got slower is also sampled more often, and a sum of "
      "latencies counts that twice; without --measure it counts once");
  return sides;
}

std::string SourceOf(std::span<const Analysis> runs) {
  const std::string first = absl::StrJoin(runs.front().origins(), "; ", internal::AppendInWords);
  return runs.size() == 1 ? first
                          : absl::StrCat("the mean of ", runs.size(), " runs, such as ", first);
}

}  // namespace

const Change* Diff::RegressionAbove(double fraction) const {
  const auto is_one = [&](const Change& one) {
    return one.least_growth > fraction * total.before.value_or(0);
  };
  const auto group = std::ranges::find_if(groups, is_one);
  return group != groups.end() ? &*group : is_one(total) ? &total : nullptr;
}

std::vector<Query> DiffQueries(const DiffOptions& options) {
  std::vector<Query> queries;
  const auto add = [&](View view, Measure measure) {
    queries.push_back({.view = view,
                       .by = options.by,

                       .children = options.children,
                       .measure = measure});
  };
  const View view = options.view.value_or(View::kMemory);
  add(view, options.measure.value_or(internal::OwnMeasureOf(view)));
  if (options.measure) return queries;
  if (const std::optional<Measure> time = MeasureOfTime(view)) add(view, *time);
  if (internal::IsOfMemory(view)) add(view, {Measure::Kind::kPeriod});
  if (view == View::kMemory) add(View::kSamples, {Measure::Kind::kPeriod});
  return queries;
}

absl::StatusOr<Diff> Compare(const Analysis& before, const Analysis& after,
                             const DiffOptions& options) {
  return Compare({&before, 1}, {&after, 1}, options);
}

absl::StatusOr<Diff> Compare(std::span<const Analysis> before, std::span<const Analysis> after,
                             const DiffOptions& options) {
  std::vector<std::string> notes;
  PMUKIT_ASSIGN_OR_RETURN(const Sides sides, Choose({before, after}, options, notes));
  for (const Run& run : AllOf(sides)) {
    if (run.result->total().samples() == 0 && !WaitsByClock(run)) {
      return absl::FailedPreconditionError(
          absl::StrCat(run.name(), ": ", internal::WhyEmpty(*run.analysis, *run.result)));
    }
    for (const std::string& note : run.analysis->notes()) {
      notes.push_back(note.starts_with(run.name() + ": ") ? note : run.name() + ": " + note);
    }
  }
  if (sides[0].front().result->query().by.Meets({Key::kLine, Key::kAddress, Key::kPage})) {
    notes.emplace_back(
        "lines, addresses and pages can move between builds or runs, and then show as one group "
        "that fell and another that grew");
  }
  Diff diff = DiffOf(sides);
  diff.warnings = Obstacles(sides);
  diff.is_comparable = diff.warnings.empty();
  diff.notes = std::move(notes);
  diff.source_before = SourceOf(before);
  diff.source_after = SourceOf(after);
  diff.runs_before = before.size();
  diff.runs_after = after.size();
  return diff;
}

}  // namespace pmukit::ibs
