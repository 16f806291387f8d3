#ifndef PMUKIT_CELL_REGISTERS_H_
#define PMUKIT_CELL_REGISTERS_H_

#include "pmukit/common/registers/register.h"
#include "pmukit/common/registers/register_value.h"

// Bit 0 is the least significant, as in Linux. Each 32-bit register is the upper half of a 64-bit
// slot at its offset. Bits that no public source uses have no field.
namespace pmukit::cell {
namespace internal {

inline constexpr NamedValue kInputs[] = {{0, "bus"}, {1, "other"}};
inline constexpr NamedValue kPolarities[] = {{0, "negative"}, {1, "positive"}};
inline constexpr NamedValue kCountKinds[] = {{0, "edges"}, {1, "cycles"}};
inline constexpr NamedValue kBusTypes[] = {{0, "ppu"}, {1, "spu"}, {2, "half_rate"}};
inline constexpr NamedValue kTraceModes[] = {{0, "off"}, {2, "occurrence"}};
inline constexpr NamedValue kCountModes[] = {
    {0, "supervisor"}, {1, "hypervisor"}, {2, "problem"}, {3, "all"}};

// clang-format off
inline constexpr auto kPm07Control = DeclareRegister(
    {"pm07_control", 32, "0x440 + 8n", "What counter n counts"}, {
    Field("Enable", Bit(22), "The counter runs"),
    Field("Counts", Bit(23), "Cycles in which the input is active, or its edges").Values(kCountKinds),
    Field("Polarity", Bit(24), "Which level is active").Values(kPolarities),
    Field("Input", Bit(25), "A bit of the debug bus, or another input").Values(kInputs),
    Field("Bit", Bits(30, 26), "The bit of the bus word; of the other inputs, 16 is the clock"),
    Field("Slot", Bit(31), "The input slot, whose word group_control names"),
});

inline constexpr auto kGroupControl = DeclareRegister(
    {"group_control", 32, "0x008", "The two bus words that counters can read"}, {
    Field("Word", Bits(31, 30), "The word that feeds this input slot").Repeated(2, -2),
});

inline constexpr auto kDebugBusControl = DeclareRegister(
    {"debug_bus_control", 32, "0x0a8", "The clock of each part of the debug bus"}, {
    Field("LaneType", Bits(23, 22), "Inferred: the clock of this trigger or event lane").Values(kBusTypes).Repeated(8, -2),
    Field("WordType", Bits(31, 30), "The clock of this word").Values(kBusTypes).Repeated(4, -2),
});

inline constexpr auto kPmControl = DeclareRegister(
    {"pm_control", 32, "0x408", "The monitor as a whole"}, {
    Field("SpuAddressTrace", Bits(10, 9), "Trace SPU addresses; Linux uses 1"),
    Field("Bookmark", Bit(12), "Trace the bookmarks of this PPU thread").Repeated(2, -1),
    Field("ExternalTrace", Bit(15), "Send the trace off the chip"),
    Field("TraceWraps", Bit(17), "A full trace buffer is overwritten"),
    Field("CountMode", Bits(19, 18), "The PPU state in which to count").Values(kCountModes),
    Field("Freeze", Bit(20), "An overflow freezes all counters"),
    Field("Split", Bit(24), "This counter n is two of 16 bits: n, and n + 4").Repeated(4, -1),
    Field("TraceMode", Bits(29, 28), "What the trace buffer records").Values(kTraceModes),
    Field("StopAtMax", Bit(30), "Counters stop at their maximum"),
    Field("Enable", Bit(31), "The monitor runs"),
});

inline constexpr auto kPmStatus = DeclareRegister(
    {"pm_status", 32, "0x400", "Written, the interrupt mask; read, the causes, which it clears"}, {
    Field("TraceUnderflow", Bit(21), "The trace buffer was read while empty"),
    Field("TraceFull", Bit(22), "The trace buffer is full"),
    Field("Interval", Bit(23), "The interval timer ran out"),
    Field("Overflow", Bit(31), "This counter overflowed").Repeated(8, -1),
});

inline constexpr auto kPmInterval = DeclareRegister(
    {"pm_interval", 32, "0x410", "The trace timer"}, {
    Field("Start", Bits(31, 0), "0xffffffff - N records every N cycles, for N from 10").InHex(),
});

inline constexpr auto kPmCounter = DeclareRegister(
    {"pm_counter", 32, "0x418 + 8n", "Physical counter n, which counts upwards"}, {
    Field("Low", Bits(15, 0), "When split, counter n + 4"),
    Field("High", Bits(31, 16), "When split, counter n"),
});

inline constexpr auto kPmStartStop = DeclareRegister(
    {"pm_start_stop", 32, "0x438", "What starts and stops counting"}, {
    Field("StopBookmark", Bit(17), "Stop at a bookmark of this PPU thread").Repeated(2, -1),
    Field("StopOthers", Bits(23, 18), "Further conditions to stop").InHex(),
    Field("StartBookmark", Bit(25), "Start at a bookmark of this PPU thread").Repeated(2, -1),
    Field("StartOthers", Bits(31, 26), "Further conditions to start").InHex(),
});

inline constexpr auto kTraceAddress = DeclareRegister(
    {"trace_address", 32, "0x118", "The state of the trace buffer; writing 0 empties it"}, {
    Field("Records", Bits(9, 0), "How many it holds"),
    Field("Empty", Bit(10), "It holds none"),
    Field("Full", Bit(11), "It holds 1024"),
});

inline constexpr auto kExtTrTimer = DeclareRegister(
    {"ext_tr_timer", 32, "0x120", "The timer of external trace"}, {
    Field("Value", Bits(31, 0), "No public source divides it").InHex(),
});

inline constexpr auto kTraceCycles = DeclareRegister(
    {"trace_cycles", 64, "0x108 and 0x110", "Half an SPU_CYCLES record: SPUs 0-3, then SPUs 4-7"}, {
    Field("Pc", BitsFromTop(0, 15), "The program counter of this SPU").Scaled(4).Repeated(4, 16).InHex(),
});

inline constexpr auto kTraceEvent = DeclareRegister(
    {"trace_event", 64, "0x108", "The first half of an SPU event record"}, {
    Field("Valid", BitFromTop(4), "This address is valid; reportedly unreliable").Repeated(2, 1),
    Field("Address", BitsFromTop(16, 31), "A program counter; Linux takes the second").Scaled(4).Repeated(2, 16).InHex(),
});

inline constexpr auto kUnitMask = DeclareRegister(
    {"unit_mask", 16, "an OProfile event", "How OProfile wants a signal counted"}, {
    Field("Counts", Bit(0), "Cycles in which the signal is active, or its edges").Values(kCountKinds),
    Field("Polarity", Bit(1), "Which level is active").Values(kPolarities),
    Field("Input", Bit(2), "The debug bus, or a lane").Values(kInputs),
    Field("Words", Bits(7, 4), "One bit for each bus word; or a lane: 0-3 triggers, 4-7 events").InHex(),
    Field("BusType", Bits(9, 8), "1 for SPU signals, and otherwise 0"),
    Field("Spe", Bits(15, 12), "The SPE, from 0 to 7"),
});
// clang-format on

}  // namespace internal

using Pm07Control = RegisterValue<internal::kPm07Control>;
using GroupControl = RegisterValue<internal::kGroupControl>;
using DebugBusControl = RegisterValue<internal::kDebugBusControl>;
using PmControl = RegisterValue<internal::kPmControl>;
using PmStatus = RegisterValue<internal::kPmStatus>;
using PmCounter = RegisterValue<internal::kPmCounter>;
using PmStartStop = RegisterValue<internal::kPmStartStop>;
using TraceAddress = RegisterValue<internal::kTraceAddress>;
using TraceCycles = RegisterValue<internal::kTraceCycles>;
using TraceEvent = RegisterValue<internal::kTraceEvent>;
using UnitMask = RegisterValue<internal::kUnitMask>;

}  // namespace pmukit::cell

#endif  // PMUKIT_CELL_REGISTERS_H_
