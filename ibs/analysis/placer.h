#ifndef PMUKIT_IBS_ANALYSIS_PLACER_H_
#define PMUKIT_IBS_ANALYSIS_PLACER_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "pmukit/ibs/analysis/batch_reader.h"
#include "pmukit/ibs/analysis/sample_filter.h"
#include "pmukit/ibs/symbols/namer.h"
#include "pmukit/ibs/symbols/place_index.h"

namespace pmukit::ibs::internal {

// A sample that passed the filter. Places are numbers in its worker's PlaceIndex.
struct PlacedSample {
  const RawSample* raw;
  Moment moment;
  uint64_t period;
  uint32_t context;  // In its batch.
  uint32_t place;
  uint32_t first_more;
  uint32_t more_count;
};

// One worker's step from a batch to the samples that count, and their places.
class Placer {
 public:
  // What to place besides a sample's own address.
  enum class More : uint8_t { kNothing, kCallChain, kBranchTarget };

  Placer(SampleFilter& filter, PlaceRegistry& registry, Namer& namer, More more)
      : filter_(filter), namer_(namer), more_(more), places_(registry) {}

  // Fill the batch, and then place it.
  TrackedBatch& batch() { return batch_; }
  absl::Status Place();

  const TrackedBatch& batch() const { return batch_; }
  std::span<const PlacedSample> samples() const { return samples_; }
  const Thread& ThreadOf(const PlacedSample& sample) const {
    return batch_.contexts[sample.context].thread;
  }
  // Its call chain, from where the interrupt came; or the target of the branch, if it took one.
  std::span<const uint32_t> MoreOf(const PlacedSample& sample) const {
    return std::span(more_places_).subspan(sample.first_more, sample.more_count);
  }

  PlaceIndex& places() { return places_; }
  const PlaceIndex& places() const { return places_; }
  // For work that needs names as it goes. By number, all the places so far, with their names.
  absl::StatusOr<std::span<KnownPlace* const>> NamedPlaces();

 private:
  void PlaceOwnAddresses();
  absl::Status DropOtherSymbols();
  void PlaceCallChain(const PlacedSample& sample);
  void PlaceBranchTarget(const PlacedSample& sample);

  SampleFilter& filter_;
  Namer& namer_;
  const More more_;
  TrackedBatch batch_;
  PlaceIndex places_;
  size_t named_count_ = 0;
  std::vector<PlacedSample> samples_;
  std::vector<uint32_t> more_places_;
  std::vector<bool> event_passes_;
  std::vector<bool> place_passes_;
};

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_ANALYSIS_PLACER_H_
