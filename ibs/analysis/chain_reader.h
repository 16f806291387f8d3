#ifndef PMUKIT_IBS_ANALYSIS_CHAIN_READER_H_
#define PMUKIT_IBS_ANALYSIS_CHAIN_READER_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/node_hash_map.h"
#include "pmukit/common/binary/unwind_rule.h"
#include "pmukit/ibs/analysis/placed_sample.h"
#include "pmukit/ibs/symbols/namer.h"
#include "pmukit/ibs/symbols/place_index.h"

namespace pmukit::ibs::internal {

// How the user's part of a chain ended.
enum class ChainEnd : uint8_t { kWell, kInJunk, kBeyondCopy, kLost };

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
  void ReadAddresses(std::string_view addresses, const Mappings* mappings);
  void Unwind(const perfdata::Sample& sample, bool is_of_x86_64);
  uint32_t Add(const Mappings& mappings, uint64_t address);
  const pmukit::internal::UnwindRule& RuleAt(uint32_t number, uint64_t address);

  PlaceIndex& index_;
  Namer& namer_;
  std::vector<uint32_t> places_;
  absl::node_hash_map<uint32_t, std::optional<pmukit::internal::UnwindRule>> rules_;  // By place.

  // Of the sample being read.
  const PlacedSample* sample_ = nullptr;
  const Context* context_ = nullptr;
  const Mappings* own_mappings_ = nullptr;
  uint64_t own_address_ = 0;
  Chain chain_ = {};
  bool last_was_junk_ = false;
};

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_ANALYSIS_CHAIN_READER_H_
