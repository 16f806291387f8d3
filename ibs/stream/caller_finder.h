#ifndef PMUKIT_IBS_STREAM_CALLER_FINDER_H_
#define PMUKIT_IBS_STREAM_CALLER_FINDER_H_

#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "pmukit/common/access/binary_data.h"
#include "pmukit/common/binary/routines.h"
#include "pmukit/ibs/profile/code_uses.h"
#include "pmukit/ibs/stream/place_index.h"
#include "pmukit/ibs/stream/placed_sample.h"
#include "pmukit/ibs/stream/tracked_batch.h"
#include "pmukit/ibs/symbols/namer.h"

namespace pmukit::ibs::internal {

// A pointer that was passed to a routine such as `memcpy`.
struct Passed {
  uint32_t place;  // It stands for that pointer, as the offset of BinaryData::PassedAt does.
  CodeKey key;
  std::string_view routine;
};

// One worker's step from a clock's sample in such a routine to what its caller passed.
class CallerFinder {
 public:
  // Both must outlive it.
  CallerFinder(PlaceIndex& places, Namer& namer) : places_(places), namer_(namer) {}

  // `access` is in a function that leaves its return address on top of the stack.
  std::optional<Passed> Find(const PlacedSample& sample, const TrackedBatch& batch,
                             const Place& access);

 private:
  using PlaceKey = std::pair<const MappedBinary*, uint64_t>;

  PlaceIndex& places_;
  Namer& namer_;
  absl::flat_hash_map<PlaceKey, BinaryData::Call> calls_;  // By their last bytes.
  absl::flat_hash_map<std::pair<PlaceKey, const pmukit::internal::Routine*>, std::optional<uint8_t>>
      pointers_;
};

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_STREAM_CALLER_FINDER_H_
