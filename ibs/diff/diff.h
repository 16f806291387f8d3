#ifndef PMUKIT_IBS_DIFF_DIFF_H_
#define PMUKIT_IBS_DIFF_DIFF_H_

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "pmukit/ibs/analysis/analysis.h"

// Compares two captures, which may be of different builds.
namespace pmukit::ibs {

// Whatever is left empty is as in `ibs diff`.
struct DiffOptions {
  View view = View::kMemory;
  Key by = Key::kSymbol;
  KeySet also_by = {};
  // One of the view's. Without one it is the view's own, or the period if a capture has no
  // latencies.
  std::optional<Measure> measure = {};
  bool children = false;  // As in a Query.
};

struct Change {
  // What tells the group apart in any build, under the keys of its JSON, such as "symbol". A name
  // that is not known is empty.
  std::vector<std::pair<std::string, std::string>> key = {};
  std::optional<double> before = {};  // A rate or a mean of nothing has none.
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
};

struct Diff {
  // The first group, or else the total, that grew significantly and by more than this fraction, or
  // null. New groups count only if together they exceed, by as much, those that are gone.
  const Change* RegressionAbove(double fraction) const;

  View view;
  Measure measure;
  std::string source_before = {};  // The captures, with their events and CPUs, in words.
  std::string source_after = {};
  Change total = {};
  std::vector<Change> groups = {};  // The largest difference first.
  // Why the captures may not be comparable. Show these to the user.
  std::vector<std::string> warnings = {};
  std::vector<std::string> notes = {};  // Likewise what was compared, and what biases it.
};

// What each of the two analyses must be asked.
std::vector<Query> DiffQueries(const DiffOptions& options);

// It fails if an analysis lacks those queries, or has no sample for the view.
absl::StatusOr<Diff> Compare(const Analysis& before, const Analysis& after,
                             const DiffOptions& options);

}  // namespace pmukit::ibs

#endif  // PMUKIT_IBS_DIFF_DIFF_H_
