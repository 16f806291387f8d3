#ifndef PMUKIT_AIE_PLAIN_EVENTS_H_
#define PMUKIT_AIE_PLAIN_EVENTS_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "pmukit/aie/device.h"
#include "pmukit/aie/event_table.h"
#include "pmukit/aie/metric.h"
#include "pmukit/common/registers/generation_set.h"

// The signals that have events of their own.
namespace pmukit::aie::internal {

// `group` and `mask` are as in event_table::Signals.
struct PlainEvent {
  uint8_t number = 0;  // 0 if there is none.
  uint8_t group = 0;
  uint32_t mask = 0;
};

// The signals from `first` to `last` have consecutive numbers.
struct PlainEventRow {
  GenerationSet devices = GenerationSet::None();
  Module module = {};
  Signal first = {};
  Signal last = {};
  PlainEvent event = {};
};

namespace plain_events {

template <typename Visit>
constexpr void ForEachRow(const Visit& visit) {
  for (const Module module :
       {Module::kCore, Module::kMemory, Module::kMemoryTile, Module::kInterface}) {
    for (const event_table::EventRow& row : event_table::kRows[static_cast<size_t>(module)]) {
      if (!row.signals) continue;
      visit(
          PlainEventRow{row.devices,
                        module,
                        row.signals->first,
                        row.signals->last,
                        {static_cast<uint8_t>(row.first), row.signals->group, row.signals->mask}});
    }
  }
}

// The rows of the table of events that have signals.
inline constexpr auto kRows = [] {
  constexpr size_t kCount = [] {
    size_t count = 0;
    ForEachRow([&](const PlainEventRow& /*row*/) { ++count; });
    return count;
  }();
  std::array<PlainEventRow, kCount> rows = {};
  size_t count = 0;
  ForEachRow([&](const PlainEventRow& row) { rows[count++] = row; });
  return rows;
}();

// Of the interface's DMA group, by direction and channel. XDP gives each to the other direction.
inline constexpr uint32_t kStallMasks[2][2] = {{0x500000, 0xa00000}, {0x41000, 0x82000}};

}  // namespace plain_events

constexpr PlainEvent PlainEventOf(Device device, const Metric& metric) {
  for (const PlainEventRow& row : plain_events::kRows) {
    if (metric.signal < row.first || metric.signal > row.last || row.module != metric.module ||
        !row.devices.contains(device)) {
      continue;
    }
    PlainEvent event = row.event;
    event.number += static_cast<int>(metric.signal) - static_cast<int>(row.first);
    if (metric.signal == Signal::kDmaActivity) {
      event.mask =
          plain_events::kStallMasks[static_cast<size_t>(metric.direction)][metric.channel % 2];
    }
    return event;
  }
  return {};
}

// The inverse, whatever the group's register holds.
constexpr std::optional<Signal> PlainSignalOf(Device device, Module module, int event) {
  for (const PlainEventRow& row : plain_events::kRows) {
    const int signal = static_cast<int>(row.first) + event - row.event.number;
    if (row.module == module && row.devices.contains(device) && event >= row.event.number &&
        signal <= static_cast<int>(row.last)) {
      return static_cast<Signal>(signal);
    }
  }
  return std::nullopt;
}

}  // namespace pmukit::aie::internal

#endif  // PMUKIT_AIE_PLAIN_EVENTS_H_
