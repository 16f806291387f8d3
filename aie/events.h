#ifndef PMUKIT_AIE_EVENTS_H_
#define PMUKIT_AIE_EVENTS_H_

#include <array>
#include <cstdint>
#include <optional>

#include "pmukit/aie/device.h"
#include "pmukit/aie/metric.h"
#include "pmukit/aie/plain_events.h"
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
  const DmaEvents& dma = FactsOf(device, metric.module).dma;
  const bool mm2s = metric.direction == Direction::kMm2s;
  const bool aie1 = device == Device::kAie1;
  const auto kind = [&](int number, bool exists = true) {
    return dma.first != 0 && exists
               ? dma.first + (dma.kind_step * number) + (mm2s ? dma.mm2s_offset : 0) +
                     (selector * dma.channel_steps[static_cast<size_t>(metric.direction)])
               : 0;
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
  const ModuleFacts& facts = FactsOf(device, module);
  const DmaEvents& dma = facts.dma;
  if (event < dma.first) return std::nullopt;
  const int index = (event - dma.first) % dma.kind_step;
  const Direction direction = index < dma.mm2s_offset ? Direction::kS2mm : Direction::kMm2s;
  const int channel = index % dma.mm2s_offset / dma.channel_steps[static_cast<size_t>(direction)];
  if (channel >= facts.ChannelsOf(direction)) return std::nullopt;
  Metric metric = {module, {}, direction, static_cast<uint8_t>(channel)};
  for (auto signal = static_cast<int>(Signal::kStartTask);
       signal < static_cast<int>(Signal::kDmaActivity); ++signal) {
    metric.signal = static_cast<Signal>(signal);
    if (event != 0 && DmaEvent(device, metric, metric.channel) == event) return metric;
  }
  return std::nullopt;
}

constexpr bool IsOfTracePort(Signal signal) {
  return signal >= Signal::kTraceIdle && signal <= Signal::kMemoryTraceStalled;
}

// What such a signal watches. The port is 0 if the module does not have it.
struct TraceWatch {
  Port port;
  Signal state;
};
constexpr TraceWatch TraceWatchOf(Device device, const Metric& metric) {
  const uint8_t port = FactsOf(device, metric.module).trace_port;
  const int index = static_cast<int>(metric.signal) - static_cast<int>(Signal::kTraceIdle);
  if (metric.signal <= Signal::kTraceTlast) return {{port}, static_cast<Signal>(index)};
  return {{static_cast<uint8_t>(metric.module == Module::kCore && port != 0 ? port + 1 : 0)},
          metric.signal == Signal::kMemoryTraceRunning ? Signal::kRunning : Signal::kStalled};
}

// These join several events in a combo event.
constexpr bool IsCombo(Signal signal) {
  return signal >= Signal::kLockAlone && signal <= Signal::kLockBackpressure;
}

constexpr bool HasMemoryModule(Device device) {
  return FactsOf(device, Module::kMemory).counters > 0;
}

// The two stalls of a channel other than that on a lock: of its stream, then of its memory.
constexpr std::array<Signal, 2> FlowStallsOf(Direction direction) {
  if (direction == Direction::kMm2s)
    return {Signal::kStreamBackpressure, Signal::kMemoryStarvation};
  return {Signal::kStreamStarvation, Signal::kMemoryBackpressure};
}

constexpr bool HasCombo(Device device, const Metric& metric) {
  if (FactsOf(device).combo_control == 0 || FactsOf(device, metric.module).combo0 == 0)
    return false;
  if (metric.signal == Signal::kLockAlone) return metric.module == Module::kMemoryTile;
  const bool in_memory = metric.signal == Signal::kLockStarvation && HasMemoryModule(device);
  return metric.direction == Direction::kS2mm &&
         metric.module == (in_memory ? Module::kMemory : Module::kCore);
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
// The line on which a memory module tells its core of an S2MM channel's memory backpressure.
constexpr int BackpressureLineOf(int channel) { return 11 - channel; }

constexpr int CoreEventOf(Device device, Signal signal) {
  return PlainEventOf(device, {Module::kCore, signal}).number;
}

// Whether the module can count the signal, on some channel.
constexpr bool HasSignal(Device device, const Metric& metric) {
  const ModuleFacts& facts = FactsOf(device, metric.module);
  if (IsOfPort(metric.signal)) return facts.port_select != 0;
  if (IsOfTracePort(metric.signal)) return TraceWatchOf(device, metric).port != Port();
  if (IsCombo(metric.signal)) return HasCombo(device, metric);
  return DmaEvent(device, metric, 0) != 0 || PlainEventOf(device, metric).number != 0 ||
         IsBroadcast(device, metric);
}

// The two ends of the range behind Signal::kTotal.
constexpr std::array<uint32_t, 2> WholeProgramOf(Device device) {
  const uint32_t valid = PcEvent().WithFlag<"Valid">(true).raw();
  return {valid, valid | FactsOf(device).last_pc};
}

constexpr Direction Opposite(Direction direction) {
  return direction == Direction::kMm2s ? Direction::kS2mm : Direction::kMm2s;
}

// Whether a counter has the DMA group's mask of the other direction than it should.
constexpr bool IsSwapped(const Metric& meant, const std::optional<Metric>& actual) {
  return meant.signal == Signal::kDmaActivity &&
         actual == Metric{meant.module, meant.signal, Opposite(meant.direction), meant.channel};
}

// The values of a combo's logic.
inline constexpr uint32_t kAnd = 0;
inline constexpr uint32_t kAndNot = 1;
inline constexpr uint32_t kOr = 2;

}  // namespace pmukit::aie::internal

#endif  // PMUKIT_AIE_EVENTS_H_
