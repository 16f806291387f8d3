#ifndef PMUKIT_AIE_PLAIN_EVENTS_H_
#define PMUKIT_AIE_PLAIN_EVENTS_H_

#include <cstddef>
#include <cstdint>
#include <optional>

#include "pmukit/aie/device.h"
#include "pmukit/aie/metric.h"
#include "pmukit/common/registers/generation_set.h"

// The signals that have events of their own.
namespace pmukit::aie::internal {

// A group's event also needs the group's register to be `mask`. One without a mask keeps the
// register as it is after a reset, with every member on.
struct PlainEvent {
  uint8_t number = 0;  // 0 if there is none.
  uint8_t group = 0;
  uint32_t mask = 0;
};

// The signals from `first` to `last` have consecutive numbers.
struct PlainEventRow {
  GenerationSet devices;
  Module module;
  Signal first;
  Signal last = first;
  PlainEvent event;
};

namespace plain_events {

using enum Module;
using enum Signal;

inline constexpr GenerationSet kAie1 = GenerationSet::Of(Device::kAie1);
inline constexpr GenerationSet kAie2ps = GenerationSet::Of(Device::kAie2ps);
inline constexpr GenerationSet kAie4 = GenerationSet::Of(Device::kAie4);
inline constexpr GenerationSet kEarlier = GenerationSet::Before(Device::kAie4);
inline constexpr GenerationSet kAie2s = kEarlier - kAie1;

// clang-format off
inline constexpr PlainEventRow kRows[] = {
    {.devices = kAie2ps, .module = kCore, .first = kTotal, .event = {21}},
    {.devices = kEarlier, .module = kCore, .first = kGroupStall, .event = {.number = 22, .group = 2, .mask = 0xf}},
    {.devices = kEarlier, .module = kCore, .first = kMemoryStall, .last = kLockStall, .event = {23}},
    {.devices = kEarlier, .module = kCore, .first = kActive, .event = {28}},
    {.devices = kEarlier, .module = kCore, .first = kProgramFlow, .event = {.number = 32, .group = 3, .mask = 0x1fe0}},
    {.devices = kEarlier, .module = kCore, .first = kInstructionEvent0, .last = kInstructionEvent1, .event = {33}},
    {.devices = kEarlier, .module = kCore, .first = kVector, .last = kCascadePut, .event = {37}},
    {.devices = kAie1, .module = kCore, .first = kFpOverflow, .last = kFpDivideByZero, .event = {50}},
    {.devices = kAie2s, .module = kCore, .first = kFpHuge, .last = kFpZero, .event = {50}},
    {.devices = kAie2s, .module = kCore, .first = kFpInvalid, .event = {52}},
    {.devices = kAie2s, .module = kCore, .first = kFpInfinity, .event = {53}},
    {.devices = kEarlier, .module = kCore, .first = kUserEvent0, .last = kUserEvent1, .event = {124}},

    {.devices = kAie1, .module = kMemory, .first = kDmaGroup, .event = {.number = 20, .group = 2, .mask = 0xf000}},
    {.devices = kAie2s, .module = kMemory, .first = kDmaGroup, .event = {.number = 18, .group = 2, .mask = 0xf000}},
    {.devices = kEarlier, .module = kMemory, .first = kLockGroup, .event = {.number = 43, .group = 3, .mask = 0x55555555}},
    {.devices = kEarlier, .module = kMemory, .first = kConflictGroup, .event = {.number = 76, .group = 4, .mask = 0xff}},
    {.devices = kEarlier, .module = kMemory, .first = kErrorGroup, .event = {.number = 86, .group = 5}},

    {.devices = kAie2s, .module = kMemoryTile, .first = kWatchpointGroup, .event = {.number = 15, .group = 1}},
    {.devices = kAie2s, .module = kMemoryTile, .first = kLockGroup, .event = {.number = 45, .group = 3}},
    {.devices = kAie2s, .module = kMemoryTile, .first = kConflictGroup, .event = {.number = 111, .group = 5}},
    {.devices = kAie2s, .module = kMemoryTile, .first = kBank0Conflict, .last = kBank15Conflict, .event = {112}},
    {.devices = kAie2s, .module = kMemoryTile, .first = kErrorGroup, .event = {.number = 128, .group = 6}},

    // Its mask depends on the channel.
    {.devices = kAie2s, .module = kInterface, .first = kDmaActivity, .event = {.number = 13, .group = 1}},
    {.devices = kAie2ps, .module = kInterface, .first = kUcDm2mmFinishedBd, .event = {187}},
    {.devices = kAie2ps, .module = kInterface, .first = kUcMm2dmFinishedBd, .event = {188}},
    {.devices = kAie2ps, .module = kInterface, .first = kUcDm2mmStarvation, .last = kUcDm2mmBackpressure, .event = {191}},
    {.devices = kAie2ps, .module = kInterface, .first = kUcMm2dmBackpressure, .last = kUcMm2dmStarvation, .event = {193}},
    {.devices = kAie2ps, .module = kInterface, .first = kUcMasterRunning, .last = kUcMasterTlast, .event = {210}},
    {.devices = kAie2ps, .module = kInterface, .first = kUcSlaveRunning, .last = kUcSlaveTlast, .event = {214}},
    {.devices = kAie2ps, .module = kInterface, .first = kUcRegisterWrite, .event = {226}},
    {.devices = kAie2ps, .module = kInterface, .first = kUcJumpTaken, .event = {228}},
    {.devices = kAie2ps, .module = kInterface, .first = kUcDataRead, .last = kUcDataWrite, .event = {230}},
    {.devices = kAie2ps, .module = kInterface, .first = kUcStreamGet, .last = kUcStreamPut, .event = {233}},

    {.devices = kAie4, .module = kCore, .first = kTotal, .event = {45}},
    {.devices = kAie4, .module = kCore, .first = kGroupStall, .event = {.number = 49, .group = 2, .mask = 0xf}},
    {.devices = kAie4, .module = kCore, .first = kMemoryStall, .last = kLockStall, .event = {50}},
    {.devices = kAie4, .module = kCore, .first = kActive, .event = {55}},
    {.devices = kAie4, .module = kCore, .first = kInstructionEvent0, .last = kInstructionEvent1, .event = {62}},
    {.devices = kAie4, .module = kCore, .first = kVector, .event = {70}},
    {.devices = kAie4, .module = kCore, .first = kStore, .event = {76}},
    {.devices = kAie4, .module = kCore, .first = kStreamPut, .last = kCascadePut, .event = {79}},
    {.devices = kAie4, .module = kCore, .first = kFpHuge, .event = {91}},
    {.devices = kAie4, .module = kCore, .first = kFpTiny, .event = {92}},
    {.devices = kAie4, .module = kCore, .first = kFpInvalid, .event = {93}},
    {.devices = kAie4, .module = kCore, .first = kFpInfinity, .event = {94}},
    {.devices = kAie4, .module = kCore, .first = kConflictGroup, .event = {.number = 208, .group = 11}},
    {.devices = kAie4, .module = kCore, .first = kUserEvent0, .last = kUserEvent1, .event = {235}},
    {.devices = kAie4, .module = kInterface, .first = kUcRegisterWrite, .event = {204}},
    {.devices = kAie4, .module = kInterface, .first = kUcJumpTaken, .event = {206}},
    {.devices = kAie4, .module = kInterface, .first = kUcDataRead, .last = kUcDataWrite, .event = {208}},
    {.devices = kAie4, .module = kInterface, .first = kUcStreamGet, .last = kUcStreamPut, .event = {211}},
};
// clang-format on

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
