#ifndef PMUKIT_AIE_RESULTS_ANALYSIS_H_
#define PMUKIT_AIE_RESULTS_ANALYSIS_H_

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "pmukit/aie/ct/script.h"
#include "pmukit/aie/device.h"
#include "pmukit/aie/results/layout.h"
#include "pmukit/aie/results/run.h"
#include "pmukit/aie/results/timeline.h"
#include "pmukit/aie/results/usage.h"
#include "pmukit/common/io/input.h"

namespace pmukit::aie::results {

struct AnalysisOptions {
  // By default what the script records, or else AIE2PS. Its columns and rows do not matter.
  std::optional<Array> array = {};
  double clock_mhz = 1250;
  bool keep_intervals = false;  // More than 100,000 is an error.
};

struct Total {
  Usage usage;  // From the first probe that fired to the last, over all runs.
  std::optional<double> busiest_share;  // Of running cycles in any one interval.
};

// From one probe to the next.
struct Interval {
  Unit unit;
  size_t run;      // From 0.
  uint64_t start;  // In ticks from the run's first sample.
  Usage usage;
};

// Adds up the results of one script.
class Analysis {
 public:
  // JSON results need `script`, which may be null and is not kept.
  Analysis(const AnalysisOptions& options, const ct::Script* script);

  // Reads a Python, JSON or coalesced JSON result. After a failure, the figures are incomplete.
  absl::Status Add(Input result);

  Device device() const { return array_.device; }
  Rates rates() const {
    return {options_.clock_mhz, aie::internal::FactsOf(array_.device).stream_bytes};
  }
  size_t runs() const { return runs_; }
  const std::map<Unit, Total>& totals() const { return totals_; }
  const std::vector<Interval>& intervals() const { return intervals_; }
  // The runs follow one another without a gap.
  const Timeline& timeline() const { return timeline_; }
  // Show these to the user.
  const std::vector<std::string>& warnings() const { return warnings_; }

  // The channel with the most bytes in its time, and the one that waited most: of the interface, if
  // any there qualifies. Null if there is none.
  const Unit* BusiestChannel() const;
  const Unit* MostStalledChannel() const;

 private:
  struct FileTally {
    size_t intervals = 0;
    size_t unfired = 0;
    size_t too_fast = 0;
    bool lost_counters = false;
  };

  absl::Status AddRun(internal::Run& run, FileTally& tally);
  void AddSeries(const internal::Series& series, FileTally& tally);

  AnalysisOptions options_;
  Array array_;
  std::optional<internal::Layout> layout_;
  size_t runs_ = 0;
  uint64_t run_start_ = 0;
  std::map<Unit, Total> totals_;
  std::vector<Interval> intervals_;
  Timeline timeline_;
  std::vector<std::string> warnings_;
};

// The share of a channel's time that it was stalled. Without that counter, it is the largest kind
// of wait, since the kinds can overlap.
std::optional<double> StalledShare(const Usage& usage);

// Such as "column 2 read channel 1".
std::string NameOf(const Unit& unit);

}  // namespace pmukit::aie::results

#endif  // PMUKIT_AIE_RESULTS_ANALYSIS_H_
