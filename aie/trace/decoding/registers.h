#ifndef PMUKIT_AIE_TRACE_DECODING_REGISTERS_H_
#define PMUKIT_AIE_TRACE_DECODING_REGISTERS_H_

#include <cstdint>

#include "pmukit/aie/device.h"
#include "pmukit/aie/registers.h"
#include "pmukit/aie/trace_layouts.h"
#include "pmukit/common/registers/register_value.h"

// The values of the registers of a trace unit, and of the header of its packets.
namespace pmukit::aie::trace {

// The values are the hardware's. Only a core has a choice.
enum class Mode : uint8_t { kEventTime = 0, kEventPc = 1, kExecution = 2 };

inline constexpr int kPositions = 8;  // The events that one unit traces.

namespace internal {

// Where a module has them.
struct TraceRegisters : aie::internal::EventRegisters {
  using EventRegisters::EventRegisters;

  constexpr uint32_t timer_control() const { return base; }
  constexpr uint32_t event_generate() const { return base + 0x8; }
  constexpr uint32_t control0() const { return base + 0xd0; }
  constexpr uint32_t control1() const { return base + 0xd4; }
  constexpr uint32_t events(int position) const { return base + 0xe0 + (position / 4 * 4); }
  constexpr uint32_t edge_control() const { return base + 0x408; }
};

}  // namespace internal

using Control0 = RegisterValue<internal::kControl0>;
using Control1 = RegisterValue<internal::kControl1>;
using UnitStatus = RegisterValue<internal::kStatus>;
using Events = RegisterValue<internal::kEvents>;
using PacketHeader = RegisterValue<internal::kPacketHeader>;
using TimerControl = RegisterValue<internal::kTimerControl>;
using EventGenerate = RegisterValue<internal::kEventGenerate>;
using WideBroadcast = RegisterValue<internal::kWideBroadcast>;
using EdgeControl = RegisterValue<internal::kEdgeControl>;

}  // namespace pmukit::aie::trace

#endif  // PMUKIT_AIE_TRACE_DECODING_REGISTERS_H_
