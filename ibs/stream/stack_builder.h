#ifndef PMUKIT_IBS_STREAM_STACK_BUILDER_H_
#define PMUKIT_IBS_STREAM_STACK_BUILDER_H_

#include <array>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "pmukit/ibs/capture.h"
#include "pmukit/ibs/stream/chain_reader.h"

namespace pmukit::ibs::internal {

// How many stacks ended in each way.
class StackHealth {
 public:
  void Count(ChainEnd end) { ++counts_[static_cast<size_t>(end)]; }
  void Merge(const StackHealth& other);
  // Of the broken ones.
  void Warn(Capture& capture) const;

 private:
  std::array<uint64_t, 5> counts_ = {};
};

// One worker's way from a sample and the interrupt's call chain to the sample's own stack.
class StackBuilder {
 public:
  StackBuilder(PlaceIndex& index, Namer& namer) : index_(index), namer_(namer) {}

  // All the index's places must have their names.
  void StartBatch();
  // It sets the sample's frames. They run from its own place, and include inlined functions.
  void Build(PlacedSample& sample, std::span<const uint32_t> chain, size_t kernel_count);

  std::span<const uint32_t> FramesOf(const PlacedSample& sample) const {
    return std::span(frames_).subspan(sample.first_frame, sample.frame_count);
  }
  // Of all the batch's samples.
  std::vector<uint32_t>& frames() { return frames_; }

 private:
  struct Code {
    const Function* function;  // The outermost, which is not inlined.
    uint32_t outer;            // The frame that an inlined function lies in, or kNone.
  };

  std::span<const uint32_t> CallersOf(const PlacedSample& sample, std::span<const uint32_t> chain,
                                      size_t kernel_count);
  bool Calls(uint32_t caller, uint32_t callee);

  PlaceIndex& index_;
  Namer& namer_;
  std::vector<Code> codes_;  // By place.
  bool has_inlined_ = false;
  absl::flat_hash_map<std::pair<uint32_t, const Function*>, bool> calls_;
  std::vector<uint32_t> frames_;
};

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_STREAM_STACK_BUILDER_H_
