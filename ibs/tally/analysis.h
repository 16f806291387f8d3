#ifndef PMUKIT_IBS_TALLY_ANALYSIS_H_
#define PMUKIT_IBS_TALLY_ANALYSIS_H_

#include <memory>
#include <span>
#include <vector>

#include "absl/status/status.h"
#include "pmukit/ibs/capture.h"
#include "pmukit/ibs/profile/profile.h"
#include "pmukit/ibs/profile/query.h"
#include "pmukit/ibs/sharing/sharing.h"
#include "pmukit/ibs/stream/selection.h"

namespace pmukit::ibs {

namespace internal {
class KeptCaptures;
class RankedLines;
class SampleStream;
class SharingFinder;
struct Needs;

// What those queries need of each sample.
Needs NeedsOf(std::span<const Query> queries);
}  // namespace internal

// A Profile to which captures can be added. Its copies share its way of reading, so add to only one
// of them.
class Analysis : public Profile {
 public:
  Analysis(std::span<const Query> queries, Selection selection, bool with_timeline = false);

  // The capture must be read in time order, but only a timeline needs ReaderOptions::sort_samples.
  // After a failure, the figures are incomplete.
  absl::Status Add(Capture& capture);

  // If a query has View::kSharing. The most contended come first.
  std::vector<ContendedLine> ContendedLines() const;
  // The first `top` of those, without holding them. The Analysis must outlive the result.
  std::shared_ptr<const internal::RankedLines> RankContendedLines(size_t top) const;

  // That of its Selection, for what only the binaries can tell, such as their code. It may be null.
  SymbolSource* symbols() const { return selection_.symbols; }

 private:
  friend class internal::KeptCaptures;

  // Its captures are those that `stream` has kept.
  Analysis(std::span<const Query> queries, Selection selection, bool with_timeline,
           std::shared_ptr<internal::SampleStream> stream);

  absl::Status Read(Capture& capture, bool is_kept = false);

  Selection selection_;
  bool with_timeline_;
  std::shared_ptr<internal::SampleStream> stream_;
  std::shared_ptr<internal::SharingFinder> sharing_;
  absl::Status exhausted_;  // Once memory has run out, nothing more is added.
};

}  // namespace pmukit::ibs

#endif  // PMUKIT_IBS_TALLY_ANALYSIS_H_
