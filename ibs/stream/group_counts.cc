#include "pmukit/ibs/stream/group_counts.h"

#include <bit>
#include <vector>

#include "pmukit/common/base/endian.h"

namespace pmukit::ibs::internal {

void GroupCounts::AddMembers(const perfdata::Header& header, TrackedBatch& batch) {
  for (; events_seen_ < header.events.size(); ++events_seen_) {
    const perfdata::Event& event = header.events[events_seen_];
    for (const uint64_t id : event.group_ids) events_by_id_[id] = &event;
  }
  if (events_by_id_.empty()) return;
  const std::vector<RawSample> samples = std::exchange(batch.raw.samples, {});
  const std::vector<uint32_t> context_of = std::exchange(batch.context_of, {});
  for (size_t i = 0; i < samples.size(); ++i) {
    const perfdata::Sample sample(*samples[i].record);
    const auto add = [&](const RawSample& raw, const perfdata::Event* member, uint64_t count) {
      batch.raw.samples.push_back(raw);
      batch.context_of.push_back(context_of[i]);
      batch.extras.push_back({member, count});
    };
    add(samples[i], nullptr, 0);
    if (sample.event().group_ids.empty()) continue;
    // Their number and up to two times come first. Then each has its count, its id and maybe more.
    constexpr uint64_t kLost = 1 << 4;
    const perf_event_attr& attr = sample.event().attr;
    const size_t times = std::popcount<uint64_t>(
        attr.read_format & (PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING));
    const size_t step = (attr.read_format & kLost) != 0 ? 24 : 16;
    const std::string_view counts = sample.Bytes(perfdata::SampleField::kRead);
    for (size_t at = 8 * (1 + times); at + step <= counts.size(); at += step) {
      const auto now = pmukit::internal::LoadLittle<uint64_t>(&counts[at]);
      const auto id = pmukit::internal::LoadLittle<uint64_t>(&counts[at + 8]);
      const auto member = events_by_id_.find(id);
      if (member == events_by_id_.end() || member->second == &sample.event()) continue;
      // Where children inherit the events, each thread has its own counts.
      const uint64_t before =
          std::exchange(last_counts_[{id, attr.inherit != 0 ? sample.tid().value_or(0) : 0}], now);
      if (now > before) add({samples[i].record, std::nullopt, {}}, member->second, now - before);
    }
  }
}

}  // namespace pmukit::ibs::internal
