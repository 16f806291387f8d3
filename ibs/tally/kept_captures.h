#ifndef PMUKIT_IBS_TALLY_KEPT_CAPTURES_H_
#define PMUKIT_IBS_TALLY_KEPT_CAPTURES_H_

#include <deque>
#include <memory>
#include <span>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "pmukit/ibs/capture.h"
#include "pmukit/ibs/sharing/sharing_finder.h"
#include "pmukit/ibs/tally/analysis.h"

namespace pmukit::ibs::internal {

// Captures that are read, placed and named once, and stay in memory, so that they can be added up
// again and again with other filters. It is for one thread at a time.
class KeptCaptures {
 public:
  // Later queries may need no more than these. Of the filter, only the tests of processes, CPUs,
  // events, commands and the mode drop samples for good. `with_data` also allows any filter or
  // listing of data.
  KeptCaptures(std::span<const Query> queries, Selection selection, bool with_data = true);

  // It must be opened with ReaderOptions::sort_samples. Add all before the first Analyse.
  absl::Status Add(Capture capture);

  // What an Analysis with a timeline gives for these captures. It must not outlive this.
  absl::StatusOr<Analysis> Analyse(std::span<const Query> queries, Filter filter);

 private:
  absl::Status FindCandidates(const Capture& capture);

  Selection selection_;
  std::deque<Capture> captures_;
  std::shared_ptr<SampleStream> stream_;
  LineSet candidates_;  // The cache lines that any filter may leave contended.
  bool has_candidates_ = false;
};

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_TALLY_KEPT_CAPTURES_H_
