#ifndef PMUKIT_IBS_STREAM_SAMPLE_COUNTS_H_
#define PMUKIT_IBS_STREAM_SAMPLE_COUNTS_H_

#include <cstdint>
#include <span>
#include <vector>

#include "pmukit/ibs/stream/placed_sample.h"

namespace pmukit::ibs::internal {

// Where one worker's samples fell, which gives the warnings about names their weights.
struct SampleCounts {
  void Add(std::span<const PlacedSample> samples, size_t places) {
    by_place.resize(places);
    for (const PlacedSample& sample : samples) {
      ++by_place[sample.place];
      of_guests += IsOfGuest(*sample.raw->record) ? 1 : 0;
    }
  }

  std::vector<uint64_t> by_place;
  uint64_t of_guests = 0;
};

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_STREAM_SAMPLE_COUNTS_H_
