#include "pmukit/ibs/stream/tracked_run.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <optional>
#include <utility>

#include "pmukit/common/base/endian.h"
#include "pmukit/ibs/perfdata/sample.h"
#include "pmukit/ibs/perfdata/task_records.h"

namespace pmukit::ibs::internal {
namespace {

int32_t PidOf(uint64_t thread) { return static_cast<int32_t>(thread); }
int32_t TidOf(uint64_t thread) { return static_cast<int32_t>(thread >> 32); }

// None if it is about the kernel, and so about all.
std::optional<int32_t> ProcessOf(const perfdata::Record& record) {
  const bool maps = record.type() == PERF_RECORD_MMAP || record.type() == PERF_RECORD_MMAP2;
  const bool is_kernels =
      record.type() == perfdata::internal::kKernelSymbolRecord ||
      (maps && (record.misc() & PERF_RECORD_MISC_CPUMODE_MASK) == PERF_RECORD_MISC_KERNEL);
  if (is_kernels || record.body().size() < 4) return std::nullopt;
  return pmukit::internal::LoadLittle<int32_t>(record.body().data());
}

}  // namespace

void TrackedRun::AppendContexts(std::span<const perfdata::Record> samples,
                                std::vector<Context>& all, std::vector<uint32_t>& context_of) {
  const std::vector<uint64_t>& threads = run.threads;
  std::vector<uint32_t> current(threads.size());
  std::iota(current.begin(), current.end(), all.size());
  const size_t first_changed = all.size() + threads.size();
  std::ranges::move(contexts, std::back_inserter(all));
  std::array<uint16_t, 256> slots = {};  // Likely places in `threads`, by tid.
  size_t change = 0;
  context_of.resize(context_of.size() + samples.size());
  uint32_t* next = &*(context_of.end() - static_cast<ptrdiff_t>(samples.size()));
  for (const perfdata::Record& sample : samples) {
    for (; change < changes.size() && changes[change].time <= sample.time; ++change) {
      current[changes[change].thread] = first_changed + change;
    }
    const uint64_t thread = perfdata::internal::ThreadOf(sample);
    uint16_t& slot = slots[(thread >> 32) % slots.size()];
    if (threads[slot] != thread) slot = std::ranges::lower_bound(threads, thread) - threads.begin();
    *next++ = current[slot];
  }
}

[[gnu::flatten]] void TrackedRun::AppendRawSamples(std::span<const perfdata::Record> samples,
                                                   std::vector<RawSample>& raw) const {
  for (size_t i = 0; i < samples.size(); ++i) {
    const RawSample& kind = kinds[i < run.kind_of.size() ? run.kind_of[i] : 0];
    raw.emplace_back(&samples[i], kind.pmu,
                     kind.payload.empty() ? kind.payload : perfdata::Sample(samples[i]).raw());
  }
}

// Times fall only where a record came too late for its round.
void OpenRuns::Advance(uint64_t time) {
  for (size_t i = 0; time < last_time_ && i < open_.size(); ++i) {
    open_[i].latest_time = std::max(open_[i].latest_time, last_time_);
  }
  last_time_ = time;
}

bool OpenRuns::TakeSample(const perfdata::Record& sample, std::deque<TrackedRun>& ended) {
  Advance(sample.time);
  const perfdata::internal::SampleRun* const run = runs_.Find(sample);
  if (run == nullptr) return false;
  if (sample.offset == run->first.offset) {
    std::vector<Context>& contexts = open_.emplace_back(run).tracked.contexts;
    for (const uint64_t one : run->threads) {
      contexts.push_back(tasks_.ContextOf(PidOf(one), TidOf(one)));
    }
    return true;
  }
  const auto open = std::ranges::find(open_, run, &Open::run);
  ended.emplace_back(std::move(open->tracked)).run = runs_.Release(*run);
  std::iter_swap(open, open_.end() - 1);
  open_.pop_back();
  return true;
}

void OpenRuns::TakeOther(const perfdata::Record& record, bool may_change_contexts) {
  Advance(record.time != UINT64_MAX ? record.time : 0);
  if (!may_change_contexts) return;
  const std::optional<int32_t> process = ProcessOf(record);
  for (auto& [run, tracked, latest_time] : open_) {
    // Of equal times, the file's order decides. A late record follows all that came before it.
    const uint64_t time =
        std::max(last_time_, latest_time) + (record.offset > run->first.offset ? 1 : 0);
    for (uint32_t i = 0; i < run->threads.size(); ++i) {
      const uint64_t thread = run->threads[i];
      if (process && *process != PidOf(thread)) continue;
      tracked.changes.push_back({time, i});
      tracked.contexts.push_back(tasks_.ContextOf(PidOf(thread), TidOf(thread)));
    }
  }
}

}  // namespace pmukit::ibs::internal
