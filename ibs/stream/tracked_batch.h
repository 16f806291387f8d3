#ifndef PMUKIT_IBS_STREAM_TRACKED_BATCH_H_
#define PMUKIT_IBS_STREAM_TRACKED_BATCH_H_

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "pmukit/ibs/capture.h"
#include "pmukit/ibs/profile/event_kind.h"
#include "pmukit/ibs/profile/key_table.h"
#include "pmukit/ibs/stream/tracked_run.h"
#include "pmukit/ibs/tasks/task_tracker.h"

namespace pmukit::ibs::internal {

inline bool IsClock(const perfdata::Event& event) {
  return event.attr.type == PERF_TYPE_SOFTWARE && (event.attr.config == PERF_COUNT_SW_CPU_CLOCK ||
                                                   event.attr.config == PERF_COUNT_SW_TASK_CLOCK);
}

// The recording machine's CPUs, as its capture's header has them.
struct Topology {
  Processor ProcessorOf(uint32_t cpu) const {
    const auto find = [cpu](const std::map<uint32_t, uint32_t>& numbers) {
      const auto found = numbers.find(cpu);
      return found != numbers.end() ? std::optional(found->second) : std::nullopt;
    };
    return {cpu, find(node_of_cpu), find(ccx_of_cpu)};
  }

  std::map<uint32_t, uint32_t> node_of_cpu;
  std::map<uint32_t, uint32_t> ccx_of_cpu;
};

// Some samples, with all that a worker needs to know of the capture at their time.
struct TrackedBatch {
  // What a sample's record does not tell by itself.
  struct Extra {
    // Unless it is null, the sample stands for a member of its event's group, which counted so
    // much.
    const perfdata::Event* member = nullptr;
    uint64_t count = 0;
    std::string_view user_chain = {};  // The addresses that its call chain deferred.
  };
  // A sample of an earlier batch, which waited for its call chain.
  struct Copy {
    std::string bytes;
    perfdata::Record record;
    RawSample raw;
  };

  // Adds the samples of `runs` to the others. A worker does this first.
  void UnpackRuns();
  uint64_t SequenceOf(size_t sample) const {
    return counts_by_offset ? raw.samples[sample].record->offset : first_sequence + sample;
  }

  SampleBatch raw;
  std::vector<TrackedRun> runs;
  bool counts_by_offset = false;  // Runs come in the order of their ends.
  uint64_t first_sequence = 0;
  uint64_t start_time = 0;  // Of the capture's first sample.
  std::vector<Context> contexts;
  std::vector<uint32_t> context_of;  // By sample.
  std::vector<Extra> extras;         // By sample, or empty if none has any.
  std::vector<std::unique_ptr<Copy>> copies;
  std::string host;
  std::vector<std::string> event_names;
  std::shared_ptr<const std::vector<EventKind>> events;
  std::shared_ptr<const Topology> topology;
  bool is_of_x86_64 = true;
  bool may_have_mixed_registers = false;  // See MixedRegisters.
};

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_STREAM_TRACKED_BATCH_H_
