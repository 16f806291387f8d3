#ifndef PMUKIT_CELL_RUN_H_
#define PMUKIT_CELL_RUN_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "pmukit/common/base/packed.h"

namespace pmukit::cell {

// The PPU state in which the counters run. Problem state is user code.
enum class CountMode : uint8_t { kSupervisor, kHypervisor, kProblem, kAll };

// Four counters of 32 bits, or eight of 16.
enum class Width : uint8_t { k32, k16 };

constexpr size_t CountersOf(Width width) { return width == Width::k32 ? 4 : 8; }
constexpr uint32_t LargestCountOf(Width width) {
  return width == Width::k32 ? UINT32_MAX : UINT16_MAX;
}

// One thing to count.
struct Event {
  uint32_t signal = 0;
  uint32_t count = 0;               // Between two interrupts. With 0, the counter only counts.
  std::optional<bool> cycles = {};  // Or else edges. Empty for cycles where the signal allows it.
  bool positive = true;
  uint8_t spe = 0;
  std::optional<uint8_t> word = {};  // Or either word of a pair, or a lane. Empty for any.
  CountMode mode = CountMode::kAll;

  friend constexpr bool operator==(const Event&, const Event&) = default;
};

// A request to firmware, which connects a group to the debug bus.
struct Route {
  uint16_t group = 0;
  uint8_t words = 0;  // One bit for each word or lane.
  uint8_t spe = 0;
  uint8_t bit = 0;  // The signal, for a lane.

  friend constexpr bool operator==(const Route&, const Route&) = default;
};

// What to program for one measurement. Counter n counts event n.
struct Run {
  constexpr std::span<const Route> routing() const { return {routes.data(), route_count}; }

  uint32_t pm_control = 0;
  uint32_t group_control = 0;
  uint32_t debug_bus_control = 0;
  uint32_t pm_status = 0;  // The interrupt mask.
  uint32_t pm_interval = 0;
  std::array<uint32_t, 8> pm07_control = {};
  std::array<uint32_t, 8> reset = {};  // What each counter starts from.
  std::array<Route, 8> routes = {};
  uint8_t route_count = 0;
};

struct Refusal {
  enum class Rule : uint8_t {
    kNoSuchSignal,
    kNoSuchSpe,
    kWordNotAllowed,
    kCountTooLarge,
    kOutOfCounters,
    kMustRunAlone,  // SPU_CYCLES, or a signal on a lane.
    kOtherCountMode,
    kOutOfSlots,  // The counters would read a third bus word.
    kWordTaken,
  };

  Rule rule;
  size_t event;  // The index of the one that breaks the rule.
};

// Chooses bus words, input slots and counters. It allocates nothing. A lone SPU signal with a count
// also traces that SPU's addresses. A lone kSpuCycles takes no counter: see spu_interval.h.
Packed<Run, Refusal> PackRun(std::span<const Event> events, Width width = Width::k32);

}  // namespace pmukit::cell

#endif  // PMUKIT_CELL_RUN_H_
