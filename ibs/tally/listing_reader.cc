#include <cstdint>
#include <memory>
#include <mutex>
#include <span>

#include "absl/container/flat_hash_set.h"
#include "absl/status/status.h"
#include "pmukit/ibs/tally/accumulators.h"

namespace pmukit::ibs::internal {
namespace {

// A binary's first listing takes far longer than the rest, since it opens the DWARF. So the worker
// that meets a binary first makes one, while the others go on with the capture.
class FirstListings final : public Accumulator {
 public:
  explicit FirstListings(const Setup& setup) : namer_(setup.namer) {}

  void Add(const Worker& worker, const EventKind& /*event*/) override {
    const MappedBinary* last = nullptr;
    for (const PlacedSample& sample : worker.placer->samples()) {
      const Place& place = worker.places()[sample.place]->place;
      if (place.binary == last || place.binary == nullptr) continue;
      last = place.binary;
      if (last->binary.kind == Binary::Kind::kFile && IsNew(last->module)) List(place);
    }
  }

  absl::Status Merge(std::span<const Worker> /*workers*/, size_t /*jobs*/) override {
    return absl::OkStatus();
  }

 private:
  bool IsNew(uint32_t module) {
    const std::lock_guard lock(mutex_);
    return modules_.insert(module).second;
  }

  void List(const Place& place) {
    const std::shared_ptr<BinaryNames> binary = namer_.Load(place.binary);
    if (binary->data() == nullptr) return;
    for (const auto& entry : binary->ListingAt(place.offset).entries) {
      binary->data()->AccessAt(entry.offset);
    }
  }

  Namer& namer_;
  std::mutex mutex_;
  absl::flat_hash_set<uint32_t> modules_;
};

}  // namespace

std::unique_ptr<Accumulator> ListingReader(const Setup& setup) {
  return std::make_unique<FirstListings>(setup);
}

}  // namespace pmukit::ibs::internal
