#ifndef PMUKIT_AIE_RESULTS_ANALYSIS_H_
#define PMUKIT_AIE_RESULTS_ANALYSIS_H_

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "pmukit/aie/ct/device_choice.h"
#include "pmukit/aie/ct/script.h"
#include "pmukit/aie/device.h"
#include "pmukit/aie/results/history.h"
#include "pmukit/aie/results/layout.h"
#include "pmukit/aie/results/missing_probes.h"
#include "pmukit/aie/results/origin.h"
#include "pmukit/aie/results/run.h"
#include "pmukit/aie/results/usage.h"
#include "pmukit/common/io/input.h"
#include "pmukit/common/io/text_file.h"

namespace pmukit::aie::results {

struct AnalysisOptions {
  // By default what the script or the result shows, or else AIE2PS, with a warning. Its columns and
  // rows do not matter.
  std::optional<Array> array = {};
  // By default the clock that an aie_profile file records, or else the device's usual one.
  std::optional<double> clock_mhz = {};
  bool keep_intervals = false;             // More than 100,000 is an error.
  std::optional<int> first_core_row = {};  // For an array that is not given.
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

class Analysis;

namespace internal {
const Origin& OriginOf(const Analysis& analysis);
const History& HistoryOf(const Analysis& analysis);
const MissingProbes& MissingProbesOf(const Analysis& analysis);
}  // namespace internal

// Adds up the results of one script, or the files of aie_profile.
class Analysis {
 public:
  // JSON results need `script`, which may be null and is not kept.
  Analysis(const AnalysisOptions& options, const ct::Script* script);

  // Reads a Python, JSON or coalesced JSON result, or aie_profile's CSV. After a failure, the
  // figures are incomplete.
  absl::Status Add(Input result);

  Device device() const { return origin_.device(); }
  Rates rates() const {
    return {origin_.clock_mhz(), aie::internal::FactsOf(device()).stream_bytes};
  }
  size_t runs() const { return runs_; }
  const std::map<Unit, Total>& totals() const { return totals_; }
  // The channels and tiles that the script or the files name, but that have no figure.
  std::vector<Unit> UnmeasuredUnits() const;
  const std::vector<Interval>& intervals() const { return intervals_; }
  // Show these to the user.
  const std::vector<std::string>& warnings() const { return warnings_; }

  // The channel with the most bytes in its time, and the one that waited most: of the interface, if
  // any there qualifies. Null if there is none.
  const Unit* BusiestChannel() const;
  const Unit* MostStalledChannel() const;
  const Unit* MostStalledCore() const;

 private:
  friend const internal::Origin& internal::OriginOf(const Analysis& analysis);
  friend const internal::History& internal::HistoryOf(const Analysis& analysis);
  friend const internal::MissingProbes& internal::MissingProbesOf(const Analysis& analysis);

  struct FileTally {
    size_t intervals = 0;
    size_t unfired = 0;
    size_t too_fast = 0;
    size_t too_far_apart = 0;
    bool lost_counters = false;
    bool knows_slots = false;
    internal::MissingProbes missing = {};
  };

  using TextFile = pmukit::internal::TextFile;

  absl::Status AddProbes(const TextFile& file, FileTally& tally);
  absl::Status AddProfile(const TextFile& file, FileTally& tally);
  absl::Status AddRun(std::span<const internal::Series* const> all, FileTally& tally);
  void Expect(std::span<const internal::Slot> slots);
  void AddSeries(const internal::Series& series, FileTally& tally);
  void AddIntervals(const Unit& unit, Signal signal, std::span<const internal::Step> steps,
                    size_t first);

  bool keeps_intervals_;
  internal::Origin origin_;
  std::optional<internal::Layout> layout_;
  size_t runs_ = 0;
  std::map<Unit, Total> totals_;
  std::set<Unit> expected_;
  internal::MissingProbes missing_;
  std::vector<Interval> intervals_;
  internal::History history_;
  std::vector<std::string> warnings_;
};

// The share of a channel's time that it was stalled. Without that counter, it is the largest kind
// of wait, since the kinds can overlap.
std::optional<double> StalledShare(const Usage& usage);

// The share of a core's time that it ran without a stall. It needs `total` or `active`, and stalls.
// Without their group, it is a lower bound.
std::optional<double> BusyShare(const Usage& usage);

// Such as "column 2 read channel 1".
std::string NameOf(const Unit& unit);

}  // namespace pmukit::aie::results

#endif  // PMUKIT_AIE_RESULTS_ANALYSIS_H_
