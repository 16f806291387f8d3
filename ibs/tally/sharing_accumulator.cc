#include <utility>
#include <vector>

#include "pmukit/ibs/tally/accumulators.h"

namespace pmukit::ibs::internal {
namespace {

class Sharing final : public Accumulator {
 public:
  Sharing(const Setup& setup, SharingFinder& finder)
      : namer_(setup.namer), finder_(finder), parts_(setup.workers) {}

  void Add(const Worker& worker, const EventKind& /*event*/) override {
    Part& part = parts_[worker.number];
    part.accesses.Add(*worker.placer, worker.threads, worker.facts);
    if (namer_.symbols() != nullptr) part.mappings.Add(*worker.placer, worker.facts);
  }

  bool IsFull(const Worker& worker) const override { return parts_[worker.number].accesses.full(); }

  void ListPlaces(const Worker& worker, std::vector<KnownPlace*>& places) override {
    parts_[worker.number].accesses.ListPlaces(worker.places(), places);
  }

  absl::Status Merge(std::span<const Worker> workers, size_t /*jobs*/) override {
    for (const Worker& worker : workers)
      finder_.Merge(parts_[worker.number].accesses, worker.places(), worker.threads);
    return absl::OkStatus();
  }

  absl::Status EndCapture(std::span<const Worker> workers) override {
    if (namer_.symbols() == nullptr) return absl::OkStatus();
    ContendedMappings mappings;
    std::vector<KnownPlace*> places;
    for (const Worker& worker : workers) {
      mappings.Merge(std::exchange(parts_[worker.number].mappings, {}));
      places.insert(places.end(), worker.places().begin(), worker.places().end());
    }
    finder_.NameData(mappings, places, namer_);
    return absl::OkStatus();
  }

 private:
  struct alignas(64) Part {
    AccessTally accesses;
    ContendedMappings mappings;
  };

  Namer& namer_;
  SharingFinder& finder_;
  std::vector<Part> parts_;
};

}  // namespace

std::unique_ptr<Accumulator> SharingAccumulator(const Setup& setup, SharingFinder& finder) {
  return std::make_unique<Sharing>(setup, finder);
}

}  // namespace pmukit::ibs::internal
