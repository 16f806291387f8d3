#include "pmukit/aie/metric_sets.h"

#include <algorithm>
#include <string>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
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

// "Input" is MM2S at the interface, but S2MM in a memory tile.
// clang-format off
constexpr MetricSet kSets[] = {
    // aie_dtrace
    {kInterface, "ddr_bandwidth", kAllRunning},
    {kInterface, "read_bandwidth", kAllRunning},
    {kInterface, "write_bandwidth", kAllRunning},
    {kInterface, "peak_read_bandwidth", "mm2s0.running mm2s0.stalled mm2s1.running mm2s1.stalled"},
    {kInterface, "peak_write_bandwidth", "s2mm0.running s2mm0.stalled s2mm1.running s2mm1.stalled"},
    {kInterface, "detailed_ddr_read_bandwidth", "mm2s#.running mm2s#.lock mm2s#.memory_starvation mm2s#.stream_backpressure"},
    {kInterface, "detailed_ddr_write_bandwidth", "s2mm#.running s2mm#.lock s2mm#.stream_starvation s2mm#.memory_backpressure"},
    {kCore, "compute_io_bound",
     "total group_stall memory.memory_stall memory.stream_stall memory.cascade_stall memory.lock_stall", "", true},

    // aie_profile
    {kInterface, "input_throughputs", "mm2s#.dma_activity mm2s#.running", "mm2s#.stalled mm2s#.running"},
    {kInterface, "output_throughputs", "s2mm#.dma_activity s2mm#.running", "s2mm#.stalled s2mm#.running"},
    {kInterface, "mm2s_throughputs", "mm2s#.dma_activity mm2s#.running", "mm2s#.stalled mm2s#.running"},
    {kInterface, "s2mm_throughputs", "s2mm#.dma_activity s2mm#.running", "s2mm#.stalled s2mm#.running"},
    {kInterface, "input_stalls", "mm2s#.stream_backpressure mm2s#.memory_starvation", "mm2s#.stalled mm2s#.idle"},
    {kInterface, "output_stalls", "s2mm#.memory_backpressure s2mm#.lock", "s2mm#.stalled s2mm#.idle"},
    {kInterface, "mm2s_stalls", "mm2s#.stream_backpressure mm2s#.memory_starvation", "mm2s#.stalled mm2s#.idle"},
    {kInterface, "s2mm_stalls", "s2mm#.memory_backpressure s2mm#.lock", "s2mm#.stalled s2mm#.idle"},
    {kInterface, "packets", "mm2s#.tlast s2mm#.tlast"},
    {kMemoryTile, "input_channels", "s2mm#.running s2mm#.stalled s2mm#.tlast s2mm#.finished_bd"},
    {kMemoryTile, "output_channels", "mm2s#.running mm2s#.stalled mm2s#.tlast mm2s#.finished_bd"},
    {kMemoryTile, "input_channels_details", "s2mm#.running s2mm#.memory_backpressure s2mm#.lock s2mm#.stream_starvation"},
    {kMemoryTile, "output_channels_details", kTileOutput},
    {kMemoryTile, "input_throughputs", kTileInput},
    {kMemoryTile, "output_throughputs", kTileOutput},
    {kMemoryTile, "s2mm_throughputs", kTileInput},
    {kMemoryTile, "mm2s_throughputs", kTileOutput},
    {kCore, "heat_map", "active group_stall vector program_flow"},
    {kCore, "stalls", "memory_stall stream_stall lock_stall cascade_stall"},
    {kCore, "execution", "vector load store program_flow"},
    {kCore, "stream_put_get", "cascade_get cascade_put stream_get stream_put"},
    {kCore, "write_throughputs", "active stream_put cascade_put group_stall"},
    {kCore, "read_throughputs", "active stream_get cascade_get group_stall"},
    {kCore, "s2mm_throughputs", "s2mm#.running s2mm#.stalled"},
    {kCore, "mm2s_throughputs", "mm2s#.running mm2s#.stalled"},
    {kMemory, "dma_locks", "dma_group lock_group"},
    {kMemory, "dma_stalls_s2mm", "s2mm0.lock s2mm1.lock"},
    {kMemory, "dma_stalls_mm2s", "mm2s0.lock mm2s1.lock"},
    {kMemory, "s2mm_throughputs", "s2mm#.lock s2mm#.memory_backpressure", "s2mm0.finished_bd s2mm1.finished_bd"},
    {kMemory, "mm2s_throughputs", "mm2s#.stream_backpressure mm2s#.memory_starvation", "mm2s0.finished_bd mm2s1.finished_bd"},

    {kInterface, "start_to_bytes_transferred"}, {kInterface, "interface_tile_latency"},
    {kInterface, "uc_dma_activity"}, {kInterface, "uc_axis_throughputs"}, {kInterface, "uc_core"},
    {kInterface, "interrupt_stalls"}, {kInterface, "mmu_activity"},
    {kMemoryTile, "memory_stats"}, {kMemoryTile, "mem_trace"}, {kMemoryTile, "conflict_stats1"},
    {kMemoryTile, "conflict_stats2"}, {kMemoryTile, "conflict_stats3"}, {kMemoryTile, "conflict_stats4"},
    {kCore, "floating_point"}, {kCore, "aie_trace"}, {kCore, "events"},
    {kMemory, "conflicts"},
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
    if (module && set.module != module) continue;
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
  if (set.metrics.empty()) {
    return absl::UnimplementedError(
        absl::StrCat("the metric set ", set.name,
                     " cannot be planned: its events or their set-up are not known"));
  }
  const std::string_view list =
      device == Device::kAie1 && !set.metrics_on_aie1.empty() ? set.metrics_on_aie1 : set.metrics;
  absl::Status no_channel =
      absl::InvalidArgumentError(absl::StrCat(set.name, " has no channel ", channel.value_or(0)));
  if (channel && (*channel < 0 || *channel > 9)) return no_channel;
  std::vector<Metric> metrics;
  for (const std::string_view word : absl::StrSplit(list, ' ')) {
    PMUKIT_ASSIGN_OR_RETURN(Metric metric, ParseMetric(absl::StrReplaceAll(
                                               word, {{"#", absl::StrCat(channel.value_or(0))}})));
    if (!word.starts_with("memory.")) metric.module = set.module;
    if (!channel || (IsOfChannel(metric.signal) && metric.channel == channel)) {
      metrics.push_back(metric);
    }
  }
  if (metrics.empty()) return no_channel;
  return metrics;
}

}  // namespace pmukit::aie
