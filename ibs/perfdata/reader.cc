#include "pmukit/ibs/perfdata/reader.h"

#include <algorithm>
#include <filesystem>
#include <span>
#include <system_error>
#include <utility>

#include "absl/strings/str_cat.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/ibs/perfdata/block_buffer.h"
#include "pmukit/ibs/perfdata/diagnostics.h"
#include "pmukit/ibs/perfdata/file_header.h"
#include "pmukit/ibs/perfdata/file_window.h"
#include "pmukit/ibs/perfdata/header_builder.h"
#include "pmukit/ibs/perfdata/record_source.h"
#include "pmukit/ibs/perfdata/record_walker.h"
#include "pmukit/ibs/perfdata/time_order.h"

namespace pmukit::ibs::perfdata {
namespace {

using Stop = internal::RecordWalker::Stop;

constexpr size_t kRecordsPerWalk = 512;
// Each thread keeps the pages behind its batch in memory, so a batch has few records if they are
// large.
constexpr size_t kBytesPerBatch = 1 << 20;
constexpr size_t kFewestPerBatch = 32;

}  // namespace

class Reader::State {
 public:
  State(Input input, ReaderOptions options)
      : input_(std::move(input)), options_(std::move(options)) {}

  absl::Status Start() {
    PMUKIT_ASSIGN_OR_RETURN(const internal::DataSection section,
                            internal::ReadFileHeader(input_, builder_, diagnostics_));
    source_ = std::make_unique<internal::RecordSource>(input_, section, diagnostics_);
    walker_ = std::make_unique<internal::RecordWalker>(*source_, builder_, diagnostics_);
    window_ = std::make_unique<internal::FileWindow>(input_, options_.sort_memory / 2);
    order_ = std::make_unique<internal::TimeOrder>(options_.sort_memory, options_.sort_samples,
                                                   *window_);
    PMUKIT_RETURN_IF_ERROR(walker_->ReadLeadingDescriptions());
    if (header().events.empty()) {
      if (!header().pipe_mode) {
        return diagnostics_.Error(section.start, "the capture has no events");
      }
    } else if (!header().pipe_mode && header().events.front().attr.sample_id_all == 0) {
      options_.time_order = false;  // As in perf: only the samples would have times.
    }
    return absl::OkStatus();
  }

  absl::StatusOr<bool> Read(Batch& batch, size_t limit) {
    batch.records.clear();
    batch.copies.clear();
    limit = std::min(limit, most_per_batch_);
    // No walk covers more than a block.
    while (batch.records.size() < limit &&
           batch.copies.room() >= internal::BlockBuffer::kBlockSize) {
      if (!(options_.time_order ? StepInTimeOrder(batch, limit) : StepInFileOrder(batch, limit))) {
        break;
      }
    }
    if (options_.progress) ShowProgress();
    if (!batch.records.empty()) return true;
    PMUKIT_RETURN_IF_ERROR(failure_);
    return false;
  }

  const std::string& name() const { return input_.name(); }
  uint64_t lost() const { return walker_->lost(); }
  const Header& header() const { return builder_.header(); }
  std::vector<std::string> warnings() const { return diagnostics_.warnings(); }

 private:
  void ShowProgress() const {
    const auto contents = input_.contents();
    options_.progress(source_->bytes_read(),
                      contents ? std::optional(contents->size()) : std::nullopt);
  }

  [[gnu::noinline]] void MoveWindow(std::span<const Record> walked) {
    const uint64_t front = source_->bytes_read();
    window_->Move(front, order_->OldestNeeded(front));
    if (walked.empty() || source_->in_allocated_block()) return;
    const size_t usual_size = (front - walked.front().offset) / walked.size();
    most_per_batch_ = std::max(kBytesPerBatch / usual_size, kFewestPerBatch);
  }

  // A failure ends the input, and is kept until the records before it are delivered.
  void Walk(size_t limit, std::vector<Record>& records) {
    const size_t count_before = records.size();
    const absl::StatusOr<Stop> stop = walker_->Walk(limit, records);
    stop_ = stop.value_or(Stop::kEndOfInput);
    if (stop_ == Stop::kEndOfInput) {
      failure_ = stop.status();
      if (failure_.ok() && header().events.empty()) {
        failure_ =
            diagnostics_.Error(source_->bytes_read(), "the stream ends before its first event");
      }
    } else if (window_->ShouldMove(source_->bytes_read())) {
      MoveWindow(std::span(records).subspan(count_before));
    }
  }

