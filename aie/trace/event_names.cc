#include "pmukit/aie/trace/event_names.h"

#include <algorithm>
#include <array>
#include <span>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "pmukit/aie/names.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/common/registers/generation_set.h"
#include "pmukit/common/text/names.h"

namespace pmukit::aie::trace::internal {
namespace {

// Events with consecutive numbers. In `names`, '#' is an index: either the whole list comes `times`
// over, or each name comes `each` times before the next.
struct Row {
  GenerationSet devices = GenerationSet::All();
  int first = 0;
  std::string_view prefix = {};
  std::string_view names = {};
  std::string_view index = {};  // What comes before its digits.
  int times = 1;
  int each = 1;
  bool are_second_names = false;  // They are taken, but not shown.
};

constexpr GenerationSet kAie1 = GenerationSet::Of(Device::kAie1);
constexpr GenerationSet kLater = GenerationSet::Of(Device::kAie2, Device::kAie2p, Device::kAie2ps);
constexpr GenerationSet kAie2Or2p = GenerationSet::Of(Device::kAie2, Device::kAie2p);
constexpr GenerationSet kAie2ps = GenerationSet::Of(Device::kAie2ps);

constexpr std::string_view kFirst = "NONE TRUE GROUP_0 TIMER_SYNC TIMER_VALUE_REACHED";
constexpr std::string_view kPorts = "PORT_IDLE_# PORT_RUNNING_# PORT_STALLED_# PORT_TLAST_#";
constexpr std::string_view kDma =
    "S2MM_#_START_TASK MM2S_#_START_TASK S2MM_#_FINISHED_BD MM2S_#_FINISHED_BD "
    "S2MM_#_FINISHED_TASK MM2S_#_FINISHED_TASK S2MM_#_STALLED_LOCK MM2S_#_STALLED_LOCK "
    "S2MM_#_STREAM_STARVATION MM2S_#_STREAM_BACKPRESSURE S2MM_#_MEMORY_BACKPRESSURE "
    "MM2S_#_MEMORY_STARVATION";
constexpr std::string_view kAie1Dma =
    "S2MM_#_START_BD MM2S_#_START_BD S2MM_#_FINISHED_BD MM2S_#_FINISHED_BD S2MM_#_GO_TO_IDLE "
    "MM2S_#_GO_TO_IDLE S2MM_#_STALLED_LOCK_ACQUIRE MM2S_#_STALLED_LOCK_ACQUIRE";
constexpr std::string_view kLocks = "#_ACQ_EQ #_ACQ_GE #_REL #_EQUAL_TO_VALUE";
constexpr std::string_view kEcc = "SCRUB_CORRECTED SCRUB_2BIT 1BIT 2BIT";
constexpr std::string_view kBusErrors =
    "DECODE_NSU_ERROR SLAVE_NSU_ERROR UNSUPPORTED_TRAFFIC UNSECURE_ACCESS_IN_SECURE_MODE "
    "BYTE_STROBE_ERROR";
constexpr std::string_view kInterfaceErrors =
    "GROUP_ERRORS AXI_MM_SLAVE_ERROR CONTROL_PKT_ERROR STREAM_SWITCH_PARITY_ERROR";

// A later row replaces an earlier one's names.
// clang-format off
constexpr Row kCore[] = {
    {.first = 5, .names = "PERF_CNT_#", .times = 4},
    {.first = 9, .names = "COMBO_EVENT_#", .times = 4},
    {.devices = kLater, .first = 13, .names = "EDGE_DETECTION_EVENT_#", .times = 2},
    {.first = 15, .names = "GROUP_PC_EVENT PC_0 PC_1 PC_2 PC_3 PC_RANGE_0_1 PC_RANGE_2_3"},
    {.first = 22, .names = "GROUP_STALL MEMORY_STALL STREAM_STALL CASCADE_STALL LOCK_STALL DEBUG_HALTED"},
    {.first = 28, .names = "ACTIVE DISABLED ECC_ERROR_STALL ECC_SCRUBBING_STALL GROUP_PROGRAM_FLOW"},
    {.first = 33, .prefix = "INSTR_", .names = "EVENT_0 EVENT_1 CALL RETURN VECTOR LOAD STORE STREAM_GET STREAM_PUT"},
    {.first = 42, .prefix = "INSTR_", .names = "CASCADE_GET CASCADE_PUT LOCK_ACQUIRE_REQ LOCK_RELEASE_REQ"},
    {.first = 46, .names = "GROUP_ERRORS_#", .times = 2},
    {.devices = kAie1, .first = 48, .names = "SRS_SATURATE UPS_SATURATE FP_OVERFLOW FP_UNDERFLOW FP_INVALID FP_DIV_BY_ZERO TLAST_IN_WSS_WORDS_0_2"},
    {.devices = kLater, .first = 48, .names = "SRS_OVERFLOW UPS_OVERFLOW FP_HUGE INT_FP_0 FP_INVALID FP_INF"},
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
    {.first = 124, .names = "USER_EVENT_#", .times = 4},
};

constexpr Row kMemory[] = {
    {.first = 5, .names = "PERF_CNT_#", .times = 2},
    {.first = 7, .names = "COMBO_EVENT_#", .times = 4},
    {.devices = kLater, .first = 11, .names = "EDGE_DETECTION_EVENT_#", .times = 2},
    {.first = 15, .names = "GROUP_WATCHPOINT WATCHPOINT_0 WATCHPOINT_1"},
    {.devices = kAie1, .first = 20, .names = "GROUP_DMA_ACTIVITY"},
    {.devices = kAie1, .first = 21, .prefix = "DMA_", .names = kAie1Dma, .each = 2},
    {.devices = kAie1, .first = 37, .prefix = "DMA_", .names = "S2MM_#_MEMORY_CONFLICT MM2S_#_MEMORY_CONFLICT", .each = 2},
    {.devices = kLater, .first = 18, .names = "GROUP_DMA_ACTIVITY"},
    {.devices = kLater, .first = 19, .prefix = "DMA_", .names = kDma, .each = 2},
    {.first = 43, .names = "GROUP_LOCK"},
    {.devices = kAie1, .first = 44, .prefix = "LOCK_", .names = "#_ACQ #_REL", .times = 16},
    {.devices = kLater, .first = 44, .prefix = "LOCK_", .names = "SEL#_ACQ_EQ SEL#_ACQ_GE #_REL SEL#_EQUAL_TO_VALUE", .times = 8},
    {.first = 76, .names = "GROUP_MEMORY_CONFLICT"},
    {.first = 77, .names = "CONFLICT_DM_BANK_#", .times = 8},
    {.first = 86, .names = "GROUP_ERRORS"},
    {.first = 87, .prefix = "DM_ECC_ERROR_", .names = kEcc},
    {.first = 91, .prefix = "DM_PARITY_ERROR_BANK_", .names = "2 3 4 5 6 7"},
    {.first = 97, .prefix = "DMA_", .names = "S2MM_#_ERROR MM2S_#_ERROR", .each = 2},
    {.devices = kLater, .first = 101, .names = "LOCK_ERROR DMA_TASK_TOKEN_STALL"},
    {.first = 106, .names = "GROUP_BROADCAST"},
    {.first = 107, .names = "BROADCAST_#", .times = 16},
    {.first = 123, .names = "GROUP_USER_EVENT"},
    {.first = 124, .names = "USER_EVENT_#", .times = 4},
};

constexpr Row kMemoryTile[] = {
    {.first = 5, .names = "PERF_CNT#_EVENT", .times = 4},
    {.first = 9, .names = "COMBO_EVENT_#", .times = 4},
    {.first = 13, .names = "EDGE_DETECTION_EVENT_0 EDGE_DETECTION_EVENT_1 GROUP_WATCHPOINT"},
    {.first = 16, .names = "WATCHPOINT_#", .times = 4},
    {.first = 20, .names = "GROUP_DMA_ACTIVITY"},
    {.first = 21, .prefix = "DMA_", .names = kDma, .index = "SEL", .each = 2},
    {.first = 45, .names = "GROUP_LOCK"},
    {.first = 46, .prefix = "LOCK_", .names = kLocks, .index = "SEL", .times = 8},
    {.first = 78, .names = "GROUP_STREAM_SWITCH"},
    {.first = 79, .names = kPorts, .times = 8},
    {.first = 111, .names = "GROUP_MEMORY_CONFLICT"},
    {.first = 112, .names = "CONFLICT_DM_BANK_#", .times = 16},
    {.first = 128, .names = "GROUP_ERRORS"},
    {.first = 129, .prefix = "DM_ECC_ERROR_", .names = kEcc},
    {.first = 133, .names = "DMA_S2MM_ERROR DMA_MM2S_ERROR STREAM_SWITCH_PARITY_ERROR STREAM_PKT_ERROR CONTROL_PKT_ERROR"},
    {.first = 138, .names = "AXI_MM_SLAVE_ERROR LOCK_ERROR DMA_TASK_TOKEN_STALL GROUP_BROADCAST"},
    {.first = 142, .names = "BROADCAST_#", .times = 16},
    {.first = 158, .names = "GROUP_USER_EVENT USER_EVENT_0 USER_EVENT_1"},
};

constexpr Row kInterface[] = {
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

    {.devices = kAie2Or2p, .first = 13, .names = "GROUP_DMA_ACTIVITY"},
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

    {.devices = kAie2ps, .first = 13, .names = "NOC0_GROUP_DMA_ACTIVITY"},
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
    {.devices = kAie2ps, .first = 184, .prefix = "UC_DMA_", .names = "GROUP_ACTIVITY DM2MM_START_TASK MM2DM_START_TASK DM2MM_FINISHED_BD MM2DM_FINISHED_BD"},
    {.devices = kAie2ps, .first = 189, .prefix = "UC_DMA_", .names = "DM2MM_FINISHED_TASK MM2DM_FINISHED_TASK DM2MM_LOCAL_MEMORY_STARVATION"},
    {.devices = kAie2ps, .first = 192, .prefix = "UC_DMA_", .names = "DM2MM_REMOTE_MEMORY_BACKPRESSURE MM2DM_LOCAL_MEMORY_BACKPRESSURE MM2DM_REMOTE_MEMORY_STARVATION"},
    {.devices = kAie2ps, .first = 195, .names = "UC_GROUP_ERRORS"},
    {.devices = kAie2ps, .first = 196, .prefix = "UC_AXI_MM_", .names = "CORE_MASTER_DECODE_ERROR DMA_MASTER_DECODE_ERROR CORE_MASTER_SLAVE_ERROR DMA_MASTER_SLAVE_ERROR"},
    {.devices = kAie2ps, .first = 196, .prefix = "UC_AXI_MM_", .names = "CORE_SLAVE_SLAVE_ERROR DMA_SLAVE_SLAVE_ERROR", .are_second_names = true},
    {.devices = kAie2ps, .first = 200, .prefix = "UC_", .names = "DMA_DM2MM_ERROR DMA_MM2DM_ERROR PM_ECC_ERROR_1BIT PM_ECC_ERROR_2BIT"},
    {.devices = kAie2ps, .first = 204, .prefix = "UC_", .names = "PRIVATE_DM_ECC_ERROR_1BIT PRIVATE_DM_ECC_ERROR_2BIT SHARED_DM_ECC_ERROR_1BIT SHARED_DM_ECC_ERROR_2BIT"},
    {.devices = kAie2ps, .first = 208, .names = "UC_CORE_STRAMS_GROUP_ERRORS"},
    {.devices = kAie2ps, .first = 209, .prefix = "UC_CORE_AXIS_", .names = "MASTER_IDLE MASTER_RUNNING MASTER_STALLED MASTER_TLAST SLAVE_IDLE SLAVE_RUNNING SLAVE_STALLED SLAVE_TLAST"},
    {.devices = kAie2ps, .first = 217, .prefix = "UC_CORE_", .names = "PROGRAM_FLOW_GROUP_ERRORS SLEEP INTERRUPT DEBUG_SYS_RESET DEBUG_WAKEUP"},
    {.devices = kAie2ps, .first = 222, .prefix = "UC_CORE_", .names = "TIMER1_INTERRUPT TIMER2_INTERRUPT TIMER3_INTERRUPT TIMER4_INTERRUPT REG_WRITE EXCEPTION_TAKEN"},
    {.devices = kAie2ps, .first = 228, .prefix = "UC_CORE_", .names = "JUMP_TAKEN JUMP_HIT DATA_READ DATA_WRITE PIPLINE_HALTED_DEBUG STREAM_GET STREAM_PUT"},
};
// clang-format on

// By Module.
constexpr std::span<const Row> kRows[] = {kInterface, kMemoryTile, kCore, kMemory};
constexpr size_t kDevices = std::size(aie::internal::kDevices);

std::string KeyOf(std::string_view name) {
  return absl::StrReplaceAll(absl::AsciiStrToUpper(name), {{"_", ""}, {"-", ""}, {".", ""}});
}

struct ModuleEvents {
  void Add(const Row& row) {
    size_t number = row.first;
    for (int time = 0; time < row.times; ++time) {
      for (const std::string_view name : absl::StrSplit(row.names, ' ')) {
        for (int each = 0; each < row.each; ++each, ++number) {
          names.resize(std::max(names.size(), number + 1));
          std::string whole = absl::StrReplaceAll(absl::StrCat(row.prefix, name),
                                                  {{"#", absl::StrCat(row.index, time + each)}});
          if (row.are_second_names) {
            numbers[KeyOf(whole)] = static_cast<int>(number);
          } else {
            names[number] = std::move(whole);
          }
        }
      }
    }
  }

