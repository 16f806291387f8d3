#include "pmukit/ibs/diff/diff.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <map>
#include <set>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/common/text/plain_text.h"
#include "pmukit/ibs/analysis/report_tables.h"
#include "pmukit/ibs/diff/lasting_key.h"
#include "pmukit/ibs/diff/significance.h"

namespace pmukit::ibs {
namespace {

using internal::AppendInWords;
using internal::Moments;
using internal::Origin;
using internal::Pairing;

// One group in both captures.
struct Sides {
  std::array<Moments, 2> moments;
  std::array<uint64_t, 2> samples = {};
};

Pairing PairingOf(const Sides& sides, Measure measure) {
  const auto estimate = [&](const Moments& one) {
    return internal::Estimate{one.Value(measure), one.Variance(measure), one.count()};
  };
  return {estimate(sides.moments[0]), estimate(sides.moments[1]), measure.is_ratio()};
}

Change ChangeOf(const Sides& sides, Measure measure, double threshold) {
  const Pairing pair = PairingOf(sides, measure);
  Change change = {{}, pair.before.value, pair.after.value, sides.samples[0], sides.samples[1]};
  if (change.before > 0 && change.after) change.change = (*change.after / *change.before) - 1;
  if (const std::optional<internal::Interval> interval = IntervalOf(pair, threshold)) {
    change.low = interval->low;
    change.high = interval->high;
  }
  change.significant = IsSignificant(pair, threshold);
  return change;
}

Diff DiffOf(const std::array<const ViewResult*, 2>& results) {
  const Query query = results[0]->query();
  Sides total;
  std::map<internal::LastingKey, Sides> groups;
  for (size_t side = 0; side < results.size(); ++side) {
    const ViewResult& result = *results[side];
    total.moments[side] = result.total_moments();
    total.samples[side] = result.total().samples();
    for (const Group* const group : result.Top(SIZE_MAX)) {
      Sides& sides = groups[internal::LastingKeyOf(*group, internal::KeysOf(query))];
      sides.moments[side].Merge(result.MomentsOf(*group));
      sides.samples[side] += group->tally.samples();
    }
  }
  Diff diff = {query.view, *query.measure};
  std::vector<Pairing> pairs = {PairingOf(total, diff.measure)};
  for (const auto& [key, sides] : groups) pairs.push_back(PairingOf(sides, diff.measure));
  const double threshold = internal::ThresholdFor(pairs);
  diff.total = ChangeOf(total, diff.measure, threshold);
  for (const auto& [key, sides] : groups)
    diff.groups.emplace_back(ChangeOf(sides, diff.measure, threshold)).key = key;
  std::ranges::stable_sort(diff.groups, std::greater(), [](const Change& one) {
    return one.before && one.after ? std::abs(*one.after - *one.before) : -1;
  });
  return diff;
}

std::string NameOf(const Analysis& analysis) {
  return analysis.origins().empty() ? "an analysis" : analysis.origins().front().name;
}

std::vector<std::string> Mismatches(const Analysis& before, const Analysis& after) {
  std::vector<std::string> warnings;
  const auto compare = [&](std::string_view what, auto add) {
    std::array<std::set<std::string>, 2> sides;
    for (const Origin& origin : before.origins()) add(origin, sides[0]);
    for (const Origin& origin : after.origins()) add(origin, sides[1]);
    if (sides[0] == sides[1] || sides[0].empty() || sides[1].empty()) return;
    warnings.push_back(pmukit::internal::PlainText(
        absl::StrCat("the captures are not comparable, as their ", what,
                     " differ: ", absl::StrJoin(sides[0], " and "), " before, but ",
                     absl::StrJoin(sides[1], " and "), " after")));
  };
  compare("events or filters", [](const Origin& origin, auto& all) {
    all.insert(origin.events.begin(), origin.events.end());
  });
  compare("CPUs", [](const Origin& origin, auto& all) {
    if (!origin.cpu.empty()) all.insert(origin.cpu);
  });
  return warnings;
}

absl::StatusOr<std::array<const ViewResult*, 2>> ResultsOf(const Analysis& before,
                                                           const Analysis& after, Query query) {
  const std::array results = {internal::ResultOf(before, query), internal::ResultOf(after, query)};
  if (results[0] != nullptr && results[1] != nullptr) return results;
  return absl::FailedPreconditionError("an analysis lacks the queries of DiffQueries");
}

}  // namespace

const Change* Diff::RegressionAbove(double fraction) const {
  // What is gone may only have a new name.
  double added = 0;
  double gone = 0;
  for (const Change& one : groups) {
    if (one.samples_before == 0) added += one.after.value_or(0);
    if (one.samples_after == 0) gone += one.before.value_or(0);
  }
  const auto is_one = [&](const Change& one) {
    if (!one.significant || one.after < one.before) return false;
    return one.samples_before == 0 ? added > (1 + fraction) * gone
                                   : !one.change || *one.change > fraction;
  };
  const auto group = std::ranges::find_if(groups, is_one);
  return group != groups.end() ? &*group : is_one(total) ? &total : nullptr;
}

std::vector<Query> DiffQueries(const DiffOptions& options) {
  std::vector<Query> queries = {
      {.view = options.view,
       .by = options.by,
       .also_by = options.also_by,
       .children = options.children,
       .measure = options.measure.value_or(internal::OwnMeasureOf(options.view))}};
  if (options.view == View::kMemory && !options.measure) {
    queries.push_back(queries.front());
    queries.back().view = View::kSamples;
    queries.back().measure = internal::OwnMeasureOf(View::kSamples);
  }
  return queries;
}

absl::StatusOr<Diff> Compare(const Analysis& before, const Analysis& after,
                             const DiffOptions& options) {
  const std::vector<Query> queries = DiffQueries(options);
  PMUKIT_ASSIGN_OR_RETURN(auto results, ResultsOf(before, after, queries.front()));
  const std::array names = {NameOf(before), NameOf(after)};
  std::vector<std::string> notes;
  for (size_t side = 0; side < names.size() && queries.size() > 1 && notes.empty(); ++side) {
    // Loads that all hit are a gain, and no lack of latencies.
    const bool has_any =
        results[0]->total().weighted_latency() + results[1]->total().weighted_latency() > 0;
    const Tally& total = results[side]->total();
    if (has_any && total.samples() != 0 &&
        (total.weighted_latency() > 0 || total.count(Flag::kDcMiss) == 0))
      continue;
    notes.push_back(absl::StrCat(
        names[side],
        " has no miss latencies among the chosen samples, so their periods are compared"));
    PMUKIT_ASSIGN_OR_RETURN(results, ResultsOf(before, after, queries.back()));
  }
  for (size_t side = 0; side < names.size(); ++side) {
    if (results[side]->total().samples() != 0) continue;
    return absl::FailedPreconditionError(
        absl::StrCat(names[side], ": no sample passes the filters and has what the ",
                     NameOf(results[side]->query().view), " view needs"));
  }
  Diff diff = DiffOf(results);
  diff.warnings = Mismatches(before, after);
  diff.notes = std::move(notes);
  diff.source_before = absl::StrJoin(before.origins(), "; ", AppendInWords);
  diff.source_after = absl::StrJoin(after.origins(), "; ", AppendInWords);
  const auto mean_period = [&](size_t side) {
    return results[side]->total().weight() / static_cast<double>(results[side]->total().samples());
  };
  if (diff.measure.kind == Measure::Kind::kSamples &&
      std::abs((mean_period(1) / mean_period(0)) - 1) > 0.05) {
    diff.warnings.emplace_back(
        "the captures are not comparable by their samples, as their periods differ; compare the "
        "measure 'period'");
  }
  if (internal::KeysOf(queries.front()).Meets({Key::kLine, Key::kAddress, Key::kPage})) {
    diff.notes.emplace_back(
        "lines, addresses and pages can move between builds or runs, and then show as one group "
        "that fell and another that grew");
  }
  for (size_t side = 0; side < names.size(); ++side) {
    for (const std::string& note : (side == 0 ? before : after).notes()) {
      diff.notes.push_back(
          note.starts_with(names[side] + ": ") ? note : absl::StrCat(names[side], ": ", note));
    }
  }
  return diff;
}

}  // namespace pmukit::ibs
