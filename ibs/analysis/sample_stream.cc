#include "pmukit/ibs/analysis/sample_stream.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "absl/strings/str_cat.h"
#include "pmukit/common/base/endian.h"
#include "pmukit/common/base/pipeline.h"
#include "pmukit/common/base/status_macros.h"

namespace pmukit::ibs::internal {
namespace {

constexpr size_t kMostWorkers = 16;
constexpr size_t kRecordsPerBatch = 2048;

template <typename T>
bool IsAmong(std::optional<T> value, const std::vector<Filter::Range>& ranges) {
  return ranges.empty() || (value && std::ranges::any_of(ranges, [&](const Filter::Range& range) {
                              return std::cmp_greater_equal(*value, range.first) &&
                                     std::cmp_less_equal(*value, range.second);
                            }));
}

uint64_t PeriodOf(const perfdata::Sample& sample) {
  const perf_event_attr& attr = sample.event().attr;
  return sample.period().value_or(attr.freq == 0 && attr.sample_period != 0 ? attr.sample_period
                                                                            : 1);
}

int ModeOfMarker(uint64_t marker) {
  if (marker == PERF_CONTEXT_KERNEL) return PERF_RECORD_MISC_KERNEL;
  return marker == PERF_CONTEXT_USER ? PERF_RECORD_MISC_USER : PERF_RECORD_MISC_CPUMODE_UNKNOWN;
}

}  // namespace

std::string NameOf(const perfdata::Event& event) {
  return event.name.empty() ? absl::StrCat("event ", event.index) : event.name;
}

SampleStream::SampleStream(Selection selection, bool with_lines, More more)
    : filter_(std::move(selection.filter)),
      filters_fields_(!filter_.pids.empty() || !filter_.cpus.empty() || !filter_.times.empty() ||
                      filter_.event),
      workers_(std::clamp<size_t>(selection.jobs, 1, kMostWorkers)),
      more_(more),
      locator_(selection.symbols, with_lines) {}

bool SampleStream::PassesFields(const perfdata::Sample& sample) {
  const auto [verdict, is_new] = event_verdicts_.try_emplace(&sample.event(), true);
  if (is_new && filter_.event) verdict->second = filter_.event(NameOf(sample.event()));
  return verdict->second && IsAmong(sample.pid(), filter_.pids) &&
         IsAmong(sample.cpu(), filter_.cpus) && IsAmong(sample.time(), filter_.times);
}

bool SampleStream::PassesSymbol(const Function* function) {
  const auto [verdict, is_new] = symbol_verdicts_.try_emplace(function);
  if (is_new) verdict->second = filter_.symbol(*function->name);
  return verdict->second;
}

// A chain starts where the interrupt came, which for IBS is a little after the sample's own
// address.
void SampleStream::AddCallers(const perfdata::Sample& sample, Locator::Context context,
                              const Site* site, std::vector<const Site*>& sites) {
  const std::string_view chain = sample.Bytes(perfdata::SampleField::kCallchain);
  int mode = sample.record().misc() & PERF_RECORD_MISC_CPUMODE_MASK;
  bool first = true;
  bool is_return_address = false;
  for (size_t at = 8; at < chain.size(); at += 8) {
    const auto address = pmukit::internal::LoadLittle<uint64_t>(&chain[at]);
    if (address >= PERF_CONTEXT_MAX) {
      mode = ModeOfMarker(address);
      is_return_address = false;
      continue;
    }
    // The call lies just before where it returns to.
    const Site* const caller = locator_.SiteAt(
        context, mode, address - (std::exchange(is_return_address, true) && address != 0 ? 1 : 0));
    if (!std::exchange(first, false) || caller->function != site->function) sites.push_back(caller);
  }
}

void SampleStream::Locate(const perfdata::Header& header, LocatedBatch& batch) {
  batch.samples.clear();
  batch.more_sites.clear();
  const RawSample* next = batch.raw.samples.data();
  for (const perfdata::Record& record : batch.raw.records.records) {
    if (!record.is_sample()) [[unlikely]] {
      locator_.Apply(record, header);
      continue;
    }
    const RawSample* const raw = next++;
    const perfdata::Sample sample(record);
    if (filters_fields_ && !PassesFields(sample)) continue;
    const Locator::Context context =
        locator_.ContextOf(sample.pid().value_or(-1), sample.tid().value_or(-1));
    const Site* const site = locator_.SiteAt(context, record.misc() & PERF_RECORD_MISC_CPUMODE_MASK,
                                             sample.ip().value_or(0));
    if (filter_.symbol && !PassesSymbol(site->function)) continue;
    const auto first_more = static_cast<uint32_t>(batch.more_sites.size());
    if (more_ == More::kCallers) AddCallers(sample, context, site, batch.more_sites);
    if (more_ == More::kTargets && raw->pmu == Pmu::kOp) {
      const std::optional<OpSample> op = OpSample::Decode(raw->payload, batch.raw.cpu);
      if (const std::optional<uint64_t> target =
              op && op->branch_taken() == true ? op->branch_target() : std::nullopt) {
        batch.more_sites.push_back(locator_.SiteAt(
            context, *target >> 63 != 0 ? PERF_RECORD_MISC_KERNEL : PERF_RECORD_MISC_USER,
            *target));
      }
    }
    batch.samples.push_back({raw, context.thread, site, PeriodOf(sample), first_more,
                             static_cast<uint32_t>(batch.more_sites.size() - first_more)});
  }
}

absl::Status SampleStream::Read(
    Capture& capture, absl::FunctionRef<void(size_t worker, const LocatedBatch&)> work,
    absl::FunctionRef<absl::Status(size_t worker, const LocatedBatch&)> emit,
    absl::FunctionRef<void(size_t worker)> prepare) {
  locator_.StartCapture(capture.name());
  event_verdicts_.clear();
  std::vector<LocatedBatch> batches(workers_);
  const auto take = [&](size_t worker) -> absl::StatusOr<bool> {
    PMUKIT_ASSIGN_OR_RETURN(const bool more,
                            CaptureAccess::Read(capture, batches[worker].raw, kRecordsPerBatch));
    Locate(capture.header(), batches[worker]);
    prepare(worker);
    return more;
  };
  return pmukit::internal::RunPipeline(
      workers_, {take, [&](size_t worker) { work(worker, batches[worker]); },
                 [&](size_t worker) { return emit(worker, batches[worker]); }});
}

}  // namespace pmukit::ibs::internal
