#ifndef PMUKIT_AIE_EVENT_TABLE_H_
#define PMUKIT_AIE_EVENT_TABLE_H_

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "pmukit/aie/device.h"
#include "pmukit/aie/metric.h"
#include "pmukit/common/registers/generation_set.h"

// The events of each generation: their numbers, AMD's names for them, and the signals that they
// are.
namespace pmukit::aie::internal::event_table {

using enum Signal;

inline constexpr GenerationSet kAie1 = GenerationSet::Of(Device::kAie1);
inline constexpr GenerationSet kAie2Or2p = GenerationSet::Of(Device::kAie2, Device::kAie2p);
inline constexpr GenerationSet kAie2ps = GenerationSet::Of(Device::kAie2ps);
inline constexpr GenerationSet kAie4 = GenerationSet::Of(Device::kAie4);
inline constexpr GenerationSet kBeforeAie4 = GenerationSet::Before(Device::kAie4);
inline constexpr GenerationSet kLater = kBeforeAie4 - kAie1;

// The signals from `first` to `last` are a row's first events. A group's event also needs the
// group's register to be `mask`. One without a mask keeps the register as it is after a reset, with
// every member on.
struct Signals {
  Signal first;
  Signal last = first;
  uint8_t group = 0;
  uint32_t mask = 0;
};

// Events with consecutive numbers. In `names`, '#' is an index: either the whole list comes `times`
// over, or each name comes `each` times before the next.
struct EventRow {
  GenerationSet devices = kBeforeAie4;
  int first = 0;
  std::string_view prefix = {};
  std::string_view names = {};
  std::string_view index = {};  // What comes before its digits.
  int times = 1;
  int each = 1;
  bool are_second_names = false;        // They are taken, but not shown.
  std::optional<Signals> signals = {};  // Those of ports and channels follow from ModuleFacts.
};

inline constexpr std::string_view kFirst = "NONE TRUE GROUP_0 TIMER_SYNC TIMER_VALUE_REACHED";
inline constexpr std::string_view kPorts = "PORT_IDLE_# PORT_RUNNING_# PORT_STALLED_# PORT_TLAST_#";
inline constexpr std::string_view kDma =
    "S2MM_#_START_TASK MM2S_#_START_TASK S2MM_#_FINISHED_BD MM2S_#_FINISHED_BD "
    "S2MM_#_FINISHED_TASK MM2S_#_FINISHED_TASK S2MM_#_STALLED_LOCK MM2S_#_STALLED_LOCK "
    "S2MM_#_STREAM_STARVATION MM2S_#_STREAM_BACKPRESSURE S2MM_#_MEMORY_BACKPRESSURE "
    "MM2S_#_MEMORY_STARVATION";
inline constexpr std::string_view kAie1Dma =
    "S2MM_#_START_BD MM2S_#_START_BD S2MM_#_FINISHED_BD MM2S_#_FINISHED_BD S2MM_#_GO_TO_IDLE "
    "MM2S_#_GO_TO_IDLE S2MM_#_STALLED_LOCK_ACQUIRE MM2S_#_STALLED_LOCK_ACQUIRE";
inline constexpr std::string_view kLocks = "#_ACQ_EQ #_ACQ_GE #_REL #_EQUAL_TO_VALUE";
inline constexpr std::string_view kEcc = "SCRUB_CORRECTED SCRUB_2BIT 1BIT 2BIT";
inline constexpr std::string_view kBusErrors =
    "DECODE_NSU_ERROR SLAVE_NSU_ERROR UNSUPPORTED_TRAFFIC UNSECURE_ACCESS_IN_SECURE_MODE "
    "BYTE_STROBE_ERROR";
inline constexpr std::string_view kInterfaceErrors =
    "GROUP_ERRORS AXI_MM_SLAVE_ERROR CONTROL_PKT_ERROR STREAM_SWITCH_PARITY_ERROR";

// A later row replaces an earlier one's names.
// clang-format off
inline constexpr EventRow kOfCore[] = {
    {.first = 5, .names = "PERF_CNT_#", .times = 4},
    {.first = 9, .names = "COMBO_EVENT_#", .times = 4},
    {.devices = kLater, .first = 13, .names = "EDGE_DETECTION_EVENT_#", .times = 2},
    {.first = 15, .names = "GROUP_PC_EVENT PC_0 PC_1 PC_2 PC_3 PC_RANGE_0_1 PC_RANGE_2_3"},
    {.devices = kAie2ps, .first = 21, .signals = Signals{kTotal}},
    {.first = 22, .names = "GROUP_STALL", .signals = Signals{.first = kGroupStall, .group = 2, .mask = 0xf}},
    {.first = 23, .names = "MEMORY_STALL STREAM_STALL CASCADE_STALL LOCK_STALL DEBUG_HALTED", .signals = Signals{kMemoryStall, kLockStall}},
    {.first = 28, .names = "ACTIVE DISABLED ECC_ERROR_STALL ECC_SCRUBBING_STALL", .signals = Signals{kActive}},
    {.first = 32, .names = "GROUP_PROGRAM_FLOW", .signals = Signals{.first = kProgramFlow, .group = 3, .mask = 0x1fe0}},
    {.first = 33, .prefix = "INSTR_", .names = "EVENT_0 EVENT_1 CALL RETURN", .signals = Signals{kInstructionEvent0, kInstructionEvent1}},
    {.first = 37, .prefix = "INSTR_", .names = "VECTOR LOAD STORE STREAM_GET STREAM_PUT CASCADE_GET CASCADE_PUT", .signals = Signals{kVector, kCascadePut}},
    {.first = 44, .prefix = "INSTR_", .names = "LOCK_ACQUIRE_REQ LOCK_RELEASE_REQ"},
    {.first = 46, .names = "GROUP_ERRORS_#", .times = 2},
    {.devices = kAie1, .first = 48, .names = "SRS_SATURATE UPS_SATURATE"},
    {.devices = kAie1, .first = 50, .names = "FP_OVERFLOW FP_UNDERFLOW FP_INVALID FP_DIV_BY_ZERO TLAST_IN_WSS_WORDS_0_2", .signals = Signals{kFpOverflow, kFpDivideByZero}},
    {.devices = kLater, .first = 48, .names = "SRS_OVERFLOW UPS_OVERFLOW"},
    {.devices = kLater, .first = 50, .names = "FP_HUGE INT_FP_0", .signals = Signals{kFpHuge, kFpZero}},
    {.devices = kLater, .first = 52, .names = "FP_INVALID", .signals = Signals{kFpInvalid}},
    {.devices = kLater, .first = 53, .names = "FP_INF", .signals = Signals{kFpInfinity}},
    {.first = 55, .names = "PM_REG_ACCESS_FAILURE STREAM_PKT_PARITY_ERROR CONTROL_PKT_ERROR AXI_MM_SLAVE_ERROR"},
    {.first = 59, .names = "INSTR_DECOMPRSN_ERROR DM_ADDRESS_OUT_OF_RANGE"},
    {.first = 61, .prefix = "PM_ECC_ERROR_", .names = kEcc},
    {.first = 65, .names = "PM_ADDRESS_OUT_OF_RANGE DM_ACCESS_TO_UNAVAILABLE LOCK_ACCESS_TO_UNAVAILABLE"},
    {.devices = kAie1, .first = 68, .names = "INSTR_EVENT_2 INSTR_EVENT_3"},
    {.devices = kLater, .first = 68, .names = "INSTR_WARNING INSTR_ERROR SPARSITY_OVERFLOW STREAM_SWITCH_PORT_PARITY_ERROR PROCESSOR_BUS_ERROR"},
    {.devices = GenerationSet::Of(Device::kAie2), .first = 70, .names = "DECOMPRESSION_UNDERFLOW"},
    {.first = 73, .names = "GROUP_STREAM_SWITCH"},
    {.first = 74, .names = kPorts, .times = 8},
    {.first = 106, .names = "GROUP_BROADCAST"},
    {.first = 107, .names = "BROADCAST_#", .times = 16},
    {.first = 123, .names = "GROUP_USER_EVENT"},
    {.first = 124, .names = "USER_EVENT_#", .times = 4, .signals = Signals{kUserEvent0, kUserEvent1}},

    // AMD's names are not given for these.
    {.devices = kAie4, .first = 45, .signals = Signals{kTotal}},
    {.devices = kAie4, .first = 49, .signals = Signals{.first = kGroupStall, .group = 2, .mask = 0xf}},
    {.devices = kAie4, .first = 50, .signals = Signals{kMemoryStall, kLockStall}},
    {.devices = kAie4, .first = 55, .signals = Signals{kActive}},
    {.devices = kAie4, .first = 62, .signals = Signals{kInstructionEvent0, kInstructionEvent1}},
    {.devices = kAie4, .first = 70, .signals = Signals{kVector}},
    {.devices = kAie4, .first = 76, .signals = Signals{kStore}},
    {.devices = kAie4, .first = 79, .signals = Signals{kStreamPut, kCascadePut}},
    {.devices = kAie4, .first = 91, .signals = Signals{kFpHuge}},
    {.devices = kAie4, .first = 92, .signals = Signals{kFpTiny}},
    {.devices = kAie4, .first = 93, .signals = Signals{kFpInvalid}},
    {.devices = kAie4, .first = 94, .signals = Signals{kFpInfinity}},
    {.devices = kAie4, .first = 208, .signals = Signals{.first = kConflictGroup, .group = 11}},
    {.devices = kAie4, .first = 235, .signals = Signals{kUserEvent0, kUserEvent1}},
};

inline constexpr EventRow kOfMemory[] = {
    {.first = 5, .names = "PERF_CNT_#", .times = 2},
    {.first = 7, .names = "COMBO_EVENT_#", .times = 4},
    {.devices = kLater, .first = 11, .names = "EDGE_DETECTION_EVENT_#", .times = 2},
    {.first = 15, .names = "GROUP_WATCHPOINT WATCHPOINT_0 WATCHPOINT_1"},
    {.devices = kAie1, .first = 20, .names = "GROUP_DMA_ACTIVITY", .signals = Signals{.first = kDmaGroup, .group = 2, .mask = 0xf000}},
    {.devices = kAie1, .first = 21, .prefix = "DMA_", .names = kAie1Dma, .each = 2},
    {.devices = kAie1, .first = 37, .prefix = "DMA_", .names = "S2MM_#_MEMORY_CONFLICT MM2S_#_MEMORY_CONFLICT", .each = 2},
    {.devices = kLater, .first = 18, .names = "GROUP_DMA_ACTIVITY", .signals = Signals{.first = kDmaGroup, .group = 2, .mask = 0xf000}},
    {.devices = kLater, .first = 19, .prefix = "DMA_", .names = kDma, .each = 2},
    {.first = 43, .names = "GROUP_LOCK", .signals = Signals{.first = kLockGroup, .group = 3, .mask = 0x55555555}},
    {.devices = kAie1, .first = 44, .prefix = "LOCK_", .names = "#_ACQ #_REL", .times = 16},
    {.devices = kLater, .first = 44, .prefix = "LOCK_", .names = "SEL#_ACQ_EQ SEL#_ACQ_GE #_REL SEL#_EQUAL_TO_VALUE", .times = 8},
    {.first = 76, .names = "GROUP_MEMORY_CONFLICT", .signals = Signals{.first = kConflictGroup, .group = 4, .mask = 0xff}},
    {.first = 77, .names = "CONFLICT_DM_BANK_#", .times = 8},
    {.first = 86, .names = "GROUP_ERRORS", .signals = Signals{.first = kErrorGroup, .group = 5}},
    {.first = 87, .prefix = "DM_ECC_ERROR_", .names = kEcc},
    {.first = 91, .prefix = "DM_PARITY_ERROR_BANK_", .names = "2 3 4 5 6 7"},
    {.first = 97, .prefix = "DMA_", .names = "S2MM_#_ERROR MM2S_#_ERROR", .each = 2},
    {.devices = kLater, .first = 101, .names = "LOCK_ERROR DMA_TASK_TOKEN_STALL"},
    {.first = 106, .names = "GROUP_BROADCAST"},
    {.first = 107, .names = "BROADCAST_#", .times = 16},
    {.first = 123, .names = "GROUP_USER_EVENT"},
    {.first = 124, .names = "USER_EVENT_#", .times = 4},
};

inline constexpr EventRow kOfMemoryTile[] = {
    {.first = 5, .names = "PERF_CNT#_EVENT", .times = 4},
    {.first = 9, .names = "COMBO_EVENT_#", .times = 4},
    {.first = 13, .names = "EDGE_DETECTION_EVENT_#", .times = 2},
    {.devices = kLater, .first = 15, .names = "GROUP_WATCHPOINT", .signals = Signals{.first = kWatchpointGroup, .group = 1}},
    {.first = 16, .names = "WATCHPOINT_#", .times = 4},
    {.first = 20, .names = "GROUP_DMA_ACTIVITY"},
    {.first = 21, .prefix = "DMA_", .names = kDma, .index = "SEL", .each = 2},
    {.devices = kLater, .first = 45, .names = "GROUP_LOCK", .signals = Signals{.first = kLockGroup, .group = 3}},
    {.first = 46, .prefix = "LOCK_", .names = kLocks, .index = "SEL", .times = 8},
    {.first = 78, .names = "GROUP_STREAM_SWITCH"},
    {.first = 79, .names = kPorts, .times = 8},
    {.devices = kLater, .first = 111, .names = "GROUP_MEMORY_CONFLICT", .signals = Signals{.first = kConflictGroup, .group = 5}},
    {.devices = kLater, .first = 112, .names = "CONFLICT_DM_BANK_#", .times = 16, .signals = Signals{kBank0Conflict, kBank15Conflict}},
    {.devices = kLater, .first = 128, .names = "GROUP_ERRORS", .signals = Signals{.first = kErrorGroup, .group = 6}},
    {.first = 129, .prefix = "DM_ECC_ERROR_", .names = kEcc},
    {.first = 133, .names = "DMA_S2MM_ERROR DMA_MM2S_ERROR STREAM_SWITCH_PARITY_ERROR STREAM_PKT_ERROR CONTROL_PKT_ERROR"},
    {.first = 138, .names = "AXI_MM_SLAVE_ERROR LOCK_ERROR DMA_TASK_TOKEN_STALL GROUP_BROADCAST"},
    {.first = 142, .names = "BROADCAST_#", .times = 16},
    {.first = 158, .names = "GROUP_USER_EVENT USER_EVENT_0 USER_EVENT_1"},
};

inline constexpr EventRow kOfInterface[] = {
    {.first = 5, .names = "PERF_CNT_#", .times = 2},
    {.first = 7, .names = "COMBO_EVENT_#", .times = 4},
    {.devices = kLater, .first = 11, .names = "EDGE_DETECTION_EVENT_#", .times = 2},

    {.devices = kAie1, .first = 11, .names = "GROUP_DMA_ACTIVITY"},
    {.devices = kAie1, .first = 12, .prefix = "DMA_", .names = kAie1Dma, .each = 2},
    {.devices = kAie1, .first = 28, .names = "GROUP_LOCK"},
    {.devices = kAie1, .first = 29, .prefix = "LOCK_", .names = "#_ACQUIRED #_RELEASED", .times = 16},
    {.devices = kAie1, .first = 61, .names = "GROUP_ERRORS AXI_MM_SLAVE_TILE_ERROR CONTROL_PKT_ERROR"},
    {.devices = kAie1, .first = 64, .prefix = "AXI_MM_", .names = kBusErrors},
    {.devices = kAie1, .first = 69, .prefix = "DMA_", .names = "S2MM_#_ERROR MM2S_#_ERROR", .each = 2},
    {.devices = kAie1, .first = 73, .names = "GROUP_STREAM_SWITCH"},
    {.devices = kAie1, .first = 74, .names = kPorts, .times = 8},
    {.devices = kAie1, .first = 106, .names = "GROUP_BROADCAST_A"},
    {.devices = kAie1, .first = 107, .names = "BROADCAST_A_#", .times = 16},
    {.devices = kAie1, .first = 123, .names = "GROUP_USER_EVENT"},
    {.devices = kAie1, .first = 124, .names = "USER_EVENT_#", .times = 4},

    {.devices = kAie2Or2p, .first = 13, .names = "GROUP_DMA_ACTIVITY", .signals = Signals{.first = kDmaActivity, .group = 1}},
    {.devices = kAie2Or2p, .first = 14, .prefix = "DMA_", .names = kDma, .each = 2},
    {.devices = kAie2Or2p, .first = 38, .names = "GROUP_LOCK"},
    {.devices = kAie2Or2p, .first = 39, .prefix = "LOCK_", .names = kLocks, .times = 6},
    {.devices = kAie2Or2p, .first = 63, .names = kInterfaceErrors},
    {.devices = kAie2Or2p, .first = 67, .prefix = "AXI_MM_", .names = kBusErrors},
    {.devices = kAie2Or2p, .first = 72, .names = "DMA_S2MM_ERROR DMA_MM2S_ERROR LOCK_ERROR DMA_TASK_TOKEN_STALL GROUP_STREAM_SWITCH"},
    {.devices = kAie2Or2p, .first = 77, .names = kPorts, .times = 8},
    {.devices = kAie2Or2p, .first = 109, .names = "GROUP_BROADCAST_A"},
    {.devices = kAie2Or2p, .first = 110, .names = "BROADCAST_A_#", .times = 16},
    {.devices = kAie2Or2p, .first = 126, .names = "USER_EVENT_#", .times = 2},

    {.devices = kAie2ps, .first = 13, .names = "NOC0_GROUP_DMA_ACTIVITY", .signals = Signals{.first = kDmaActivity, .group = 1}},
    {.devices = kAie2ps, .first = 14, .prefix = "NOC0_DMA_", .names = kDma, .each = 2},
    {.devices = kAie2ps, .first = 38, .names = "NOC1_GROUP_DMA_ACTIVITY"},
    {.devices = kAie2ps, .first = 39, .prefix = "NOC1_DMA_", .names = kDma, .each = 2},
    {.devices = kAie2ps, .first = 63, .names = "NOC0_GROUP_LOCK"},
    {.devices = kAie2ps, .first = 64, .prefix = "NOC0_LOCK_", .names = kLocks, .times = 6},
    {.devices = kAie2ps, .first = 88, .names = "NOC1_GROUP_LOCK"},
    {.devices = kAie2ps, .first = 89, .prefix = "NOC1_LOCK_", .names = kLocks, .times = 6},
    {.devices = kAie2ps, .first = 113, .names = kInterfaceErrors},
    {.devices = kAie2ps, .first = 117, .prefix = "AXI_MM_", .names = kBusErrors},
    {.devices = kAie2ps, .first = 122, .prefix = "NOC#_", .names = "DMA_S2MM_ERROR DMA_MM2S_ERROR LOCK_ERROR TASK_TOKEN_STALL DMA_HW_ERROR", .each = 2},
    {.devices = kAie2ps, .first = 132, .names = "STREAM_SWITCH_GROUP_ERRORS"},
    {.devices = kAie2ps, .first = 133, .prefix = "STREAM_SWITCH_", .names = kPorts, .times = 8},
    {.devices = kAie2ps, .first = 165, .names = "GROUP_BROADCAST_A"},
    {.devices = kAie2ps, .first = 166, .names = "BROADCAST_A_#", .times = 16},
    {.devices = kAie2ps, .first = 182, .names = "USER_EVENT_#", .times = 2},
    // The microcontroller's.
    {.devices = kAie2ps, .first = 184, .prefix = "UC_DMA_", .names = "GROUP_ACTIVITY DM2MM_START_TASK MM2DM_START_TASK"},
    {.devices = kAie2ps, .first = 187, .prefix = "UC_DMA_", .names = "DM2MM_FINISHED_BD", .signals = Signals{kUcDm2mmFinishedBd}},
    {.devices = kAie2ps, .first = 188, .prefix = "UC_DMA_", .names = "MM2DM_FINISHED_BD DM2MM_FINISHED_TASK MM2DM_FINISHED_TASK", .signals = Signals{kUcMm2dmFinishedBd}},
    {.devices = kAie2ps, .first = 191, .prefix = "UC_DMA_", .names = "DM2MM_LOCAL_MEMORY_STARVATION DM2MM_REMOTE_MEMORY_BACKPRESSURE", .signals = Signals{kUcDm2mmStarvation, kUcDm2mmBackpressure}},
    {.devices = kAie2ps, .first = 193, .prefix = "UC_DMA_", .names = "MM2DM_LOCAL_MEMORY_BACKPRESSURE MM2DM_REMOTE_MEMORY_STARVATION", .signals = Signals{kUcMm2dmBackpressure, kUcMm2dmStarvation}},
    {.devices = kAie2ps, .first = 195, .names = "UC_GROUP_ERRORS"},
    {.devices = kAie2ps, .first = 196, .prefix = "UC_AXI_MM_", .names = "CORE_MASTER_DECODE_ERROR DMA_MASTER_DECODE_ERROR CORE_MASTER_SLAVE_ERROR DMA_MASTER_SLAVE_ERROR"},
    {.devices = kAie2ps, .first = 196, .prefix = "UC_AXI_MM_", .names = "CORE_SLAVE_SLAVE_ERROR DMA_SLAVE_SLAVE_ERROR", .are_second_names = true},
    {.devices = kAie2ps, .first = 200, .prefix = "UC_", .names = "DMA_DM2MM_ERROR DMA_MM2DM_ERROR PM_ECC_ERROR_1BIT PM_ECC_ERROR_2BIT"},
    {.devices = kAie2ps, .first = 204, .prefix = "UC_", .names = "PRIVATE_DM_ECC_ERROR_1BIT PRIVATE_DM_ECC_ERROR_2BIT SHARED_DM_ECC_ERROR_1BIT SHARED_DM_ECC_ERROR_2BIT"},
    {.devices = kAie2ps, .first = 208, .names = "UC_CORE_STRAMS_GROUP_ERRORS"},
    {.devices = kAie2ps, .first = 209, .names = "UC_CORE_AXIS_MASTER_IDLE"},
    {.devices = kAie2ps, .first = 210, .prefix = "UC_CORE_AXIS_", .names = "MASTER_RUNNING MASTER_STALLED MASTER_TLAST SLAVE_IDLE", .signals = Signals{kUcMasterRunning, kUcMasterTlast}},
    {.devices = kAie2ps, .first = 214, .prefix = "UC_CORE_AXIS_", .names = "SLAVE_RUNNING SLAVE_STALLED SLAVE_TLAST", .signals = Signals{kUcSlaveRunning, kUcSlaveTlast}},
    {.devices = kAie2ps, .first = 217, .prefix = "UC_CORE_", .names = "PROGRAM_FLOW_GROUP_ERRORS SLEEP INTERRUPT DEBUG_SYS_RESET DEBUG_WAKEUP"},
    {.devices = kAie2ps, .first = 222, .prefix = "UC_CORE_", .names = "TIMER1_INTERRUPT TIMER2_INTERRUPT TIMER3_INTERRUPT TIMER4_INTERRUPT"},
    {.devices = kAie2ps, .first = 226, .prefix = "UC_CORE_", .names = "REG_WRITE EXCEPTION_TAKEN", .signals = Signals{kUcRegisterWrite}},
    {.devices = kAie2ps, .first = 228, .prefix = "UC_CORE_", .names = "JUMP_TAKEN JUMP_HIT", .signals = Signals{kUcJumpTaken}},
    {.devices = kAie2ps, .first = 230, .prefix = "UC_CORE_", .names = "DATA_READ DATA_WRITE PIPLINE_HALTED_DEBUG", .signals = Signals{kUcDataRead, kUcDataWrite}},
    {.devices = kAie2ps, .first = 233, .prefix = "UC_CORE_", .names = "STREAM_GET STREAM_PUT", .signals = Signals{kUcStreamGet, kUcStreamPut}},

    // AMD's names are not given for these.
    {.devices = kAie4, .first = 204, .signals = Signals{kUcRegisterWrite}},
    {.devices = kAie4, .first = 206, .signals = Signals{kUcJumpTaken}},
    {.devices = kAie4, .first = 208, .signals = Signals{kUcDataRead, kUcDataWrite}},
    {.devices = kAie4, .first = 211, .signals = Signals{kUcStreamGet, kUcStreamPut}},
};
// clang-format on

// By Module.
inline constexpr std::span<const EventRow> kRows[] = {kOfInterface, kOfMemoryTile, kOfCore,
                                                      kOfMemory};

}  // namespace pmukit::aie::internal::event_table

#endif  // PMUKIT_AIE_EVENT_TABLE_H_
