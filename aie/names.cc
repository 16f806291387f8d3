#include "pmukit/aie/names.h"

#include <algorithm>
#include <array>
#include <vector>

#include "absl/strings/str_cat.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/common/text/names.h"
#include "pmukit/common/text/quote.h"
#include "re2/re2.h"

namespace pmukit::aie {
namespace {

constexpr std::string_view kModuleNames[] = {"interface", "memory_tile", "core", "memory"};

// clang-format off
constexpr std::string_view kSignalNames[] = {
    "idle", "running", "stalled", "tlast", "start_task", "finished_bd", "finished_task", "lock",
    "stream_starvation", "stream_backpressure", "memory_backpressure", "memory_starvation",
    "dma_activity", "lock_alone", "lock_starvation", "lock_backpressure", "memory_stall",
    "stream_stall", "cascade_stall", "lock_stall", "total", "group_stall", "active", "program_flow",
    "instruction_event0", "instruction_event1", "vector", "load", "store", "stream_get",
    "stream_put", "cascade_get", "cascade_put", "fp_overflow", "fp_underflow", "fp_invalid",
    "fp_divide_by_zero", "fp_huge", "fp_zero", "fp_tiny", "fp_infinity", "user_event0",
    "user_event1", "trace_idle", "trace_running", "trace_stalled", "trace_tlast",
    "memory_trace_running", "memory_trace_stalled", "dma_group", "lock_group", "conflict_group",
    "error_group", "watchpoint_group", "bank0_conflict", "bank1_conflict", "bank2_conflict",
    "bank3_conflict", "bank4_conflict", "bank5_conflict", "bank6_conflict", "bank7_conflict",
    "bank8_conflict", "bank9_conflict", "bank10_conflict", "bank11_conflict", "bank12_conflict",
    "bank13_conflict", "bank14_conflict", "bank15_conflict", "uc_dm2mm_finished_bd",
    "uc_dm2mm_starvation", "uc_dm2mm_backpressure", "uc_mm2dm_finished_bd", "uc_mm2dm_backpressure",
    "uc_mm2dm_starvation", "uc_master_running", "uc_master_stalled", "uc_master_tlast",
    "uc_slave_running", "uc_slave_stalled", "uc_slave_tlast", "uc_register_write", "uc_jump_taken",
    "uc_data_read", "uc_data_write", "uc_stream_get", "uc_stream_put",
};
// clang-format on
static_assert(std::size(kSignalNames) == static_cast<size_t>(Signal::kUcStreamPut) + 1);

constexpr auto kSignals = [] {
  std::array<Signal, std::size(kSignalNames)> signals = {};
  for (size_t i = 0; i < signals.size(); ++i) signals[i] = static_cast<Signal>(i);
  return signals;
}();

template <typename Enum>
absl::StatusOr<Enum> Parse(std::string_view kind, std::string_view name,
                           std::span<const std::string_view> names) {
  const auto exact = std::ranges::find(names, name);
  if (exact != names.end()) return static_cast<Enum>(exact - names.begin());
  PMUKIT_ASSIGN_OR_RETURN(
      const size_t index,
      pmukit::internal::FindName(kind, name, std::vector<std::string>(names.begin(), names.end())));
  return static_cast<Enum>(index);
}

Module UsualModule(Signal signal) {
  if (signal == Signal::kLockAlone) return Module::kMemoryTile;
  if (signal == Signal::kLockStarvation) return Module::kMemory;
  if (signal == Signal::kLockBackpressure) return Module::kCore;
  if (IsOfChannel(signal) || signal >= Signal::kUcDm2mmFinishedBd) return Module::kInterface;
  if (signal >= Signal::kWatchpointGroup) return Module::kMemoryTile;
  return signal >= Signal::kDmaGroup ? Module::kMemory : Module::kCore;
}

}  // namespace

std::span<const Signal> AllSignals() { return kSignals; }

std::string_view NameOf(Module module) { return kModuleNames[static_cast<size_t>(module)]; }
std::string_view NameOf(Signal signal) { return kSignalNames[static_cast<size_t>(signal)]; }
std::string NameOf(Tile tile) { return absl::StrCat("column ", tile.column, ", row ", tile.row); }

std::string NameOf(const Metric& metric) {
  const std::string channel =
      absl::StrCat(metric.direction == Direction::kMm2s ? "mm2s" : "s2mm", metric.channel, ".");
  return absl::StrCat(NameOf(metric.module), ".", IsOfChannel(metric.signal) ? channel : "",
                      NameOf(metric.signal));
}

absl::StatusOr<Module> ParseModule(std::string_view name) {
  if (pmukit::internal::SameName(name, "shim")) return Module::kInterface;
  return Parse<Module>("module", name, kModuleNames);
}

absl::StatusOr<Metric> ParseMetric(std::string_view name) {
  static constexpr LazyRE2 kPattern = {R"((?i)(?:([\w-]+)\.)??(?:(?:(mm2s)|s2mm)(\d)\.)?([\w-]+))"};
  std::string module;
  std::string mm2s;
  std::string channel;
  std::string signal;
  const std::string quoted = pmukit::internal::Quoted(name);
  if (!RE2::FullMatch(name, *kPattern, &module, &mm2s, &channel, &signal)) {
    return absl::InvalidArgumentError(
        quoted + " is not of the form [MODULE.][CHANNEL.]SIGNAL, as in mm2s1.running");
  }
  Metric metric;
  PMUKIT_ASSIGN_OR_RETURN(metric.signal, Parse<Signal>("signal", signal, kSignalNames));
  if (IsOfChannel(metric.signal) == channel.empty()) {
    return absl::InvalidArgumentError(absl::StrCat(
        quoted, channel.empty() ? " needs a channel, as in mm2s0." : " takes no channel; write ",
        NameOf(metric.signal)));
  }
  metric.module = UsualModule(metric.signal);
  if (!module.empty()) {
    PMUKIT_ASSIGN_OR_RETURN(metric.module, ParseModule(module));
  }
  if (channel.empty()) return metric;
  metric.direction = mm2s.empty() ? Direction::kS2mm : Direction::kMm2s;
  metric.channel = static_cast<uint8_t>(channel.front() - '0');
  return metric;
}

}  // namespace pmukit::aie
