#ifndef PMUKIT_AIE_EVENTS_H_
#define PMUKIT_AIE_EVENTS_H_

#include <array>
#include <cstdint>
#include <optional>

#include "pmukit/aie/device.h"
#include "pmukit/aie/metric.h"
#include "pmukit/aie/registers.h"

// How a metric becomes an event number, and what else must be set for it.
namespace pmukit::aie::internal {

struct Port {
  uint8_t index = 0;
  bool master = false;

  friend constexpr bool operator==(Port, Port) = default;
};

constexpr Port PortOf(const ModuleFacts& facts, Direction direction, int channel) {
  const auto& ports = facts.ports[static_cast<size_t>(direction)];
  return {static_cast<uint8_t>(ports[0] + (channel * (ports[1] - ports[0]))),
          direction == Direction::kS2mm};
}

// These take numbers that the tables bound. A slot is any of the eight, and a counter any of a
// module.
constexpr PortSelect WithPort(PortSelect word, int slot, Port port) {
  return *word.With<"Port">(slot % 4, port.index)->With<"Master">(slot % 4, port.master ? 1 : 0);
}
constexpr Port PortIn(PortSelect word, int slot) {
  return {static_cast<uint8_t>(*word.Get<"Port">(slot % 4)), *word.Get<"Master">(slot % 4)};
}
constexpr CounterControl WithEvent(CounterControl word, int counter, int event) {
  return *word.With<"Start">(counter % 2, event)->With<"Stop">(counter % 2, event);
}
constexpr ChannelSelect WithChannel(ChannelSelect word, Direction direction, int selector,
                                    int channel) {
  return direction == Direction::kMm2s ? *word.With<"Mm2s">(selector, channel)
                                       : *word.With<"S2mm">(selector, channel);
}
constexpr int ChannelIn(ChannelSelect word, Direction direction, int selector) {
  return static_cast<int>(direction == Direction::kMm2s ? *word.Get<"Mm2s">(selector)
                                                        : *word.Get<"S2mm">(selector));
}

// The event number names a slot, never a channel or a counter.
constexpr int PortEvent(const ModuleFacts& facts, Signal signal, int slot) {
  return facts.slot0_idle + (4 * slot) + static_cast<int>(signal);
}

// `selector` is the channel, except in a memory tile. Returns 0 if there is no such event.
constexpr int DmaEvent(Device device, const Metric& metric, int selector) {
  const int group = FactsOf(device, metric.module).dma_group;
  const bool mm2s = metric.direction == Direction::kMm2s;
  const bool aie1 = device == Device::kAie1;
  // Each kind has four events: S2MM 0 and 1, then MM2S 0 and 1.
  const auto kind = [&](int number, bool exists = true) {
    return group != 0 && exists ? group + 1 + (4 * number) + (mm2s ? 2 : 0) + selector : 0;
  };
  switch (metric.signal) {
    case Signal::kStartTask:
      return kind(0);
    case Signal::kFinishedBd:
      return kind(1);
    case Signal::kFinishedTask:
      return kind(2, !aie1);
    case Signal::kLock:
      return kind(3);
    case Signal::kStreamStarvation:
      return kind(4, !aie1 && !mm2s);
    case Signal::kStreamBackpressure:
      return kind(4, !aie1 && mm2s);
    case Signal::kMemoryBackpressure:
      return kind(5, !aie1 && !mm2s);
    case Signal::kMemoryStarvation:
      return kind(5, !aie1 && mm2s);
    default:
      return 0;
  }
}

// The inverse. The metric's channel is the selector.
constexpr std::optional<Metric> DmaMetricOf(Device device, Module module, int event) {
  const int index = event - FactsOf(device, module).dma_group - 1;
  Metric metric = {module,
                   {},
                   (index & 2) != 0 ? Direction::kMm2s : Direction::kS2mm,
                   static_cast<uint8_t>(index & 1)};
  for (auto signal = static_cast<int>(Signal::kStartTask);
       signal < static_cast<int>(Signal::kDmaActivity); ++signal) {
    metric.signal = static_cast<Signal>(signal);
    if (event != 0 && DmaEvent(device, metric, metric.channel) == event) return metric;
  }
  return std::nullopt;
}

// A signal with an event of its own. That of a group also needs the group's register to be `mask`.
struct PlainEvent {
  uint8_t number = 0;  // 0 if there is none.
  uint8_t group = 0;
  uint32_t mask = 0;
};

constexpr PlainEvent PlainEventOf(Device device, const Metric& metric) {
  constexpr PlainEvent kOfCore[] = {
      {23}, {24}, {25}, {26}, {21}, {22, 2, 0xf}, {28}, {32, 3, 0x1fe0}, {33}, {34},
      {37}, {38}, {39}, {40}, {41}, {42},         {43}};
  constexpr uint32_t kActivityMasks[2][2] = {{0x41000, 0x82000}, {0x500000, 0xa00000}};
  const Signal signal = metric.signal;
  const uint8_t dma_group = FactsOf(device, metric.module).dma_group;
  if (metric.module == Module::kCore && signal >= Signal::kMemoryStall &&
      signal <= Signal::kCascadePut) {
    if (signal == Signal::kTotal && device != Device::kAie2ps) return {};
    return kOfCore[static_cast<int>(signal) - static_cast<int>(Signal::kMemoryStall)];
  }
  if (metric.module == Module::kMemory && signal == Signal::kDmaGroup) {
    return {dma_group, 2, 0xf000};
  }
  if (metric.module == Module::kMemory && signal == Signal::kLockGroup) return {43, 3, 0x55555555};
  if (metric.module == Module::kInterface && signal == Signal::kDmaActivity &&
      device != Device::kAie1) {
    return {dma_group, 1,
            kActivityMasks[static_cast<size_t>(metric.direction)][metric.channel % 2]};
  }
  return {};
}

// A memory module counts a stall of its core through a broadcast line.
constexpr bool IsBroadcast(Device device, const Metric& metric) {
  return device == Device::kAie2ps && metric.module == Module::kMemory &&
         IsCoreStall(metric.signal);
}
constexpr int BroadcastLineOf(Signal stall) {
  constexpr int kLines[] = {12, 15, 14, 13};
  return kLines[static_cast<int>(stall) - static_cast<int>(Signal::kMemoryStall)];
}
constexpr int CoreEventOf(Signal signal) {
  return PlainEventOf(Device::kAie2ps, {Module::kCore, signal}).number;
}

// Whether the module can count the signal, on some channel.
constexpr bool HasSignal(Device device, const Metric& metric) {
  const ModuleFacts& facts = FactsOf(device, metric.module);
  if (IsOfPort(metric.signal)) return facts.port_select != 0;
  return DmaEvent(device, metric, 0) != 0 || PlainEventOf(device, metric).number != 0 ||
         IsBroadcast(device, metric);
}

// The two ends of the range behind Signal::kTotal.
inline constexpr std::array<PcEvent, 2> kWholeProgram = {
    PcEvent().WithFlag<"Valid">(true),
    *PcEvent().WithFlag<"Valid">(true).With<"Address">(PcEvent::kPlacement<"Address">.max_value())};

}  // namespace pmukit::aie::internal

#endif  // PMUKIT_AIE_EVENTS_H_
