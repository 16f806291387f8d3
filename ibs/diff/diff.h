#ifndef PMUKIT_IBS_DIFF_DIFF_H_
#define PMUKIT_IBS_DIFF_DIFF_H_

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "pmukit/ibs/tally/analysis.h"

// Compares the runs of a program before and after a change.
namespace pmukit::ibs {

// Whatever is left empty is as in `ibs diff`.
struct DiffOptions {
  // Without one, it is the samples view if all runs have a clock, and otherwise the memory view.
  std::optional<View> view = {};
  KeySet by = Key::kSymbol;
  // One of the view's. Without one it is the view's own; see docs/ibs-diff.md.
  std::optional<Measure> measure = {};
  bool children = false;  // As in a Query.
};

struct Change {
  // What tells the group apart in any build, under the keys of its JSON, such as "symbol". A name
  // that is not known is empty.
  std::vector<std::pair<std::string, std::string>> key = {};
  // The mean of the runs. A rate or a mean of nothing has none.
  std::optional<double> before = {};
  std::optional<double> after = {};
  uint64_t samples_before = 0;
  uint64_t samples_after = 0;
  std::optional<double> change = {};  // A fraction: -0.5 is half. There is none if `before` is 0.
  // The least and most change that the samples allow, as far as they bound it.
  std::optional<double> low = {};
  std::optional<double> high = {};
  // If nothing has changed, there is at most one chance in twenty that any change of a Diff has
  // this.
  bool significant = false;
  // The least that it can have added to the total, in the units of `before`.
  std::optional<double> least_growth = {};
};

struct Diff {
  // The first group, or else the total, that has surely grown by more than this fraction of the
  // total, or null. A gate should also fail unless `is_comparable`.
  const Change* RegressionAbove(double fraction) const;

  View view;
  Measure measure;
  std::string source_before = {};  // The captures, with their events and CPUs, in words.
  std::string source_after = {};
  size_t runs_before = 1;
  size_t runs_after = 1;
  bool is_comparable = true;  // If not, the warnings say why.
  Change total = {};
  std::vector<Change> groups = {};  // The largest difference first.
  // Why the captures may not be comparable. Show these to the user.
  std::vector<std::string> warnings = {};
  std::vector<std::string> notes = {};  // Likewise what was compared, and what biases it.
  bool is_of_time = false;              // Its values are a clock's nanoseconds.
};

// What each of the two analyses must be asked.
std::vector<Query> DiffQueries(const DiffOptions& options);

// It fails if an analysis lacks those queries, or has no sample for the view.
absl::StatusOr<Diff> Compare(const Analysis& before, const Analysis& after,
                             const DiffOptions& options);
// Likewise, with one analysis for each run. The tests then use the spread between the runs.
absl::StatusOr<Diff> Compare(std::span<const Analysis> before, std::span<const Analysis> after,
                             const DiffOptions& options);

}  // namespace pmukit::ibs

#endif  // PMUKIT_IBS_DIFF_DIFF_H_
