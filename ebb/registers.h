#ifndef PMUKIT_EBB_REGISTERS_H_
#define PMUKIT_EBB_REGISTERS_H_

#include "pmukit/common/registers/register.h"
#include "pmukit/common/registers/register_value.h"
#include "pmukit/ebb/cpu.h"

// Bit 0 is the least significant, as in Linux; IBM's manuals call it bit 63. Repeated fields are
// numbered by counter, from 1.
namespace pmukit::ebb {
namespace internal {

inline constexpr GenerationSet kP8 = GenerationSet::Of(Cpu::kPower8);
inline constexpr GenerationSet kP9 = GenerationSet::Of(Cpu::kPower9);
inline constexpr GenerationSet kP10 = GenerationSet::Of(Cpu::kPower10);

inline constexpr NamedValue kBranchFilters[] = {{0, "all"}, {1, "calls"}};
inline constexpr NamedValue kPower10BranchFilters[] = {
    {0, "all"}, {1, "calls"}, {2, "indirect_calls"}, {3, "conditional"}};
inline constexpr NamedValue kCounterAccess[] = {{2, "user_writes_six_pmcs"}};
inline constexpr NamedValue kSampledTypes[] = {{1, "load"}, {2, "store"}};
inline constexpr NamedValue kPower10SampledTypes[] = {{1, "load"}, {2, "store"}, {7, "larx_stcx"}};

// clang-format off
inline constexpr auto kEventCode = DeclareRegister(
    {"event_code", 64, "perf_event_attr.config", "A raw event code, as Linux takes it"}, {
    Field("Selector", Bits(7, 0), "The event within its unit").InHex(),
    Field("Marked", Bit(8), "Count only sampled instructions"),
    Field("RadixScope", Bit(9), "Radix scope qualifier").Only(kP10),
    Field("Combine", Bit(11), "How the unit's event bus is combined").Only(kP8),
    Field("Combine", Bits(11, 10), "How the unit's event bus is combined").Only(kP9 | kP10),
    Field("Unit", Bits(15, 12), "The unit that raises the event; 6 to 9 are L2 and L3"),
    Field("Pmc", Bits(19, 16), "The counter; 0 is any of PMC1 to PMC4"),
    Field("L1Qualifier", Bits(21, 20), "Which L1 reloads count"),
    Field("IsL1", Bit(22), "On POWER8, L1Qualifier applies").Only(kP8 | kP9),
    Field("CacheBank", Bit(23), "Top bit of the cache select; it reaches no register").Only(kP8 | kP9),
    Field("SdarMode", Bits(23, 22), "What updates SDAR; 0 means 2").Only(kP10),
    Field("SampleMode", Bits(25, 24), "Marked events: the sampling mode"),
    Field("SampleEligibility", Bits(28, 26), "Marked events: which instructions may be sampled"),
    Field("ThresholdSelect", Bits(31, 29), "What the threshold counter counts"),
    Field("ThresholdStop", Bits(35, 32), "What stops it; for a fabric match, the low half of that"),
    Field("ThresholdStart", Bits(39, 36), "What starts it; for a fabric match, the high half"),
    Field("ThresholdMantissa", Bits(46, 40), "The threshold is this times 4^exponent").Only(kP8 | kP9),
    Field("ThresholdExponent", Bits(49, 47), "Exponent of the threshold").Only(kP8 | kP9),
    Field("SdarMode", Bits(51, 50), "What updates SDAR; 0 means 2").Only(kP9),
    Field("L2L3Select", Bits(44, 40), "Unit 6: the L2 or L3 event group").Only(kP10),
    Field("Source", Bits(59, 45), "The counter's field of MMCR3").InHex().Only(kP10),
    Field("BhrbFilter", Bits(61, 60), "Which branches are recorded").Values(kBranchFilters).Only(kP8 | kP9),
    Field("BhrbFilter", Bits(61, 60), "Which branches are recorded").Values(kPower10BranchFilters).Only(kP10),
    Field("Bhrb", Bit(62), "Record branch history"),
    Field("Ebb", Bit(63), "Deliver overflows as event-based branches"),
});

inline constexpr auto kEventConfig1 = DeclareRegister(
    {"event_config1", 64, "perf_event_attr.config1", "The second word of an event", kP10}, {
    Field("Threshold", Bits(17, 0), "The threshold; above 261120 it is capped"),
});

inline constexpr auto kPmc = DeclareRegister({"pmc", 32, "SPR 771 to 776", "A counter"}, {
    Field("Count", Bits(30, 0), "Counts upwards from the preload"),
    Field("Overflow", Bit(31), "The counter raises an alert"),
});

inline constexpr auto kBescr = DeclareRegister(
    {"bescr", 64, "SPR 806", "Branch event status and control"}, {
    Field("PMEO", Bit(0), "A monitor event occurred"),
    Field("EEO", Bit(1), "An external event occurred"),
    Field("PME", Bit(32), "Monitor events cause branches"),
    Field("EE", Bit(33), "External events cause branches"),
    Field("GE", Bit(63), "Global enable; delivery clears it, and rfebb 1 sets it"),
});

inline constexpr auto kMmcr0 = DeclareRegister(
    {"mmcr0", 64, "SPR 779", "Freezes and alerts; a program may change FC, PMAE and PMAO"}, {
    Field("FCHV", Bit(0), "Freeze in the hypervisor"),
    Field("FCWAIT", Bit(1), "Freeze while waiting"),
    Field("FC56", Bit(4), "Freeze PMC5 and PMC6"),
    Field("FC14", Bit(5), "Freeze PMC1 to PMC4"),
    Field("PMAO", Bit(7), "An alert occurred"),
    Field("C56RUN", Bit(8), "PMC5 and PMC6 count whatever the run latch says"),
    Field("PMCCEXT", Bit(9), "Extends PMCC").Only(kP10),
    Field("PMAO_SYNC", Bit(11), "Linux's mark for an alert that it must raise again"),
    Field("TRIGGER", Bit(13), "The other counters wait for PMC1 to overflow"),
    Field("PMCjCE", Bit(14), "An overflow of PMC2 to PMC6 raises an alert"),
    Field("PMC1CE", Bit(15), "An overflow of PMC1 raises an alert"),
    Field("PMCC", Bits(19, 18), "What a program may access").Values(kCounterAccess),
    Field("EBE", Bit(20), "Alerts become event-based branches"),
    Field("BHRBA", Bit(21), "A program may read the branch history"),
    Field("TBEE", Bit(22), "Time base transitions raise alerts"),
    Field("FCECE", Bit(25), "An alert freezes the counters"),
    Field("PMAE", Bit(26), "Alerts are armed; Linux calls it PMXE"),
    Field("FCM0", Bit(27), "Freeze while the process is not marked"),
    Field("FCM1", Bit(28), "Freeze while the process is marked"),
    Field("FCP", Bit(29), "Freeze in user code"),
    Field("FCS", Bit(30), "Freeze in the kernel"),
    Field("FC", Bit(31), "Freeze all counters"),
});

inline constexpr auto kMmcr1 = DeclareRegister(
    {"mmcr1", 64, "SPR 782", "What PMC1 to PMC4 count"}, {
    Field("Selector", Bits(31, 24), "The event within its unit").Repeated(4, -8, 1).InHex(),
    Field("Combine", Bit(35), "How the unit's event bus is combined").Repeated(4, -1, 1).Only(kP8),
    Field("Combine", Bits(39, 38), "How the unit's event bus is combined").Repeated(4, -2, 1).Only(kP9 | kP10),
    Field("FabricMatch", Bits(43, 36), "The fabric response to match").InHex().Only(kP8),
    Field("RadixScope", Bit(45), "Radix scope qualifier").Only(kP10),
    Field("L1Qualifier", Bits(47, 46), "Which L1 reloads count"),
    Field("Unit", Bits(63, 60), "The unit that raises the event").Repeated(4, -4, 1),
});

inline constexpr auto kMmcr2 = DeclareRegister(
    {"mmcr2", 64, "SPR 769", "When each counter is frozen; a program may change FreezeUser"}, {
    Field("L2L3Select", Bits(7, 3), "The L2 or L3 event group").Only(kP10),
    Field("FreezeHypervisor", Bit(57), "Freeze in the hypervisor").Repeated(6, -9, 1),
    Field("FreezeIdle", Bit(58), "Freeze when idle").Repeated(6, -9, 1),
    Field("FreezeUser", Bit(62), "Freeze in user code").Repeated(6, -9, 1),
    Field("FreezeKernel", Bit(63), "Freeze in the kernel").Repeated(6, -9, 1),
});

inline constexpr auto kMmcr3 = DeclareRegister(
    {"mmcr3", 64, "SPR 738", "The data sources that PMC1 to PMC4 count", kP10}, {
    Field("Source", Bits(63, 49), "Selects data sources").Repeated(4, -15, 1).InHex(),
});

inline constexpr auto kMmcra = DeclareRegister(
    {"mmcra", 64, "SPR 770", "Instruction sampling, thresholds and branch history"}, {
    Field("SampleEnable", Bit(0), "Mark instructions"),
    Field("SampleMode", Bits(2, 1), "The sampling mode"),
    Field("SampleEligibility", Bits(6, 4), "Which instructions may be sampled"),
    Field("ThresholdStop", Bits(11, 8), "What stops the threshold counter"),
    Field("ThresholdStart", Bits(15, 12), "What starts it"),
    Field("ThresholdSelect", Bits(18, 16), "What it counts"),
    Field("CounterMantissa", Bits(25, 19), "It has counted this times 4^exponent").Only(kP8 | kP9),
    Field("CounterMantissa", Bits(26, 19), "It has counted this times 4^exponent").Only(kP10),
    Field("CounterExponent", Bits(29, 27), "Exponent of the threshold counter"),
    Field("BhrbFilter", Bits(31, 30), "Which branches are recorded").Values(kBranchFilters).Only(kP8 | kP9),
    Field("BhrbFilter", Bits(31, 30), "Which branches are recorded").Values(kPower10BranchFilters).Only(kP10),
    Field("BhrbDisable", Bit(37), "Record no branches").Only(kP10),
    Field("SdarMode", Bits(43, 42), "What updates SDAR"),
    Field("ThresholdMantissa", Bits(38, 32), "The threshold is this times 4^exponent").Only(kP8),
    Field("ThresholdExponent", Bits(41, 39), "Exponent of the threshold").Only(kP8),
    Field("ThresholdMantissa", Bits(51, 45), "The threshold is this times 4^exponent").Only(kP9),
    Field("ThresholdExponent", Bits(54, 52), "Exponent of the threshold").Only(kP9),
    Field("ThresholdMantissa", Bits(52, 45), "The threshold is this times 4^exponent").Only(kP10),
    Field("ThresholdExponent", Bits(55, 53), "Exponent of the threshold").Only(kP10),
});

inline constexpr auto kSier = DeclareRegister(
    {"sier", 64, "SPR 768", "The sampled instruction; a program sees bits 22:0"}, {
    Field("Level", Bits(3, 1), "Where a load or store was served"),
    Field("Type", Bits(17, 15), "The kind of instruction").Values(kSampledTypes).Only(kP8 | kP9),
    Field("Type", Bits(17, 15), "The kind of instruction").Values(kPower10SampledTypes).Only(kP10),
    Field("SdarValid", Bit(21), "SDAR holds its data address"),
    Field("SiarValid", Bit(22), "SIAR holds its address"),
    Field("InHypervisor", Bit(24), "It ran in the hypervisor"),
    Field("InUser", Bit(25), "It ran in user code"),
    Field("DataSource", Bits(55, 53), "Refines Level"),
});

inline constexpr auto kBhrbEntry = DeclareRegister(
    {"bhrb_entry", 64, "mfbhrbe", "An entry of the branch history"}, {
    Field("Mispredicted", Bit(0), "The branch was mispredicted"),
    Field("IsTarget", Bit(1), "This is a target, and the next entry is its branch"),
    Field("Address", Bits(63, 2), "The address of the branch or target").Scaled(4).InHex(),
});
// clang-format on

}  // namespace internal

using EventCode = RegisterValue<internal::kEventCode>;
using EventConfig1 = RegisterValue<internal::kEventConfig1>;
using Bescr = RegisterValue<internal::kBescr>;
using Mmcr0 = RegisterValue<internal::kMmcr0>;
using Mmcr1 = RegisterValue<internal::kMmcr1>;
using Mmcr2 = RegisterValue<internal::kMmcr2>;
using Mmcr3 = RegisterValue<internal::kMmcr3>;
using Mmcra = RegisterValue<internal::kMmcra>;
using Sier = RegisterValue<internal::kSier>;
using BhrbEntry = RegisterValue<internal::kBhrbEntry>;

}  // namespace pmukit::ebb

#endif  // PMUKIT_EBB_REGISTERS_H_
