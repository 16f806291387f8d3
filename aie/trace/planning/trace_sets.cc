#include "pmukit/aie/trace/planning/trace_sets.h"

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "pmukit/aie/names.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/common/text/names.h"
#include "pmukit/common/text/quote.h"

namespace pmukit::aie::trace::internal {
namespace {

// In `events`, '#' is the chosen channel, and '+' the next one.
struct TraceSet {
  Module module;
  std::string_view names;
  std::string_view events;
};

constexpr std::string_view kS2mmStalls =
    "s2mm#.start_task s2mm#.finished_bd s2mm#.finished_task s2mm#.lock "
    "rise_of.s2mm#.stream_starvation fall_of.s2mm#.stream_starvation s2mm#.memory_backpressure";
constexpr std::string_view kMm2sStalls =
    "mm2s#.start_task mm2s#.finished_bd mm2s#.finished_task rise_of.mm2s#.lock fall_of.mm2s#.lock "
    "mm2s#.stream_backpressure mm2s#.memory_starvation";

// A module's first set is its default. "Input" is MM2S at the interface, but S2MM in a memory tile.
// clang-format off
constexpr TraceSet kSets[] = {
    {Module::kCore, "kernel", "INSTR_EVENT_0 INSTR_EVENT_1 INSTR_VECTOR MEMORY_STALL STREAM_STALL LOCK_STALL s2mm0.running mm2s0.running"},
    {Module::kCore, "functions", "INSTR_CALL INSTR_RETURN"},
    {Module::kCore, "partial_stalls", "INSTR_CALL INSTR_RETURN STREAM_STALL CASCADE_STALL LOCK_STALL"},
    {Module::kCore, "all_stalls", "INSTR_CALL INSTR_RETURN MEMORY_STALL STREAM_STALL CASCADE_STALL LOCK_STALL"},
    {Module::kCore, "all_dma", "INSTR_CALL INSTR_RETURN mm2s0.running mm2s1.running s2mm0.running s2mm1.running"},
    {Module::kCore, "all_stalls_dma", "INSTR_CALL INSTR_RETURN GROUP_STALL mm2s0.running mm2s1.running s2mm0.running s2mm1.running"},
    {Module::kCore, "all_stalls_s2mm", "INSTR_CALL INSTR_RETURN MEMORY_STALL STREAM_STALL LOCK_STALL s2mm0.running s2mm1.running CASCADE_STALL"},
    {Module::kCore, "all_stalls_mm2s", "INSTR_CALL INSTR_RETURN MEMORY_STALL STREAM_STALL LOCK_STALL mm2s0.running mm2s1.running CASCADE_STALL"},
    {Module::kCore, "s2mm_channels", "INSTR_CALL INSTR_RETURN s2mm0.running s2mm0.stalled s2mm1.running s2mm1.stalled"},
    {Module::kCore, "mm2s_channels", "INSTR_CALL INSTR_RETURN mm2s0.running mm2s0.stalled mm2s1.running mm2s1.stalled"},
    {Module::kCore, "s2mm_channels_stalls", kS2mmStalls},
    {Module::kCore, "mm2s_channels_stalls", kMm2sStalls},

    {Module::kMemoryTile, "input_channels s2mm_channels", "s2mm#.start_task s2mm+.start_task s2mm#.finished_bd s2mm+.finished_bd s2mm#.finished_task s2mm+.finished_task"},
    {Module::kMemoryTile, "output_channels mm2s_channels", "mm2s#.start_task mm2s+.start_task mm2s#.finished_bd mm2s+.finished_bd mm2s#.finished_task mm2s+.finished_task"},
    {Module::kMemoryTile, "input_channels_stalls s2mm_channels_stalls", kS2mmStalls},
    {Module::kMemoryTile, "output_channels_stalls mm2s_channels_stalls", kMm2sStalls},
    {Module::kMemoryTile, "memory_conflicts1", "CONFLICT_DM_BANK_0 CONFLICT_DM_BANK_1 CONFLICT_DM_BANK_2 CONFLICT_DM_BANK_3 CONFLICT_DM_BANK_4 CONFLICT_DM_BANK_5 CONFLICT_DM_BANK_6 CONFLICT_DM_BANK_7"},
    {Module::kMemoryTile, "memory_conflicts2", "CONFLICT_DM_BANK_8 CONFLICT_DM_BANK_9 CONFLICT_DM_BANK_10 CONFLICT_DM_BANK_11 CONFLICT_DM_BANK_12 CONFLICT_DM_BANK_13 CONFLICT_DM_BANK_14 CONFLICT_DM_BANK_15"},

    {Module::kInterface, "input_ports mm2s_ports", "mm2s0.running mm2s1.running"},
    {Module::kInterface, "output_ports s2mm_ports", "s2mm0.running s2mm1.running"},
    {Module::kInterface, "input_output_ports mm2s_s2mm_ports", "mm2s0.running mm2s1.running s2mm0.running s2mm1.running"},
    {Module::kInterface, "input_ports_stalls mm2s_ports_stalls", "mm2s0.running mm2s0.stalled mm2s1.running mm2s1.stalled"},
    {Module::kInterface, "output_ports_stalls s2mm_ports_stalls", "s2mm0.running s2mm0.stalled s2mm1.running s2mm1.stalled"},
    {Module::kInterface, "input_output_ports_stalls mm2s_s2mm_ports_stalls", "mm2s0.running mm2s0.stalled mm2s1.running mm2s1.stalled s2mm0.running s2mm0.stalled s2mm1.running s2mm1.stalled"},
    {Module::kInterface, "input_ports_details mm2s_ports_details", "mm2s#.start_task mm2s#.finished_bd mm2s#.finished_task mm2s#.lock mm2s#.stream_backpressure mm2s#.memory_starvation"},
    {Module::kInterface, "output_ports_details s2mm_ports_details", "s2mm#.start_task s2mm#.finished_bd s2mm#.finished_task s2mm#.lock s2mm#.stream_starvation s2mm#.memory_backpressure"},
};
// clang-format on

absl::StatusOr<const TraceSet*> FindSet(Module module, std::string_view name) {
  std::vector<std::string> names;
  std::vector<const TraceSet*> sets;
  for (const TraceSet& set : kSets) {
    if (set.module != module) continue;
    for (const std::string_view known : absl::StrSplit(set.names, ' ')) {
      names.emplace_back(known);
      sets.push_back(&set);
    }
  }
  if (name.empty()) return sets.front();
  PMUKIT_ASSIGN_OR_RETURN(
      const size_t index,
      pmukit::internal::FindName(absl::StrCat(NameOf(module), " trace set"), name, names));
  return sets[index];
}

}  // namespace

bool IsTraceSet(Module module, std::string_view name) { return FindSet(module, name).ok(); }

absl::StatusOr<std::vector<std::string>> EventsOfSet(Module module, std::string_view name,
                                                     std::optional<int> channel) {
  PMUKIT_ASSIGN_OR_RETURN(const TraceSet* const set, FindSet(module, name));
  if (channel && !absl::StrContains(set->events, '#')) {
    return absl::InvalidArgumentError(
        absl::StrCat("the set ", pmukit::internal::Quoted(name), " takes no channel"));
  }
  const std::string events = absl::StrReplaceAll(
      set->events,
      {{"#", absl::StrCat(channel.value_or(0))}, {"+", absl::StrCat(channel.value_or(0) + 1)}});
  return std::vector<std::string>(absl::StrSplit(events, ' '));
}

}  // namespace pmukit::aie::trace::internal
