#include "pmukit/ibs/perfdata/merged_streams.h"

#include <algorithm>
#include <functional>
#include <iterator>
#include <queue>
#include <utility>

#include "pmukit/common/base/status_macros.h"

namespace pmukit::ibs::perfdata::internal {
namespace {

constexpr size_t kRecordsPerPart = 128;

class MergedStreams final : public RecordStream {
 public:
  MergedStreams(std::string name, std::vector<std::unique_ptr<RecordStream>> streams)
      : name_(std::move(name)) {
    for (std::unique_ptr<RecordStream>& stream : streams) parts_.push_back({std::move(stream)});
  }

  const std::string& name() const override { return name_; }
  const Header& header() const override { return parts_.front().stream->header(); }

  absl::StatusOr<bool> Read(Batch& batch, size_t limit) override {
    for (; started_ < parts_.size(); ++started_) Queue(started_);
    batch.records.clear();
    batch.copies.clear();
    while (batch.records.size() < limit && !queue_.empty()) {
      const size_t number = queue_.top().second;
      Part& part = parts_[number];
      Record record = part.batch.records[part.next];
      if (record.size() > batch.copies.room()) break;
      batch.copies.Adopt(record);
      if (record.event != nullptr) record.event = &header().events[record.event->index];
      batch.records.push_back(record);
      queue_.pop();
      ++part.next;
      Queue(number);
    }
    if (!batch.records.empty()) return true;
    PMUKIT_RETURN_IF_ERROR(failure_);
    return false;
  }

  Gaps gaps() const override {
    Gaps total;
    for (const Part& part : parts_) total += part.stream->gaps();
    return total;
  }

  std::vector<std::string> warnings() const override {
    std::vector<std::string> all;
    for (const Part& part : parts_)
      std::ranges::move(part.stream->warnings(), std::back_inserter(all));
    return all;
  }

 private:
  struct Part {
    std::unique_ptr<RecordStream> stream;
    Batch batch = {};
    size_t next = 0;
  };
  using Entry = std::pair<uint64_t, size_t>;  // The time of a part's next record, and the part.

  // Damage ends only its own part.
  void Queue(size_t number) {
    Part& part = parts_[number];
    if (part.next == part.batch.records.size()) {
      const absl::StatusOr<bool> more = part.stream->Read(part.batch, kRecordsPerPart);
      failure_.Update(more.status());
      if (part.stream->header().events.size() > header().events.size()) {
        failure_.Update(
            absl::InvalidArgumentError(part.stream->name() + ": adds events of its own"));
        return;
      }
      if (!more.value_or(false)) return;
      part.next = 0;
    }
    queue_.emplace(part.batch.records[part.next].time, number);
  }

  const std::string name_;
  std::vector<Part> parts_;
  size_t started_ = 0;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue_;
  absl::Status failure_;
};

}  // namespace

std::unique_ptr<RecordStream> MergeByTime(std::string name,
                                          std::vector<std::unique_ptr<RecordStream>> parts) {
  return std::make_unique<MergedStreams>(std::move(name), std::move(parts));
}

}  // namespace pmukit::ibs::perfdata::internal
