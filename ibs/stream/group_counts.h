#ifndef PMUKIT_IBS_STREAM_GROUP_COUNTS_H_
#define PMUKIT_IBS_STREAM_GROUP_COUNTS_H_

#include <cstddef>
#include <cstdint>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "pmukit/ibs/stream/tracked_batch.h"

namespace pmukit::ibs::internal {

// Under leader sampling, as in `perf record -e '{a,b}:S'`, only the first event takes samples, and
// each holds the running counts of the others.
class GroupCounts {
 public:
  // After each such sample, adds one for each member that has counted since the one before.
  void AddMembers(const perfdata::Header& header, TrackedBatch& batch);

 private:
  size_t events_seen_ = 0;
  absl::flat_hash_map<uint64_t, const perfdata::Event*> events_by_id_;
  absl::flat_hash_map<std::pair<uint64_t, int32_t>, uint64_t> last_counts_;  // By id and thread.
};

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_STREAM_GROUP_COUNTS_H_
