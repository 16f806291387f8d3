#include "pmukit/ibs/perfdata/record_walker.h"

#include "pmukit/common/base/endian.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/ibs/perfdata/cursor.h"
#include "pmukit/ibs/perfdata/format.h"

namespace pmukit::ibs::perfdata::internal {
namespace {

using pmukit::internal::LoadLittle;

// Each record's place depends on the size of the one before, which hides the stride from the CPU.
constexpr size_t kPrefetchDistance = 2048;

bool IsKnown(uint32_t type) {
  return (type != 0 && type <= kLastKnownKernelRecord) ||
         (type >= kAttrRecord && type <= kLastKnownPerfRecord);
}

bool IsDescription(uint32_t type) {
  return type == kAttrRecord || type == kFeatureRecord || type == kEventUpdateRecord;
}

uint64_t TimeOfSample(const char* data, const Event& event) {
  if (!event.layout.Has(SampleField::kTime)) return 0;
  return LoadLittle<uint64_t>(data + event.layout.FixedStart(SampleField::kTime));
}

// The word that starts `distance` bytes before the end of the body, or 0.
uint64_t WordFromEnd(const Record& record, size_t distance) {
  if (distance == 0 || distance > record.body().size()) return 0;
  return LoadLittle<uint64_t>(record.data + record.size() - distance);
}

}  // namespace

absl::Status RecordWalker::ReadLeadingDescriptions() {
  while (true) {
    PMUKIT_ASSIGN_OR_RETURN(const std::string_view bytes, source_.Peek());
    const Record record = {bytes.data(), source_.OffsetOf(0), 0, nullptr};
    if (bytes.empty() || !IsDescription(record.type())) break;
    PMUKIT_RETURN_IF_ERROR(Describe(record));
    source_.Consume(record.size());
  }
  NoteNewEvents();
  return absl::OkStatus();
}

absl::StatusOr<RecordWalker::Stop> RecordWalker::Walk(size_t limit, std::vector<Record>& records) {
  PMUKIT_ASSIGN_OR_RETURN(const std::string_view bytes, source_.Peek());
  if (bytes.empty()) return Stop::kEndOfInput;

  Stop stop = Stop::kMore;
  size_t used = 0;
  while (stop == Stop::kMore) {
    used = WalkSoundSamples(bytes, used, limit, records);
    const size_t size = WholeRecordSize(bytes.substr(used));
    if (size == 0 || records.size() == limit) break;
    Record record = {&bytes[used], source_.OffsetOf(used), 0, nullptr};
    const uint32_t type = record.type();
    if (IsEnvelope(type)) break;
    if (type == PERF_RECORD_SAMPLE) {
      if (CompleteSample(record)) records.push_back(record);
    } else if (type == kFinishedRoundRecord) {
      stop = Stop::kEndOfRound;
    } else if (IsDescription(type)) {
      PMUKIT_RETURN_IF_ERROR(Describe(record));
      NoteNewEvents();
    } else if (!IsKnown(type)) {
      diagnostics_.Warn(record.offset,
                        "a record of an unknown type, either new or damaged, is skipped");
    } else {
      CompleteOther(record);
      records.push_back(record);
    }
    used += size;
  }
  source_.Consume(used);
  return stop;
}

// The hot loop. It leaves any other record, and any sample that needs a warning, to Walk.
[[gnu::flatten]] size_t RecordWalker::WalkSoundSamples(std::string_view bytes, size_t used,
                                                       size_t limit,
                                                       std::vector<Record>& records) const {
  const uint64_t start_offset = source_.OffsetOf(0);
  const uint64_t offset_step = source_.OffsetOf(1) - start_offset;
  for (size_t room = limit - records.size(); room > 0; --room) {
    const char* const data = bytes.data() + used;
    const std::string_view record(data, WholeRecordSize({data, bytes.size() - used}));
    if (record.empty() || LoadLittle<uint32_t>(data) != PERF_RECORD_SAMPLE) break;
    if (bytes.size() - used > kPrefetchDistance + 64) {
      __builtin_prefetch(data + kPrefetchDistance);
      __builtin_prefetch(data + kPrefetchDistance + 64);
    }
    const Event* const event = EventOfSample(record);
    if (event == nullptr || event->layout.TotalSize(record) != record.size()) break;
    records.emplace_back(data, start_offset + (used * offset_step), TimeOfSample(data, *event),
                         event);
    used += record.size();
  }
  return used;
}

absl::Status RecordWalker::Describe(const Record& record) {
  Cursor body(record.body());
  if (record.type() == kAttrRecord) {
    PMUKIT_RETURN_IF_ERROR(builder_.AddEvent(body, record.offset));
    return builder_.AddIds(body.rest(), record.offset);
  }
  if (record.type() == kFeatureRecord) {
    const uint64_t feature = body.U64();
    builder_.AddFeature(feature, body.rest(), record.offset);
  } else {
    builder_.ApplyEventUpdate(record.body());
  }
  return absl::OkStatus();
}

void RecordWalker::NoteNewEvents() {
  const std::deque<Event>& events = builder_.header().events;
  for (; event_count_ < events.size(); ++event_count_) {
    const SampleLayout& layout = events[event_count_].layout;
    size_t start = kNoId;
    if (layout.Has(SampleField::kId)) start = layout.FixedStart(SampleField::kId);
    if (layout.Has(SampleField::kIdentifier)) start = layout.FixedStart(SampleField::kIdentifier);
    id_start_ = event_count_ == 0 || start == id_start_ ? start : kNoId;
    first_event_ = &events.front();
  }
}

const Event* RecordWalker::EventOfSample(std::string_view bytes) const {
  if (event_count_ <= 1) return first_event_;
  if (id_start_ == kNoId || id_start_ + 8 > bytes.size()) return nullptr;
  return builder_.FindEvent(LoadLittle<uint64_t>(&bytes[id_start_]));
}

bool RecordWalker::CompleteSample(Record& record) {
  record.event = EventOfSample(record.bytes());
  if (record.event == nullptr) {
    diagnostics_.Warn(record.offset, "a sample belongs to none of the events, and is skipped");
    return false;
  }
  const SampleLayout& layout = record.event->layout;
  const size_t needed = layout.TotalSize(record.bytes());
  if (needed > record.size()) {
    diagnostics_.Warn(record.offset, "a sample is too short for its fields, and is skipped");
    return false;
  }
  if (needed < record.size() && layout.knows_all_fields()) {
    diagnostics_.Warn(record.offset, "a sample is longer than its fields, so it may be damaged");
  }
  record.time = TimeOfSample(record.data, *record.event);
  return true;
}

void RecordWalker::CompleteOther(Record& record) const {
  if (first_event_ == nullptr || record.type() > kLastKnownKernelRecord) return;
  record.event = builder_.FindEvent(WordFromEnd(record, first_event_->layout.id_from_end()));
  const Event& event = record.event != nullptr ? *record.event : *first_event_;
  record.time = WordFromEnd(record, event.layout.time_from_end());
}

}  // namespace pmukit::ibs::perfdata::internal
