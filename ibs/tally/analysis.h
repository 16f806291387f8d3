#ifndef PMUKIT_IBS_TALLY_ANALYSIS_H_
#define PMUKIT_IBS_TALLY_ANALYSIS_H_

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "pmukit/ibs/profile/origin.h"
#include "pmukit/ibs/stream/selection.h"
#include "pmukit/ibs/sharing/sharing.h"
#include "pmukit/ibs/profile/timeline.h"
#include "pmukit/ibs/profile/view_result.h"
#include "pmukit/ibs/capture.h"

namespace pmukit::ibs {
namespace internal {
class CallTree;
class Namer;
class TypeUses;
}  // namespace internal

// Adds up captures. Every site and thread that it gives lives as long as it does.
class Analysis {
 public:
  Analysis(std::span<const Query> queries, Selection selection, bool with_timeline = false);

  // The capture must be read in time order, but only a timeline needs ReaderOptions::sort_samples.
  // After a failure, the figures are incomplete.
  absl::Status Add(Capture& capture);

  // One for each query. Each is of one event: the first that has samples for its view.
  std::span<const ViewResult> results() const;
  // If a query has View::kSharing.
  std::vector<ContendedLine> ContendedLines() const;
  const Timeline& timeline() const;

  const std::map<std::string, uint64_t>& samples_by_event() const;
  // Of the first and last sample, in nanoseconds.
  std::optional<std::pair<uint64_t, uint64_t>> times() const;
  uint64_t lost() const;
  // In a sentence. It is empty if any sample has passed the filters.
  std::string WhyNoSamples() const;
  // What biases the figures. Show these to the user.
  const std::vector<std::string>& notes() const;
  // What was wrong with the captures, such as being cut off.
  const std::vector<std::string>& warnings() const;

  // The rest is not API.
  std::span<const internal::Origin> origins() const;
  internal::Namer& namer() const;
  // These are null unless a query needs them.
  const internal::TypeUses* type_uses() const;
  const internal::CallTree* call_tree() const;

 private:
  class State;
  std::shared_ptr<State> state_;  // A copy of an Analysis is another handle on the same sums.
};

}  // namespace pmukit::ibs

#endif  // PMUKIT_IBS_TALLY_ANALYSIS_H_