  bool ShouldNotWalk(const Batch& batch) const {
    return !batch.records.empty() && source_->PeekWouldWait();
  }

  // These return false when the batch should be delivered as it is.
  bool StepInFileOrder(Batch& batch, size_t limit) {
    if (stop_ == Stop::kEndOfInput || ShouldNotWalk(batch)) return false;
    const size_t count_before = batch.records.size();
    Walk(limit, batch.records);
    if (source_->in_allocated_block()) {
      for (Record& record : std::span(batch.records).subspan(count_before)) {
        batch.copies.Adopt(record);
      }
    }
    return true;
  }

  bool StepInTimeOrder(Batch& batch, size_t limit) {
    if (order_->has_ready()) return SortingGoesOn(order_->Take(limit, batch));
    if (stop_ == Stop::kEndOfInput) {
      order_->ReleaseAll();
      return order_->has_ready();
    }
    if (stop_ == Stop::kEndOfRound) {
      order_->EndRound();
      stop_ = Stop::kMore;
      return true;
    }
    if (order_->is_full()) {
      if (options_.progress) ShowProgress();  // Without marked rounds, no batch comes for long.
      return SortingGoesOn(order_->Spill());
    }
    if (ShouldNotWalk(batch)) return false;
    const uint64_t others_before = walker_->other_count();
    std::vector<Record>& records = order_->RoomFor(kRecordsPerWalk);
    Walk(records.size() + kRecordsPerWalk, records);
    order_->Admit(walker_->other_count() == others_before, source_->storage(),
                  source_->in_allocated_block() ? internal::BlockBuffer::kBlockSize : 0);
    return true;
  }

  // After a failure to sort, no more records are given, since they would be out of order.
  bool SortingGoesOn(const absl::Status& status) {
    if (status.ok()) return true;
    failure_ = status;
    stop_ = Stop::kEndOfInput;
    options_.time_order = false;
    return false;
  }

  Input input_;
  ReaderOptions options_;
  internal::Diagnostics diagnostics_{input_.name()};
  internal::HeaderBuilder builder_{diagnostics_};
  std::unique_ptr<internal::RecordSource> source_;
  std::unique_ptr<internal::RecordWalker> walker_;
  std::unique_ptr<internal::FileWindow> window_;
  std::unique_ptr<internal::TimeOrder> order_;
  size_t most_per_batch_ = SIZE_MAX;
  Stop stop_ = Stop::kMore;
  absl::Status failure_;
};

absl::StatusOr<Reader> Reader::Open(std::string_view path, ReaderOptions options) {
  PMUKIT_ASSIGN_OR_RETURN(Input input, Input::Open(path));
  if (std::error_code error; path != "-" && std::filesystem::is_directory(path, error)) {
    return absl::InvalidArgumentError(absl::StrCat(
        input.name(),
        ": is a directory, and directory captures are not read; record without --threads, or, if "
        "perf record --kcore wrote it, name the file 'data' inside"));
  }
  return Open(std::move(input), std::move(options));
}

absl::StatusOr<Reader> Reader::Open(Input input, ReaderOptions options) {
  auto state = std::make_unique<State>(std::move(input), std::move(options));
  PMUKIT_RETURN_IF_ERROR(state->Start());
  return Reader(std::move(state));
}

Reader::Reader(std::unique_ptr<State> state) : state_(std::move(state)) {}
Reader::Reader(Reader&&) noexcept = default;
Reader& Reader::operator=(Reader&&) noexcept = default;
Reader::~Reader() = default;

const std::string& Reader::name() const { return state_->name(); }
uint64_t Reader::lost() const { return state_->lost(); }
const Header& Reader::header() const { return state_->header(); }
std::vector<std::string> Reader::warnings() const { return state_->warnings(); }

absl::StatusOr<bool> Reader::Read(Batch& batch, size_t limit) {
  return state_->Read(batch, std::max<size_t>(limit, 1));
}

}  // namespace pmukit::ibs::perfdata
