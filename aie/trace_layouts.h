#ifndef PMUKIT_AIE_TRACE_LAYOUTS_H_
#define PMUKIT_AIE_TRACE_LAYOUTS_H_

#include "pmukit/aie/device.h"
#include "pmukit/common/registers/register.h"

// The registers of a trace unit, and the header of its packets. A location is that in a core or an
// interface tile; a memory module has 0x14000 in place of 0x34000, and a memory tile 0x94000.
namespace pmukit::aie::trace::internal {

inline constexpr GenerationSet kLaterDevices =
    GenerationSet::Of(Device::kAie2, Device::kAie2p, Device::kAie2ps);
inline constexpr GenerationSet kTracedDevices =
    GenerationSet::Of(Device::kAie1, Device::kAie2, Device::kAie2p, Device::kAie2ps);

inline constexpr NamedValue kModes[] = {{0, "event_time"}, {1, "event_pc"}, {2, "execution"}};
inline constexpr NamedValue kStates[] = {{0, "idle"}, {1, "running"}, {3, "overrun"}};
inline constexpr NamedValue kPacketTypes[] = {
    {0, "core"}, {1, "memory"}, {2, "interface"}, {3, "memory_tile"}, {4, "xdp_interface"}};

// clang-format off
inline constexpr auto kControl0 = DeclareRegister(
    {"trace_control0", 32, "0x340d0; memory 0x140d0; memory tile 0x940d0", "When a trace unit records, and what", kTracedDevices}, {
    Field("Mode", Bits(1, 0), "In a core; other modules have event-time mode alone").Values(kModes),
    Field("Start", Bits(23, 16), "The event that starts the trace"),
    Field("Stop", Bits(31, 24), "The event that stops it"),
});

inline constexpr auto kControl1 = DeclareRegister(
    {"trace_control1", 32, "0x340d4; memory 0x140d4; memory tile 0x940d4", "The header of a trace unit's packets", kTracedDevices}, {
    Field("Id", Bits(4, 0), "The stream switches route by it"),
    Field("Type", Bits(14, 12), "By convention, the kind of module").Values(kPacketTypes),
});

inline constexpr auto kStatus = DeclareRegister(
    {"trace_status", 32, "0x340d8; memory 0x140d8; memory tile 0x940d8", "What a trace unit is doing", kTracedDevices}, {
    Field("Mode", Bits(2, 0), "Its mode").Values(kModes),
    Field("State", Bits(9, 8), "An overrun loses events").Values(kStates),
});

inline constexpr auto kEvents = DeclareRegister(
    {"trace_events", 32, "0x340e0; memory 0x140e0; memory tile 0x940e0", "The events in positions 0-3; the next word has 4-7", kTracedDevices}, {
    Field("Event", Bits(7, 0), "The event; 0 is none").Repeated(4, 8),
});

inline constexpr auto kPacketHeader = DeclareRegister(
    {"trace_packet_header", 32, "the first of a packet's 8 words", "Which trace unit sent a packet", kTracedDevices}, {
    Field("Id", Bits(4, 0), "From trace_control1"),
    Field("Type", Bits(14, 12), "From trace_control1").Values(kPacketTypes),
    Field("Row", Bits(20, 16), "Row 0 is the interface"),
    Field("Column", Bits(27, 21), "In the whole array, not the partition"),
    Field("Parity", Bit(31), "It makes the count of ones odd"),
});

inline constexpr auto kTimerControl = DeclareRegister(
    {"timer_control", 32, "0x34000; memory 0x14000; memory tile 0x94000", "When a module's timer is zeroed", kTracedDevices}, {
    Field("ResetEvent", Bits(15, 8), "The event that zeroes it"),
    Field("Reset", Bit(31), "Writing 1 zeroes it now"),
});

inline constexpr auto kEventGenerate = DeclareRegister(
    {"event_generate", 32, "0x34008; memory 0x14008; memory tile 0x94008", "Raises an event when it is written", kTracedDevices}, {
    Field("Event", Bits(7, 0), "The event"),
});

inline constexpr auto kWideBroadcast = DeclareRegister(
    {"wide_broadcast", 32, "memory tile 0x94010 + 4n; AIE2PS interface 0x34010 + 4n", "What broadcast line n carries, where events have 8 bits", kLaterDevices}, {
    Field("Event", Bits(7, 0), "The event"),
});

inline constexpr auto kEdgeControl = DeclareRegister(
    {"edge_control", 32, "0x34408; memory 0x14408; memory tile 0x94408", "The two edge detectors of a module", kLaterDevices}, {
    Field("Event", Bits(7, 0), "The event that is watched").Repeated(2, 16),
    Field("Rising", Bit(9), "Fire when it begins").Repeated(2, 16),
    Field("Falling", Bit(10), "Fire when it ends").Repeated(2, 16),
});
// clang-format on

}  // namespace pmukit::aie::trace::internal

#endif  // PMUKIT_AIE_TRACE_LAYOUTS_H_
