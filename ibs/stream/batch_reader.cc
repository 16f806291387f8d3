#include "pmukit/ibs/stream/batch_reader.h"

#include <algorithm>
#include <optional>
#include <span>
#include <string>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "pmukit/common/text/plain_text.h"
#include "pmukit/ibs/capture.h"
#include "pmukit/ibs/family.h"
#include "pmukit/ibs/perf_event.h"
#include "pmukit/ibs/profile/event_kind.h"
#include "pmukit/ibs/stream/user_registers.h"

namespace pmukit::ibs::internal {
namespace {

constexpr double kMostCyclesPerNs = 6;
constexpr double kMostEventsPerCycle = 8;

// The numbers of PMUs and tracepoints differ from machine to machine, but their names do not.
std::string WhatIsCounted(const perfdata::Header& header, const perfdata::Event& event) {
  const perf_event_attr& attr = event.attr;
  if (attr.type == PERF_TYPE_TRACEPOINT && !event.name.empty()) return event.name;
  const auto pmu = header.pmu_names.find(attr.type);
  const bool is_named = attr.type >= PERF_TYPE_MAX && pmu != header.pmu_names.end();
  return absl::StrCat(is_named ? pmu->second : absl::StrCat(attr.type), "/", attr.config, ",",
                      attr.config1, ",", attr.config2, "/");
}

// The event's name, or its number if the capture has none.
std::string NameOf(const perfdata::Event& event) {
  return event.name.empty() ? absl::StrCat("event ", event.index)
                            : pmukit::internal::PlainText(event.name);
}

// `pmu` is empty unless IBS serves it.
EventKind KindOf(const perfdata::Header& header, const perfdata::Event& event,
                 std::optional<Pmu> pmu) {
  const perf_event_attr& attr = event.attr;
  const bool is_clock = IsClock(event);
  // On a machine with two kinds of core, the upper half names one.
  bool counts_cycles = attr.type == PERF_TYPE_HARDWARE &&
                       static_cast<uint32_t>(attr.config) == PERF_COUNT_HW_CPU_CYCLES;
  EventKind kind = {
      .key = WhatIsCounted(header, event), .name = NameOf(event), .setting = NameOf(event)};
  if (pmu) {
    const Request request = ExplainAttr(attr, *pmu);
    counts_cycles = pmu == Pmu::kOp && !request.cnt_ctl;
    kind.key = kind.setting =
        absl::StrCat(ibs::NameOf(*pmu), "/", absl::StrJoin(PerfTerms(request), ","), "/");
  }
  kind.modes = absl::StrCat(attr.exclude_kernel != 0 ? " in user code" : "",
                            attr.exclude_user != 0 ? " in the kernel" : "");
  kind.setting += kind.modes;
  kind.is_clock = is_clock;
  kind.is_ibs = pmu.has_value();
  kind.follows_time = is_clock || counts_cycles;
  kind.times_loads = event.layout.Has(perfdata::SampleField::kWeight) ||
                     (pmu == Pmu::kOp && event.layout.Has(perfdata::SampleField::kRaw));
  kind.most_per_ns = is_clock ? 1 : kMostCyclesPerNs * (counts_cycles ? 1 : kMostEventsPerCycle);
  return kind;
}

constexpr size_t kRecordsPerBatch = 2048;
constexpr size_t kFewestPerRead = 32;

// Each sample of these depends on those before it.
bool TakesOneByOne(const perfdata::Event& event) {
  return !event.group_ids.empty() || CopiesStacks(event);
}

}  // namespace

BatchReader::BatchReader(Capture& capture, NamePool& names, Options options)
    : capture_(capture),
      names_(names),
      options_(options),
      tasks_(capture.name(), names, options.maps_kernel),
      records_per_read_(kRecordsPerBatch) {
  if (std::ranges::any_of(capture.header().events, TakesOneByOne)) return;
  runs_ = CaptureAccess::CondenseRuns(capture, options.jobs);
  if (runs_ == nullptr) return;
  open_runs_.emplace(*runs_, tasks_);
  records_per_read_ = kFewestPerRead;
}

absl::StatusOr<bool> BatchReader::Read(TrackedBatch& batch) {
  if (!more_.value_or(false)) return more_;
  batch.raw.records.records.clear();
  if (ended_runs_.empty()) {
    more_ = CaptureAccess::ReadRecords(capture_, batch.raw.records, records_per_read_);
  }
  tasks_.SetHost(capture_.header().hostname);
  FollowTasks(batch);
  // Two records may stand for thousands of samples, which must be used before the file is left.
  records_per_read_ =
      ended_runs_.empty() ? std::min(2 * records_per_read_, kRecordsPerBatch) : kFewestPerRead;
  AddEndedRuns(batch);
  CaptureAccess::Recognize(capture_, batch.raw);
  CopyHeader(batch);
  batch.extras.clear();
  batch.copies.clear();
  groups_.AddMembers(capture_.header(), batch);
  if (!more_.value_or(false) && !deferred_.ReleaseAll(batch)) return more_;
  if (more_.value_or(false) && options_.joins_deferred_chains) deferred_.Join(batch);
  batch.counts_by_offset = open_runs_.has_value();
  batch.first_sequence = sequence_;
  sequence_ += batch.raw.samples.size();
  return true;
}

// A run with a sample that has something to teach the recognizer is unpacked here, and the others
// by a worker.
void BatchReader::AddEndedRuns(TrackedBatch& batch) {
  std::vector<perfdata::Record>& records = batch.raw.records.records;
  batch.runs.clear();
  size_t packed = 0;
  for (; !ended_runs_.empty() && records.size() + packed < kRecordsPerBatch;
       ended_runs_.pop_front()) {
    TrackedRun& one = ended_runs_.front();
    CaptureAccess::ReaderOf(capture_).Revisit(one.run);
    for (const perfdata::Record& kind : one.run.kinds) {
      if (const auto raw = CaptureAccess::RecognizerOf(capture_).IfUsual(kind)) {
        one.kinds.push_back(*raw);
      }
    }
    if (one.kinds.size() == one.run.kinds.size()) {
      packed += batch.runs.emplace_back(std::move(one)).run.count;
      continue;
    }
    one.run.AppendTo(records);
    one.AppendContexts(std::span(records).last(one.run.count), batch.contexts, batch.context_of);
  }
  records.reserve(records.size() + packed);
}

// A pipe can add to the header, so workers get a copy of what they need of it.
void BatchReader::CopyHeader(TrackedBatch& batch) {
  const perfdata::Header& header = capture_.header();
  batch.host = pmukit::internal::PlainText(header.hostname);
  batch.is_of_x86_64 = header.architecture.empty() || header.architecture == "x86_64";
  batch.may_have_mixed_registers = mixed_registers_.MayBeIn(batch.raw, header);
  while (batch.event_names.size() < header.events.size()) {
    batch.event_names.push_back(NameOf(header.events[batch.event_names.size()]));
  }
  batch.events = Events();
  if (!topology_ || topology_->node_of_cpu.size() != header.node_of_cpu.size() ||
      topology_->ccx_of_cpu.size() != header.ccx_of_cpu.size()) {
    topology_ = std::make_shared<const Topology>(Topology{header.node_of_cpu, header.ccx_of_cpu});
  }
  batch.topology = topology_;
  if (!start_time_ && !batch.raw.samples.empty())
    start_time_ = batch.raw.samples.front().record->time;
  batch.start_time = start_time_.value_or(0);
}

// Only its first sample may show that an event is IBS.
std::shared_ptr<const std::vector<EventKind>> BatchReader::Events() {
  const perfdata::Header& header = capture_.header();
  const Recognizer& recognizer = CaptureAccess::RecognizerOf(capture_);
  std::vector<std::optional<Pmu>> pmus;
  for (const perfdata::Event& event : header.events) pmus.push_back(recognizer.PmuOf(event));
  if (events_ && pmus == pmus_) return events_;
  pmus_ = std::move(pmus);
  std::vector<EventKind> kinds;
  absl::flat_hash_map<std::string, int> counts;
  for (const perfdata::Event& event : header.events) {
    EventKind& kind = kinds.emplace_back(KindOf(header, event, pmus_[event.index]));
    // Two alike in one capture saw the same work.
    if (const int earlier = counts[kind.key]++; earlier != 0) absl::StrAppend(&kind.key, earlier);
    kind.id = names_.IdOf(kind);
  }
  return events_ = std::make_shared<const std::vector<EventKind>>(std::move(kinds));
}

// It drops the samples that stand for runs.
void BatchReader::FollowTasks(TrackedBatch& batch) {
  std::vector<perfdata::Record>& records = batch.raw.records.records;
  batch.contexts.clear();
  batch.context_of.resize(records.size());
  uint32_t* context = batch.context_of.data();
  OpenRuns* const runs = open_runs_ ? &*open_runs_ : nullptr;
  ++epoch_;
  perfdata::Record* kept = records.data();
  for (const perfdata::Record& record : records) {
    if (runs != nullptr) {
      if (record.is_sample() && runs->TakeSample(record, ended_runs_)) continue;
      *kept++ = record;
    }
    if (!record.is_sample()) [[unlikely]] {
      const bool may_change_contexts = tasks_.Apply(record, capture_.header());
      if (may_change_contexts) ++epoch_;
      if (runs != nullptr) runs->TakeOther(record, may_change_contexts);
      continue;
    }
    const uint64_t both = perfdata::internal::ThreadOf(record);
    Recent& recent = recent_[(both >> 32) % recent_.size()];
    if (recent.pid_and_tid != both || recent.epoch != epoch_) [[unlikely]] {
      recent = {both, epoch_, static_cast<uint32_t>(batch.contexts.size())};
      batch.contexts.push_back(
          tasks_.ContextOf(static_cast<int32_t>(both), static_cast<int32_t>(both >> 32)));
    }
    *context++ = recent.context;
  }
  if (runs != nullptr) records.resize(kept - records.data());
  batch.context_of.resize(context - batch.context_of.data());
}

}  // namespace pmukit::ibs::internal