  void Index() {
    for (size_t number = 0; number < names.size(); ++number) {
      if (!names[number].empty()) numbers[KeyOf(names[number])] = number;
    }
    for (size_t number = 0; number < names.size(); ++number) {
      std::string_view name = names[number];
      if (absl::ConsumePrefix(&name, "NOC0_") || absl::ConsumePrefix(&name, "STREAM_SWITCH_")) {
        numbers.try_emplace(KeyOf(name), number);
      }
    }
  }

  std::vector<std::string> names;  // By number.
  absl::flat_hash_map<std::string, int> numbers;
};

const ModuleEvents& EventsOf(Device device, Module module) {
  static const auto* const kAll = [] {
    auto* const all = new std::array<std::array<ModuleEvents, std::size(kRows)>, kDevices>();
    for (size_t device = 0; device < kDevices; ++device) {
      for (size_t module = 0; module < std::size(kRows); ++module) {
        if (aie::internal::kDevices[device].modules[module].counters == 0) continue;
        ModuleEvents& events = (*all)[device][module];
        events.Add({.names = kFirst});
        for (const Row& row : kRows[module]) {
          if (row.devices.contains(device)) events.Add(row);
        }
        events.Index();
      }
    }
    return all;
  }();
  return (*kAll)[static_cast<size_t>(device)][static_cast<size_t>(module)];
}

}  // namespace

std::string_view EventName(Device device, Module module, int number) {
  const std::vector<std::string>& names = EventsOf(device, module).names;
  return number >= 0 && number < std::ssize(names) ? std::string_view(names[number]) : "";
}

std::optional<int> FindEvent(Device device, Module module, std::string_view name) {
  const auto& numbers = EventsOf(device, module).numbers;
  const auto found = numbers.find(KeyOf(name));
  return found == numbers.end() ? std::nullopt : std::optional(found->second);
}

absl::StatusOr<int> ParseEvent(Device device, Module module, std::string_view name) {
  constexpr size_t kLongestCompared = 100;
  if (const std::optional<int> number = FindEvent(device, module, name)) return *number;
  std::vector<std::string> names = EventsOf(device, module).names;
  std::erase(names, "");
  PMUKIT_ASSIGN_OR_RETURN(const size_t index,
                          pmukit::internal::FindName(absl::StrCat(NameOf(module), " event"),
                                                     name.substr(0, kLongestCompared), names));
  return *FindEvent(device, module, names[index]);
}

}  // namespace pmukit::aie::trace::internal
