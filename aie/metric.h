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
  // At the interface. Despite AMD's name it counts stalls: for MM2S, stream backpressure or memory
  // starvation; for S2MM, a lock or memory backpressure.
  kDmaActivity,
  kLockAlone,         // In a memory tile: it waits for a lock, and for nothing else.
  kLockStarvation,    // S2MM in a core tile: the core waits for a lock, and the channel for data.
  kLockBackpressure,  // S2MM in a core tile: the core waits for a lock, and the channel for memory.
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
  kFpOverflow,
  kFpUnderflow,
  kFpInvalid,
  kFpDivideByZero,
  kFpHuge,
  kFpZero,
  kFpTiny,
  kFpInfinity,
  kUserEvent0,
  kUserEvent1,
  // Of the stream port that carries the trace of a core or a memory tile, and, counted in the
  // core, that of its memory module.
  kTraceIdle,
  kTraceRunning,
  kTraceStalled,
  kTraceTlast,
  kMemoryTraceRunning,
  kMemoryTraceStalled,
  // Of a memory module; all but the first, of a memory tile too.
  kDmaGroup,
  kLockGroup,
  kConflictGroup,
  kErrorGroup,
  // Of a memory tile.
  kWatchpointGroup,
  kBank0Conflict,
  kBank1Conflict,
  kBank2Conflict,
  kBank3Conflict,
  kBank4Conflict,
  kBank5Conflict,
  kBank6Conflict,
  kBank7Conflict,
  kBank8Conflict,
  kBank9Conflict,
  kBank10Conflict,
  kBank11Conflict,
  kBank12Conflict,
  kBank13Conflict,
  kBank14Conflict,
  kBank15Conflict,
  // Of the microcontroller in an interface tile. DM2MM copies out of its memory, and MM2DM into it.
  kUcDm2mmFinishedBd,
  kUcDm2mmStarvation,
  kUcDm2mmBackpressure,
  kUcMm2dmFinishedBd,
  kUcMm2dmBackpressure,
  kUcMm2dmStarvation,
  kUcMasterRunning,
  kUcMasterStalled,
  kUcMasterTlast,
  kUcSlaveRunning,
  kUcSlaveStalled,
  kUcSlaveTlast,
  kUcRegisterWrite,
  kUcJumpTaken,
  kUcDataRead,
  kUcDataWrite,
  kUcStreamGet,
  kUcStreamPut,
};

constexpr bool IsOfPort(Signal signal) { return signal <= Signal::kTlast; }
constexpr bool IsOfChannel(Signal signal) { return signal <= Signal::kLockBackpressure; }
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
