#ifndef PMUKIT_AIE_TILE_PLAN_H_
#define PMUKIT_AIE_TILE_PLAN_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "pmukit/aie/device.h"
#include "pmukit/aie/metric.h"

namespace pmukit::aie {

struct Write {
  enum class Purpose : uint8_t {
    kProgramRange,  // `index` is 0 for its start and 1 for its end.
    kGroupMask,     // `index` is a Signal.
    kBroadcast,     // `index` is a Signal, which goes to the tile's other module.
    kBlockBroadcasts,
    kUnblockBroadcasts,
    kChannelSelect,
    kPortSelect,      // `index` is the first slot of the word.
    kZeroCounter,     // `index` is the counter.
    kCounterControl,  // `index` is the first counter of the word.
    kComboInputs,
    kComboControl,
  };

  uint32_t address;
  uint32_t value;
  uint32_t mask;  // The bits to write: all, unless the others belong to someone else.
  Module module;
  Purpose purpose;
  uint8_t index;
};

struct Refusal {
  enum class Rule : uint8_t {
    kNoSuchTile,    // Its address does not exist, or the metrics are of different kinds of tile.
    kNoSuchSignal,  // On that module of that device, in that direction.
    kNoSuchChannel,
    kOutOfCounters,
    kOutOfSelectors,  // A memory tile has DMA events for two channels in each direction.
    kGroupInUse,      // A group has one mask.
    kCombosInUse,     // A module joins two pairs of events, or one set of four.
  };

  Rule rule;
  Metric metric;  // The first that breaks the rule.
};

// Counters, port slots, events and register writes for one tile. It allocates nothing.
class TilePlan {
 public:
  // Replaces the plan. Counters go to the metrics of each module in order, and slots to distinct
  // ports. A core's counters are taken from the top, since the driver scrubs ECC with counter 0.
  [[nodiscard]] std::optional<Refusal> Make(Device device, Tile tile,
                                            std::span<const Metric> metrics);

  // These need a Make that was not refused, and live until the next one.
  std::span<const Write> writes() const { return {writes_.data(), write_count_}; }
  std::span<const Counter> counters() const { return {counters_.data(), counter_count_}; }

 private:
  template <Module kModule>
  class ModulePlanner;

  std::array<Write, 48> writes_;
  std::array<Counter, internal::kMostCounters> counters_;
  size_t write_count_ = 0;
  size_t counter_count_ = 0;
};

}  // namespace pmukit::aie

#endif  // PMUKIT_AIE_TILE_PLAN_H_
