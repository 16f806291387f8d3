#ifndef PMUKIT_IBS_STREAM_SAMPLE_STREAM_H_
#define PMUKIT_IBS_STREAM_SAMPLE_STREAM_H_

#include <atomic>
#include <cstddef>
#include <deque>
#include <mutex>
#include <optional>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "pmukit/ibs/stream/placer.h"
#include "pmukit/ibs/stream/sample_filter.h"
#include "pmukit/ibs/stream/selection.h"
#include "pmukit/ibs/capture.h"
#include "pmukit/ibs/stream/data_namer.h"
#include "pmukit/ibs/profile/name_pool.h"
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
  };

  SampleStream(Selection selection, Needs needs);

  size_t workers() const { return workers_; }
  NamePool& names() { return names_; }
  Namer& namer() { return namer_; }
  DataNamer& data_namer() { return data_namer_; }

  // The capture's sites have their addresses once it returns. What was wrong with the stacks
  // becomes a warning of the capture.
  absl::Status Read(Capture& capture, const Steps& steps);

  // Of all captures so far, whether or not they passed the filters.
  uint64_t samples_read() const { return samples_read_; }
  // In a sentence. It is empty if any sample has passed the filters.
  std::string WhyNoSamples() const;
  // For a stream of one capture: makes that a warning of it.
  void WarnIfEmpty(Capture& capture) const;

 private:
  void WeighWarnings(const std::deque<Placer>& placers, Capture& capture);

  const size_t workers_;
  const Needs needs_;
  std::atomic<uint64_t> samples_read_ = 0;
  std::atomic<uint64_t> samples_passed_ = 0;
  std::mutex user_code_;  // A user's functions are called one at a time.
  SampleFilter filter_;
  NamePool names_;
  Namer namer_;
  DataNamer data_namer_{namer_};
};

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_STREAM_SAMPLE_STREAM_H_
