#ifndef PMUKIT_IBS_STREAM_SAMPLE_STREAM_H_
#define PMUKIT_IBS_STREAM_SAMPLE_STREAM_H_

#include <atomic>
#include <cstddef>
#include <deque>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "pmukit/ibs/capture.h"
#include "pmukit/ibs/heap/sampled_objects.h"
#include "pmukit/ibs/profile/name_pool.h"
#include "pmukit/ibs/stream/placer.h"
#include "pmukit/ibs/stream/sample_filter.h"
#include "pmukit/ibs/stream/selection.h"
#include "pmukit/ibs/symbols/namer.h"

namespace pmukit::ibs::internal {

// Reads captures, one after another, and hands their samples to workers. Names and sites live as
// long as it does.
class SampleStream {
 public:
  // A worker's number is below workers().
  struct Steps {
    // For each batch, on many threads at once.
    absl::FunctionRef<absl::Status(size_t worker, Placer&)> work;
    // Then on one thread at a time, in the order of the batches.
    std::optional<absl::FunctionRef<absl::Status(size_t worker, const Placer&)>> emit = {};
    // Once, after all batches, while the capture's places still exist. It gets the workers'
    // placers, and the failure that ended the reading, if any, and gives the outcome.
    std::optional<absl::FunctionRef<absl::Status(const std::deque<Placer>&, const absl::Status&)>>
        finish = {};
    // On many threads at once, between their batches.
    std::optional<absl::FunctionRef<void()>> aside = {};
  };

  SampleStream(Selection selection, Needs needs);
  ~SampleStream();

  size_t workers() const { return workers_; }
  const std::shared_ptr<NamePool>& shared_names() const { return names_; }
  NamePool& names() { return *names_; }
  Namer& namer() { return namer_; }

  // The capture's sites have their addresses once it returns. What was wrong with the stacks
  // becomes a warning of the capture.
  absl::Status Read(Capture& capture, const Steps& steps);

  // With Needs::replays: reads the capture, which must outlive this, and keeps its placed samples.
  absl::Status Keep(Capture& capture);
  // As Read, but without `emit`, for the kept samples of that capture that also pass `filter`.
  absl::Status Replay(const Capture& capture, const Filter& filter, const Steps& steps);

  // An earlier pass over a capture that has not been read: `work` gets every batch, unfiltered and
  // sorted by time, on many threads at once. Damage ends it quietly, since Read will report that.
  absl::Status Survey(Capture& capture, Needs needs,
                      absl::FunctionRef<void(size_t worker, Placer&)> work);

  // These are of the last capture. The samples are counted whether or not they passed the filters.
  uint64_t samples_read() const { return samples_read_; }
  std::span<const MappedBinary* const> sampled_binaries() const { return sampled_binaries_; }
  void WarnIfEmpty(Capture& capture) const;

 private:
  struct Reading;

  absl::StatusOr<std::optional<Stalls>> FindStalls(Capture& capture);
  absl::StatusOr<std::optional<heap::SampledObjects>> FindObjects(Capture& capture);
  bool MayJoinFunctions(const Capture& capture) const;
  void WeighWarnings(const std::deque<Placer>& placers, Capture& capture);

  const size_t workers_;
  const Needs needs_;
  std::mutex user_code_;  // A user's functions are called one at a time.
  SampleFilter filter_;
  const std::shared_ptr<NamePool> names_ = std::make_shared<NamePool>();
  Namer namer_;
  std::atomic<uint64_t> samples_read_ = 0;
  std::atomic<uint64_t> samples_passed_ = 0;
  std::vector<const MappedBinary*> sampled_binaries_;
  std::vector<std::unique_ptr<Reading>> kept_;
};

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_STREAM_SAMPLE_STREAM_H_
