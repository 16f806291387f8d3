#ifndef PMUKIT_IBS_ANALYSIS_ANALYSIS_H_
#define PMUKIT_IBS_ANALYSIS_ANALYSIS_H_

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "pmukit/ibs/analysis/sample_stream.h"
#include "pmukit/ibs/analysis/selection.h"
#include "pmukit/ibs/analysis/sharing.h"
#include "pmukit/ibs/analysis/timeline.h"
#include "pmukit/ibs/analysis/view_result.h"
#include "pmukit/ibs/capture.h"

namespace pmukit::ibs {

// Adds up captures. Every site and thread that it gives lives as long as it does.
class Analysis {
 public:
  Analysis(std::span<const Query> queries, Selection selection, bool with_timeline = false);

  // The capture must be read in time order, but only a timeline needs ReaderOptions::sort_samples.
  // After a failure, the figures are incomplete.
  absl::Status Add(Capture& capture);

  // One for each query.
  std::span<const ViewResult> results() const { return results_; }
  // If a query has View::kSharing.
  std::vector<ContendedLine> ContendedLines() const {
    return sharing_ ? sharing_->Lines() : std::vector<ContendedLine>();
  }
  const Timeline& timeline() const { return timeline_; }

  const std::map<std::string, uint64_t>& samples_by_event() const { return samples_by_event_; }
  // Of the first and last sample, in nanoseconds.
  std::optional<std::pair<uint64_t, uint64_t>> times() const { return times_; }
  uint64_t lost() const { return lost_; }
  // What biases the figures. Show these to the user.
  const std::vector<std::string>& notes() const { return notes_; }
  // What was wrong with the captures, such as being cut off.
  const std::vector<std::string>& warnings() const { return warnings_; }

 private:
  void AddTimes(const internal::LocatedBatch& batch, std::span<const internal::Facts> facts,
                std::optional<uint64_t>& origin);

  internal::SampleStream stream_;
  std::vector<ViewResult> results_;
  std::optional<internal::SharingFinder> sharing_;
  const bool with_timeline_;
  Timeline timeline_;
  std::map<std::string, uint64_t> samples_by_event_;
  std::optional<std::pair<uint64_t, uint64_t>> times_;
  uint64_t lost_ = 0;
  std::vector<std::string> notes_;
  std::vector<std::string> warnings_;
};

}  // namespace pmukit::ibs

#endif  // PMUKIT_IBS_ANALYSIS_ANALYSIS_H_
