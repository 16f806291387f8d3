#include "pmukit/aie/metric_sets.h"

#include <algorithm>
#include <string>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "pmukit/aie/events.h"
#include "pmukit/aie/names.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/common/text/names.h"

namespace pmukit::aie {
namespace {

using enum Module;

constexpr std::string_view kAllRunning = "mm2s0.running mm2s1.running s2mm0.running s2mm1.running";
constexpr std::string_view kTileInput =
    "s2mm#.running s2mm#.stream_starvation s2mm#.memory_backpressure s2mm#.lock";
constexpr std::string_view kTileOutput =
    "mm2s#.running mm2s#.stream_backpressure mm2s#.memory_starvation mm2s#.lock";

constexpr std::string_view kTileInputDetails =
    "s2mm#.running s2mm#.memory_backpressure s2mm#.lock s2mm#.stream_starvation";
constexpr std::string_view kCoreWrites = "active stream_put cascade_put group_stall";
constexpr std::string_view kCoreReads = "active stream_get cascade_get group_stall";
constexpr std::string_view kMemoryWrites = "s2mm0.finished_bd s2mm1.finished_bd";
constexpr std::string_view kMemoryReads = "mm2s0.finished_bd mm2s1.finished_bd";
constexpr std::string_view kMemoryWriteStalls = "s2mm#.lock s2mm#.memory_backpressure";
constexpr std::string_view kMemoryReadStalls = "mm2s#.stream_backpressure mm2s#.memory_starvation";

constexpr std::string_view kNeedsPorts = "its ports and thresholds come from the design's metadata";
constexpr std::string_view kOfDebugModule =
    "it counts in the microcontroller's debug module, which the host reads";

// Where the DMA group has no stalls to count, or its register is not public, the port's stand in.
constexpr MetricSet Throughputs(std::string_view name, Direction direction) {
  const bool mm2s = direction == Direction::kMm2s;
  const std::string_view of_port =
      mm2s ? "mm2s#.stalled mm2s#.running" : "s2mm#.stalled s2mm#.running";
  return {.module = kInterface,
          .name = name,
          .recipe = {.metrics = mm2s ? "mm2s#.dma_activity mm2s#.running"
                                     : "s2mm#.dma_activity s2mm#.running",
                     .metrics_on_aie1 = of_port,
                     .metrics_on_aie4 = of_port}};
}

// "Input" is MM2S at the interface, but S2MM in a memory tile.
// clang-format off
constexpr MetricSet kSets[] = {
    // aie_dtrace
    {kInterface, "ddr_bandwidth", {kAllRunning}},
    {kInterface, "read_bandwidth", {kAllRunning}},
    {kInterface, "write_bandwidth", {kAllRunning}},
    {kInterface, "peak_read_bandwidth", {"mm2s0.running mm2s0.stalled mm2s1.running mm2s1.stalled"}},
    {kInterface, "peak_write_bandwidth", {"s2mm0.running s2mm0.stalled s2mm1.running s2mm1.stalled"}},
    {kInterface, "detailed_ddr_read_bandwidth", {"mm2s#.running mm2s#.lock mm2s#.memory_starvation mm2s#.stream_backpressure"}},
    {kInterface, "detailed_ddr_write_bandwidth", {"s2mm#.running s2mm#.lock s2mm#.stream_starvation s2mm#.memory_backpressure"}},
    {kCore, "compute_io_bound",
     {"total group_stall memory.memory_stall memory.stream_stall memory.cascade_stall memory.lock_stall", "", true,
     "total group_stall memory_stall stream_stall cascade_stall lock_stall s2mm0.lock_starvation s2mm1.lock_starvation"}},

    // What AMD's newer scripts count, under names of our own.
    {.module = kCore, .name = "lock_stall_causes",
     .recipe = {.metrics = "s2mm0.lock_backpressure s2mm1.lock_backpressure memory.s2mm0.lock_starvation memory.s2mm1.lock_starvation",
     .metrics_on_aie4 = "s2mm0.lock_starvation s2mm1.lock_starvation"}},
    {kMemoryTile, "output_stall_causes", {"mm2s#.running mm2s#.memory_starvation mm2s#.stream_backpressure mm2s#.lock mm2s#.lock_alone"}},

    // aie_profile
    Throughputs("input_throughputs", Direction::kMm2s),
    Throughputs("output_throughputs", Direction::kS2mm),
    Throughputs("mm2s_throughputs", Direction::kMm2s),
    Throughputs("s2mm_throughputs", Direction::kS2mm),
    {kInterface, "input_stalls", {"mm2s#.stream_backpressure mm2s#.memory_starvation", "mm2s#.stalled mm2s#.idle"}},
    {kInterface, "output_stalls", {"s2mm#.memory_backpressure s2mm#.lock", "s2mm#.stalled s2mm#.idle"}},
    {kInterface, "mm2s_stalls", {"mm2s#.stream_backpressure mm2s#.memory_starvation", "mm2s#.stalled mm2s#.idle"}},
    {kInterface, "s2mm_stalls", {"s2mm#.memory_backpressure s2mm#.lock", "s2mm#.stalled s2mm#.idle"}},
    {kInterface, "packets", {"mm2s#.tlast s2mm#.tlast"}},
    {kInterface, "uc_dma_activity", {"uc_dm2mm_finished_bd uc_dm2mm_starvation uc_dm2mm_backpressure uc_mm2dm_finished_bd uc_mm2dm_backpressure uc_mm2dm_starvation"}},
    {kInterface, "uc_axis_throughputs", {"uc_master_running uc_master_stalled uc_master_tlast uc_slave_running uc_slave_stalled uc_slave_tlast"}},
    {kInterface, "uc_core", {"uc_register_write uc_jump_taken uc_data_read uc_data_write uc_stream_get uc_stream_put"}},
    {kMemoryTile, "input_channels", {"s2mm#.running s2mm#.stalled s2mm#.tlast s2mm#.finished_bd"}},
    {kMemoryTile, "output_channels", {"mm2s#.running mm2s#.stalled mm2s#.tlast mm2s#.finished_bd"}},
    {kMemoryTile, "s2mm_channels", {"s2mm#.running s2mm#.stalled s2mm#.tlast s2mm#.finished_bd"}},
    {kMemoryTile, "mm2s_channels", {"mm2s#.running mm2s#.stalled mm2s#.tlast mm2s#.finished_bd"}},
    {kMemoryTile, "s2mm_channels_details", {kTileInputDetails}},
    {kMemoryTile, "mm2s_channels_details", {kTileOutput}},
    {kMemoryTile, "input_channels_details", {kTileInputDetails}},
    {kMemoryTile, "output_channels_details", {kTileOutput}},
    {kMemoryTile, "input_throughputs", {kTileInput}},
    {kMemoryTile, "output_throughputs", {kTileOutput}},
    {kMemoryTile, "s2mm_throughputs", {kTileInput}},
    {kMemoryTile, "mm2s_throughputs", {kTileOutput}},
    {kMemoryTile, "memory_stats", {"conflict_group error_group lock_group watchpoint_group"}},
    {kMemoryTile, "mem_trace", {"trace_running trace_stalled trace_idle trace_tlast"}},
    {kMemoryTile, "conflict_stats1", {"bank0_conflict bank1_conflict bank2_conflict bank3_conflict"}},
    {kMemoryTile, "conflict_stats2", {"bank4_conflict bank5_conflict bank6_conflict bank7_conflict"}},
    {kMemoryTile, "conflict_stats3", {"bank8_conflict bank9_conflict bank10_conflict bank11_conflict"}},
    {kMemoryTile, "conflict_stats4", {"bank12_conflict bank13_conflict bank14_conflict bank15_conflict"}},
    {kCore, "heat_map", {"active group_stall vector program_flow"}},
    {kCore, "stalls", {"memory_stall stream_stall lock_stall cascade_stall"}},
    {kCore, "execution", {"vector load store program_flow"}},
    {kCore, "stream_put_get", {"cascade_get cascade_put stream_get stream_put"}},
    {kCore, "write_throughputs", {kCoreWrites}},
    {kCore, "read_throughputs", {kCoreReads}},
    {kCore, "s2mm_throughputs", {"s2mm#.running s2mm#.stalled"}},
    {kCore, "mm2s_throughputs", {"mm2s#.running mm2s#.stalled"}},
    {.module = kCore, .name = "floating_point", .recipe = {.metrics = "fp_huge fp_zero fp_invalid fp_infinity",
     .metrics_on_aie1 = "fp_overflow fp_underflow fp_invalid fp_divide_by_zero",
     .metrics_on_aie4 = "fp_huge fp_tiny fp_invalid fp_infinity"}},
    {kCore, "aie_trace", {"memory_trace_running memory_trace_stalled trace_running trace_stalled"}},
    {kCore, "events", {"instruction_event0 instruction_event1 user_event0 user_event1"}},
    {.module = kMemory, .name = "conflicts", .recipe = {.metrics = "conflict_group error_group", .metrics_on_aie4 = "conflict_group"}},
    {kMemory, "dma_locks", {"dma_group lock_group"}},
    {kMemory, "dma_stalls_s2mm", {"s2mm0.lock s2mm1.lock"}},
    {kMemory, "dma_stalls_mm2s", {"mm2s0.lock mm2s1.lock", "", false, "mm2s0.lock"}},
    {kMemory, "s2mm_throughputs", {kMemoryWriteStalls, kMemoryWrites}},
    {kMemory, "mm2s_throughputs", {kMemoryReadStalls, kMemoryReads}},

    // The names of earlier releases of aie_profile.
    Throughputs("input_bandwidths", Direction::kMm2s),
    Throughputs("output_bandwidths", Direction::kS2mm),
    {kCore, "write_bandwidths", {kCoreWrites}},
    {kCore, "read_bandwidths", {kCoreReads}},
    {.module = kMemory, .name = "write_throughputs", .recipe = {.metrics = kMemoryWriteStalls, .metrics_on_aie1 = kMemoryWrites, .is_namesake = true}},
    {.module = kMemory, .name = "read_throughputs", .recipe = {.metrics = kMemoryReadStalls, .metrics_on_aie1 = kMemoryReads, .is_namesake = true}},
    {.module = kMemory, .name = "write_bandwidths", .recipe = {.metrics = kMemoryWrites, .is_namesake = true}},
    {.module = kMemory, .name = "read_bandwidths", .recipe = {.metrics = kMemoryReads, .is_namesake = true}},

    {.module = kInterface, .name = "start_to_bytes_transferred", .recipe = {.obstacle = kNeedsPorts}},
    {.module = kInterface, .name = "interface_tile_latency", .recipe = {.obstacle = kNeedsPorts}},
    {.module = kInterface, .name = "plio_read_bandwidth", .recipe = {.obstacle = kNeedsPorts}},
    {.module = kInterface, .name = "plio_write_bandwidth", .recipe = {.obstacle = kNeedsPorts}},
    {.module = kInterface, .name = "interrupt_stalls", .recipe = {.obstacle = kOfDebugModule}},
    {.module = kInterface, .name = "mmu_activity", .recipe = {.obstacle = kOfDebugModule}},
    {.module = kMemoryTile, .name = "input_ports", .recipe = {.obstacle = "it counts slots whose ports the design selects"}},
};
// clang-format on

}  // namespace

std::span<const MetricSet> AllMetricSets() { return kSets; }

absl::StatusOr<const MetricSet*> FindMetricSet(std::string_view name,
                                               std::optional<Module> module) {
  std::vector<std::string> known;
  std::vector<std::string> matches;
  const MetricSet* match = nullptr;
  for (const MetricSet& set : kSets) {
    if (module ? set.module != module : set.recipe.is_namesake) continue;
    if (std::ranges::find(known, set.name) == known.end()) known.emplace_back(set.name);
    if (!pmukit::internal::SameName(name, set.name)) continue;
    match = &set;
    matches.push_back(absl::StrCat(NameOf(set.module), ".", set.name));
  }
  if (matches.size() == 1) return match;
  const std::string kind = module ? absl::StrCat(NameOf(*module), " metric set") : "metric set";
  if (matches.empty()) return pmukit::internal::FindName(kind, name, known).status();
  return pmukit::internal::AmbiguousName(kind, name, matches);
}

absl::StatusOr<std::vector<Metric>> MetricsOf(const MetricSet& set, Device device,
                                              std::optional<int> channel) {
  if (set.recipe.metrics.empty()) {
    return absl::UnimplementedError(
        absl::StrCat("the metric set ", set.name, " cannot be planned: ", set.recipe.obstacle));
  }
  std::string_view list = set.recipe.metrics;
  if (device == Device::kAie1 && !set.recipe.metrics_on_aie1.empty())
    list = set.recipe.metrics_on_aie1;
  if (device == Device::kAie4 && !set.recipe.metrics_on_aie4.empty())
    list = set.recipe.metrics_on_aie4;
  absl::Status no_channel =
      absl::InvalidArgumentError(absl::StrCat(set.name, " has no channel ", channel.value_or(0)));
  if (channel && (*channel < 0 || *channel > 9)) return no_channel;
  std::vector<Metric> metrics;
  for (const std::string_view word : absl::StrSplit(list, ' ')) {
    PMUKIT_ASSIGN_OR_RETURN(Metric metric, ParseMetric(absl::StrReplaceAll(
                                               word, {{"#", absl::StrCat(channel.value_or(0))}})));
    if (!word.starts_with("memory.")) metric.module = set.module;
    if (metric.module == kMemory && !internal::HasMemoryModule(device)) metric.module = kCore;
    if (!channel || (IsOfChannel(metric.signal) && metric.channel == channel)) {
      metrics.push_back(metric);
    }
  }
  if (metrics.empty()) return no_channel;
  return metrics;
}

}  // namespace pmukit::aie
