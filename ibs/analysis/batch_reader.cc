#include "pmukit/ibs/analysis/batch_reader.h"

#include "absl/strings/str_cat.h"
#include "pmukit/common/base/status_macros.h"

namespace pmukit::ibs::internal {
namespace {

constexpr size_t kRecordsPerBatch = 2048;

}  // namespace

std::string NameOf(const perfdata::Event& event) {
  return event.name.empty() ? absl::StrCat("event ", event.index) : event.name;
}

absl::StatusOr<bool> BatchReader::Read(TrackedBatch& batch) {
  PMUKIT_ASSIGN_OR_RETURN(const bool more,
                          CaptureAccess::Read(capture_, batch.raw, kRecordsPerBatch));
  // A pipe can add to the header, so workers get a copy of what they need of it.
  const perfdata::Header& header = capture_.header();
  batch.host = header.hostname;
  while (batch.event_names.size() < header.events.size()) {
    batch.event_names.push_back(NameOf(header.events[batch.event_names.size()]));
  }
  batch.first_sequence = sequence_;
  sequence_ += batch.raw.samples.size();

  batch.contexts.clear();
  batch.context_of.resize(batch.raw.samples.size());
  uint32_t* context = batch.context_of.data();
  ++epoch_;
  for (const perfdata::Record& record : batch.raw.records.records) {
    if (!record.is_sample()) [[unlikely]] {
      if (tasks_.Apply(record, header)) ++epoch_;
      continue;
    }
    const perfdata::Sample sample(record);
    const int32_t pid = sample.pid().value_or(-1);
    const int32_t tid = sample.tid().value_or(-1);
    const uint64_t both = static_cast<uint32_t>(pid) | uint64_t{static_cast<uint32_t>(tid)} << 32;
    Recent& recent = recent_[static_cast<uint32_t>(tid) % recent_.size()];
    if (recent.pid_and_tid != both || recent.epoch != epoch_) [[unlikely]] {
      recent = {both, epoch_, static_cast<uint32_t>(batch.contexts.size())};
      batch.contexts.push_back(tasks_.ContextOf(pid, tid));
    }
    *context++ = recent.context;
  }
  return more;
}

}  // namespace pmukit::ibs::internal
