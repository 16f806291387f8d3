#ifndef PMUKIT_IBS_STREAM_DEFERRED_CHAINS_H_
#define PMUKIT_IBS_STREAM_DEFERRED_CHAINS_H_

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <set>
#include <string_view>
#include <utility>

#include "pmukit/ibs/stream/tracked_batch.h"

namespace pmukit::ibs::internal {

// With `--call-graph fp,defer`, the user's part of a chain comes in a record of its own, once the
// thread leaves the kernel. Samples wait here for it.
class DeferredChains {
 public:
  // Takes the batch's samples that must wait out of it, and puts in those whose wait is over.
  void Join(TrackedBatch& batch);
  // At the end: puts in all that still wait. Returns whether there were any.
  bool ReleaseAll(TrackedBatch& batch);

 private:
  struct Waiting {
    uint64_t cookie;
    std::unique_ptr<TrackedBatch::Copy> sample;
    Context context;
    TrackedBatch::Extra extra;
  };

  void Hold(uint64_t cookie, const RawSample& raw, const Context& context,
            TrackedBatch::Extra extra);
  void Release(uint64_t number, std::string_view user_chain, TrackedBatch& batch);

  std::map<uint64_t, Waiting> waiting_;              // By a number, from the oldest.
  std::set<std::pair<uint64_t, uint64_t>> numbers_;  // With their cookies first.
  uint64_t count_ = 0;
  size_t bytes_ = 0;
};

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_STREAM_DEFERRED_CHAINS_H_
