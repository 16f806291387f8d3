#include <deque>
#include <vector>

#include "pmukit/ibs/tally/accumulators.h"

namespace pmukit::ibs::internal {
namespace {

class Sharing final : public Accumulator {
 public:
  Sharing(const Setup& setup, SharingFinder& finder) : namer_(setup.namer), finder_(finder) {
    while (parts_.size() < setup.workers) parts_.emplace_back(namer_, finder.candidates());
  }

  void Add(const Worker& worker, const EventKind& /*event*/) override {
    AccessTally& part = parts_[worker.number];
    part.Add(*worker.placer, worker.threads, worker.facts);
    part.AddSightings(*worker.placer, worker.facts);
  }

  bool IsFull(const Worker& worker) const override { return parts_[worker.number].full(); }

  void ListPlaces(const Worker& worker, std::vector<KnownPlace*>& places) override {
    parts_[worker.number].ListPlaces(worker.places(), places);
  }

  absl::Status Merge(std::span<const Worker> workers, size_t /*jobs*/) override {
    for (const Worker& worker : workers)
      finder_.Merge(parts_[worker.number], worker.places(), worker.threads);
    return absl::OkStatus();
  }

  absl::Status EndCapture(std::span<const Worker> /*workers*/) override {
    finder_.EndCapture();
    return absl::OkStatus();
  }

 private:
  Namer& namer_;
  SharingFinder& finder_;
  std::deque<AccessTally> parts_;
};

}  // namespace

std::unique_ptr<Accumulator> SharingAccumulator(const Setup& setup, SharingFinder& finder) {
  return std::make_unique<Sharing>(setup, finder);
}

}  // namespace pmukit::ibs::internal
