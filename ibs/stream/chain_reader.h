#ifndef PMUKIT_IBS_STREAM_CHAIN_READER_H_
#define PMUKIT_IBS_STREAM_CHAIN_READER_H_

#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/node_hash_map.h"
#include "pmukit/common/binary/unwind_rule.h"
#include "pmukit/ibs/stream/place_index.h"
#include "pmukit/ibs/stream/placed_sample.h"
#include "pmukit/ibs/symbols/namer.h"

namespace pmukit::ibs::internal {

// How the user's part of a chain ended.
enum class ChainEnd : uint8_t { kWell, kInJunk, kBeyondCopy, kLost, kMixedRegisters };

// One worker's way from a sample to the places of the interrupt's call chain, which the sample
// holds or which a copy of the user's stack gives.
class ChainReader {
 public:
  struct Chain {
    uint32_t first;         // In places().
    uint32_t kernel_count;  // These come first.
    uint32_t count;
    ChainEnd end;
  };

  ChainReader(PlaceIndex& index, Namer& namer) : index_(index), namer_(namer) {}

  void StartBatch() { places_.clear(); }
  // Frames that lie in no mapping are kJunk, and several in a row are one.
  Chain Read(const TrackedBatch& batch, const PlacedSample& sample);
  const std::vector<uint32_t>& places() const { return places_; }

 private:
  // What unwinding met.
  struct Walk {
    uint64_t caller = 0;       // The address of its second frame.
    bool lacked_rule = false;  // For some code.
    bool went_astray = false;  // It ended where no rule says that the stack does.
  };

  void ReadAddresses(std::string_view addresses, const Mappings* mappings);
  void Unwind(const perfdata::Sample& sample, const TrackedBatch& batch);
  Walk WalkUp(pmukit::internal::Registers registers, const pmukit::internal::StackCopy& stack);
  // For registers that may be mixed. The walk started at `own_frame` of places_.
  void KeepOnlyIfProven(const Walk& walk, size_t own_frame);
  // Whether `address`, which is the place `caller`, ends a direct call of the sample's function.
  bool CallsOwnFunction(uint32_t caller, uint64_t address);
  uint32_t Add(const Mappings& mappings, uint64_t address);
  const pmukit::internal::UnwindRule& RuleAt(uint32_t number, uint64_t address);

  PlaceIndex& index_;
  Namer& namer_;
  std::vector<uint32_t> places_;
  absl::node_hash_map<uint32_t, std::optional<pmukit::internal::UnwindRule>> rules_;  // By place.
  absl::flat_hash_map<std::pair<uint32_t, uint32_t>, bool> calls_;  // By caller and callee.

  // Of the sample being read.
  const PlacedSample* sample_ = nullptr;
  const Context* context_ = nullptr;
  const Mappings* own_mappings_ = nullptr;
  uint64_t own_address_ = 0;
  Chain chain_ = {};
  bool last_was_junk_ = false;
};

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_STREAM_CHAIN_READER_H_
