#ifndef PMUKIT_AIE_METRIC_H_
#define PMUKIT_AIE_METRIC_H_

#include <cstdint>

#include "pmukit/aie/device.h"

namespace pmukit::aie {

// What a counter can count the cycles of. A later release may renumber these.
enum class Signal : uint8_t {
  // Of the stream port of a DMA channel.
  kIdle,
  kRunning,
  kStalled,
  kTlast,
  // Of a DMA channel.
  kStartTask,
  kFinishedBd,
  kFinishedTask,
  kLock,
  kStreamStarvation,    // S2MM
  kStreamBackpressure,  // MM2S
  kMemoryBackpressure,  // S2MM
  kMemoryStarvation,    // MM2S
  kDmaActivity,         // At the interface.
  // Of a core. On AIE2PS, its memory module can count the four stalls too.
  kMemoryStall,
  kStreamStall,
  kCascadeStall,
  kLockStall,
  kTotal,  // The program counter is anywhere in program memory.
  kGroupStall,
  kActive,
  kProgramFlow,
  kInstructionEvent0,
  kInstructionEvent1,
  kVector,
  kLoad,
  kStore,
  kStreamGet,
  kStreamPut,
  kCascadeGet,
  kCascadePut,
  // Of a memory module.
  kDmaGroup,
  kLockGroup,
};

constexpr bool IsOfPort(Signal signal) { return signal <= Signal::kTlast; }
constexpr bool IsOfChannel(Signal signal) { return signal <= Signal::kDmaActivity; }
constexpr bool IsCoreStall(Signal signal) {
  return signal >= Signal::kMemoryStall && signal <= Signal::kLockStall;
}

// One thing to count. Leave the direction and channel alone unless the signal is of a channel.
struct Metric {
  Module module = Module::kInterface;
  Signal signal = Signal::kRunning;
  Direction direction = Direction::kMm2s;
  uint8_t channel = 0;

  friend constexpr auto operator<=>(const Metric&, const Metric&) = default;
};

struct Counter {
  Tile tile;
  int index = 0;  // Within the module.
  Metric metric;

  friend constexpr bool operator==(const Counter&, const Counter&) = default;
};

}  // namespace pmukit::aie

#endif  // PMUKIT_AIE_METRIC_H_
