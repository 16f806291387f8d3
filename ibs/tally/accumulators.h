#ifndef PMUKIT_IBS_TALLY_ACCUMULATORS_H_
#define PMUKIT_IBS_TALLY_ACCUMULATORS_H_

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "absl/status/status.h"
#include "pmukit/ibs/capture.h"
#include "pmukit/ibs/profile/facts.h"
#include "pmukit/ibs/profile/profile.h"
#include "pmukit/ibs/sharing/sharing_finder.h"
#include "pmukit/ibs/stream/placer.h"
#include "pmukit/ibs/stream/thread_index.h"
#include "pmukit/ibs/symbols/namer.h"

namespace pmukit::ibs::internal {

// One of the threads that add a capture up.
struct alignas(64) Worker {
  std::span<KnownPlace* const> places() const { return placer->places().known(); }

  size_t number = 0;
  const Placer* placer = nullptr;  // It shows the samples of one event in its batch.
  std::vector<Facts> facts = {};   // Of those samples.
  ThreadIndex threads = {};        // It starts anew once every accumulator has merged.
};

// Adds one capture to one kind of a profile's sums. Each worker adds to sums of its own, by its own
// numbers of places and threads, and those are merged when they grow large and at the end.
class Accumulator {
 public:
  virtual ~Accumulator() = default;

  // These four are called by many workers at once.
  virtual void Add(const Worker& worker, const EventKind& event) = 0;
  // How many sums it holds for the worker, and whether they must be merged even if they are few.
  virtual size_t SizeOf(const Worker& /*worker*/) const { return 0; }
  virtual bool IsFull(const Worker& /*worker*/) const { return false; }
  // Appends the places that must be named before Merge.
  virtual void ListPlaces(const Worker& /*worker*/, std::vector<KnownPlace*>& /*places*/) {}

  // Moves the workers' sums to the profile, on up to `jobs` threads.
  virtual absl::Status Merge(std::span<const Worker> workers, size_t jobs) = 0;
  // Whether several workers may each call that for themselves at the same time.
  virtual bool merges_at_once() const { return false; }
  // After the last Merge, with all workers, while the capture's places still exist.
  virtual absl::Status EndCapture(std::span<const Worker> /*workers*/) { return absl::OkStatus(); }
};

// What an accumulator may use. All of it must outlive the accumulator.
struct Setup {
  ProfileSums& sums;  // Its last origin is this capture's.
  const Capture& capture;
  Namer& namer;
  size_t workers;
};

// Counts of samples, their times, and notes on what biases them.
std::unique_ptr<Accumulator> TotalsAccumulator(const Setup& setup);
std::unique_ptr<Accumulator> ViewAccumulator(const Setup& setup, ViewResult& result);
std::unique_ptr<Accumulator> TypeAccumulator(const Setup& setup);
std::unique_ptr<Accumulator> CodeAccumulator(const Setup& setup);
std::unique_ptr<Accumulator> StackAccumulator(const Setup& setup);
std::unique_ptr<Accumulator> TimelineAccumulator(const Setup& setup);
std::unique_ptr<Accumulator> SharingAccumulator(const Setup& setup, SharingFinder& finder);

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_TALLY_ACCUMULATORS_H_
