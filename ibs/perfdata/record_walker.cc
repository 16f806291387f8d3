#include "pmukit/ibs/perfdata/record_walker.h"

#include <algorithm>
#include <mutex>
#include <utility>

#include "pmukit/common/base/endian.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/ibs/perfdata/cursor.h"
#include "pmukit/ibs/perfdata/format.h"

namespace pmukit::ibs::perfdata::internal {
namespace {

using pmukit::internal::LoadLittle;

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

absl::StatusOr<RecordWalker::Stop> RecordWalker::Walk(size_t limit, std::vector<Record>& records,
                                                      size_t most_bytes) {
  PMUKIT_ASSIGN_OR_RETURN(std::string_view bytes, source_.Peek());
  if (bytes.empty()) return Stop::kEndOfInput;
  bytes = bytes.substr(0, std::max(most_bytes, WholeRecordSize(bytes)));
  const uint64_t offset_mask = source_.OffsetOf(0) == source_.OffsetOf(1) ? 0 : UINT64_MAX;

  Stop stop = Stop::kMore;
  size_t used = 0;
  while (stop == Stop::kMore) {
    used +=
        WalkStretch({bytes.substr(used), bytes.size() - used, source_.OffsetOf(used), offset_mask},
                    limit - records.size(), records);
    const size_t size = WholeRecordSize(bytes.substr(used));
    if (size == 0 || records.size() == limit) break;
    Record record = {&bytes[used], source_.OffsetOf(used), 0, nullptr};
    const uint32_t type = record.type();
    if (IsEnvelope(type)) break;
    if (type == PERF_RECORD_SAMPLE) {
      CompleteSample(record) ? records.push_back(record) : losses_.AddDamagedSample();
    } else if (type == kFinishedRoundRecord) {
      stop = Stop::kEndOfRound;
    } else if (IsDescription(type)) {
      const std::lock_guard lock(events_mutex_);
      PMUKIT_RETURN_IF_ERROR(Describe(record));
      NoteNewEvents();
    } else if (!IsKnown(type)) {
      diagnostics_.Warn(record.offset,
                        "a record of an unknown type, either new or damaged, is skipped");
    } else {
      CompleteOther(record);
      losses_.Add(record);
      ++other_count_;
      records.push_back(record);
    }
    used += size;
  }
  source_.Consume(used);
  return stop;
}

// The hot loop. It leaves any other record, and any sample that needs a warning, to Walk.
// It fetches so many cache lines ahead for each sample.
template <size_t kLinesPerSample>
[[gnu::flatten]] size_t RecordWalker::WalkStretch(const Stretch& stretch, size_t count,
                                                  std::vector<Record>& records) const {
  const IdPlace id_place = id_place_;
  const HeaderBuilder& builder = builder_;
  const char* data = stretch.bytes.data();
  const char* const end = data + stretch.bytes.size();
  const char* const last_start = data + stretch.last_start;
  uint64_t offset = stretch.offset;
  const uint64_t offset_mask = stretch.offset_mask;
  for (; count > 0 && data <= last_start; --count) {
    if (std::cmp_less(end - data, kRecordHeaderSize) ||
        LoadLittle<uint32_t>(data) != PERF_RECORD_SAMPLE) {
      break;
    }
    const std::string_view record(data, LoadLittle<uint16_t>(data + 6));
    if (std::cmp_less(end - data, record.size())) break;
    PrefetchAhead<kLinesPerSample>(data);
    const Event* const event = id_place.EventOf(record, builder);
    if (event == nullptr || event->layout.TotalSize(record) != record.size()) break;
    records.emplace_back(data, offset, TimeOfSample(data, *event), event);
    data += record.size();
    offset += record.size() & offset_mask;
  }
  return data - stretch.bytes.data();
}

size_t RecordWalker::WalkStretch(const Stretch& stretch, size_t count,
                                 std::vector<Record>& records) const {
  return has_chains_ ? WalkStretch<4>(stretch, count, records)
                     : WalkStretch<2>(stretch, count, records);
}

uint64_t RecordWalker::WalkSoundSamples(std::string_view file, uint64_t begin, uint64_t end,
                                        size_t count, std::vector<Record>& records) const {
  return begin +
         WalkStretch({file.substr(begin), end - begin - 1, begin, UINT64_MAX}, count, records);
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
    first_event_ = &events.front();
    has_chains_ |= events[event_count_].layout.Has(SampleField::kCallchain);
    const size_t start = IdStart(events[event_count_]);
    if (event_count_ == 0) {
      id_place_ = {0, 0};  // A lone event needs no ids: every sample gets id 0.
    } else if (id_place_.start != kNoId && start == IdStart(*first_event_)) {
      id_place_ = {start, UINT64_MAX};
    } else {
      id_place_.start = kNoId;
    }
  }
}

size_t RecordWalker::IdStart(const Event& event) {
  for (const SampleField field : {SampleField::kIdentifier, SampleField::kId}) {
    if (event.layout.Has(field)) return event.layout.FixedStart(field);
  }
  return kNoId;
}

inline const Event* RecordWalker::IdPlace::EventOf(std::string_view sample,
                                                   const HeaderBuilder& builder) const {
  if (start + 8 > sample.size()) return nullptr;
  return builder.FindEvent(LoadLittle<uint64_t>(&sample[start]) & mask);
}

bool RecordWalker::CompleteSample(Record& record) {
  record.event = id_place_.EventOf(record.bytes(), builder_);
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
