#include "pmukit/ibs/perfdata/spilled_runs.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <iterator>
#include <tuple>
#include <utility>

#include "pmukit/common/base/status_macros.h"
#include "pmukit/common/io/scratch_file.h"

namespace pmukit::ibs::perfdata::internal {
namespace {

// Each run has a buffer, so this many of one length are merged into one.
constexpr int kMostLikeRuns = 32;

}  // namespace

// All runs lie in it one after another, so that they take one descriptor. One is written at a time.
struct SpilledRuns::File {
  pmukit::internal::ScratchFile scratch;
  uint64_t size = 0;
};

// It is written whole and then read once. It holds Records; a null `data` means that the bytes
// follow.
class SpilledRuns::Run {
 public:
  explicit Run(std::shared_ptr<File> file)
      : file_(std::move(file)), start_(file_->size), file_read_(start_), file_end_(start_) {}
  ~Run() { file_->scratch.Release(start_, file_end_ - start_); }

  absl::Status Write(Record record, bool with_bytes) {
    if (buffer_.size() - end_ < kLongestEntry) {
      PMUKIT_RETURN_IF_ERROR(Flush());
    }
    const size_t start = std::exchange(end_, end_ + sizeof record);
    if (with_bytes) {
      end_ += record.bytes().copy(&buffer_[end_], record.size());
      record.data = nullptr;
    }
    std::memcpy(&buffer_[start], &record, sizeof record);
    return absl::OkStatus();
  }

  absl::Status Flush() {
    file_->size = file_end_ += end_;
    return file_->scratch.file.WriteAll({buffer_.data(), std::exchange(end_, 0)},
                                        file_->scratch.name);
  }

  bool at_end() const { return next_ == end_ && file_read_ == file_end_; }

  absl::Status Read(Record& record) {
    if (end_ - next_ < kLongestEntry && file_read_ < file_end_) {
      PMUKIT_RETURN_IF_ERROR(Refill());
    }
    std::memcpy(&record, &buffer_[next_], sizeof record);
    next_ += sizeof record;
    if (record.data == nullptr) {
      record.data = &buffer_[next_];
      next_ += record.size();
    }
    return absl::OkStatus();
  }

 private:
  static constexpr size_t kLongestEntry = sizeof(Record) + (64 << 10);

  absl::Status Refill() {
    std::memmove(buffer_.data(), buffer_.data() + next_, end_ - next_);
    end_ -= std::exchange(next_, 0);
    const size_t count = std::min<uint64_t>(buffer_.size() - end_, file_end_ - file_read_);
    PMUKIT_RETURN_IF_ERROR(pmukit::internal::ReadAt(file_->scratch.file, file_read_,
                                                    {&buffer_[end_], count}, file_->scratch.name));
    end_ += count;
    file_read_ += count;
    return absl::OkStatus();
  }

  const std::shared_ptr<File> file_;
  const uint64_t start_;
  uint64_t file_read_;
  uint64_t file_end_;
  size_t next_ = 0;
  size_t end_ = 0;
  std::array<char, 160 << 10> buffer_;
};

SpilledRuns::SpilledRuns(const FileWindow& window) : window_(window) {}
SpilledRuns::~SpilledRuns() = default;

absl::Status SpilledRuns::Add(size_t count, absl::FunctionRef<const Record&(size_t)> record_at) {
  std::shared_ptr<File> file = file_.lock();
  if (!file) {
    file_ = file = std::make_shared<File>();
    PMUKIT_ASSIGN_OR_RETURN(
        file->scratch, pmukit::internal::CreateScratchFile("for sorting beyond --sort-memory"));
  }
  auto run = std::make_unique<Run>(std::move(file));
  for (size_t i = 0; i < count; ++i) {
    const Record& record = record_at(i);
    PMUKIT_RETURN_IF_ERROR(run->Write(record, !window_.IsInInput(record.data)));
  }
  PMUKIT_RETURN_IF_ERROR(Push(std::move(run), 0));
  for (int merges = 0; std::ranges::count(heap_, merges, &Head::merges) == kMostLikeRuns;
       ++merges) {
    PMUKIT_RETURN_IF_ERROR(MergeAll(merges));
  }
  return absl::OkStatus();
}

bool SpilledRuns::IsLater(const Head& one, const Head& other) {
  return std::tie(one.record.time, one.sequence) > std::tie(other.record.time, other.sequence);
}

absl::Status SpilledRuns::Push(std::unique_ptr<Run> run, int merges) {
  Record first = {};
  PMUKIT_RETURN_IF_ERROR(run->Flush());
  PMUKIT_RETURN_IF_ERROR(run->Read(first));
  heap_.push_back({first, next_sequence_++, merges, std::move(run)});
  std::ranges::push_heap(heap_, IsLater);
  return absl::OkStatus();
}

[[gnu::flatten]] absl::Status SpilledRuns::PopFrom(std::vector<Head>& heap) {
  if (heap.front().run->at_end()) {
    std::ranges::pop_heap(heap, IsLater);
    heap.pop_back();
    return absl::OkStatus();
  }
  PMUKIT_RETURN_IF_ERROR(heap.front().run->Read(heap.front().record));
  // The standard library cannot replace the top of a heap in one pass.
  for (size_t at = 0, child = 1; child < heap.size(); at = child, child = (2 * at) + 1) {
    if (child + 1 < heap.size() && IsLater(heap[child], heap[child + 1])) ++child;
    if (!IsLater(heap[at], heap[child])) break;
    std::swap(heap[at], heap[child]);
  }
  return absl::OkStatus();
}

// These runs are always the newest, so the merged one can take the next place in the sequence.
absl::Status SpilledRuns::MergeAll(int merges) {
  const auto like =
      std::ranges::partition(heap_, [&](const Head& head) { return head.merges != merges; });
  std::vector<Head> parts(std::make_move_iterator(like.begin()),
                          std::make_move_iterator(like.end()));
  heap_.erase(like.begin(), like.end());
  std::ranges::make_heap(heap_, IsLater);
  std::ranges::make_heap(parts, IsLater);
  auto run = std::make_unique<Run>(file_.lock());
  while (!parts.empty()) {
    const Record& record = parts.front().record;
    PMUKIT_RETURN_IF_ERROR(run->Write(record, !window_.IsInInput(record.data)));
    PMUKIT_RETURN_IF_ERROR(PopFrom(parts));
  }
  return Push(std::move(run), merges + 1);
}

}  // namespace pmukit::ibs::perfdata::internal
