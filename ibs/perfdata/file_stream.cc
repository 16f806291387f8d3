#include "pmukit/ibs/perfdata/file_stream.h"

#include <algorithm>
#include <span>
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

namespace pmukit::ibs::perfdata::internal {
namespace {

using Stop = RecordWalker::Stop;

constexpr size_t kRecordsPerWalk = 512;
// Each thread keeps the pages behind its batch in memory, so a batch has few records if they are
// large.
constexpr size_t kBytesPerBatch = 1 << 20;
constexpr size_t kFewestPerBatch = 32;

class FileStream final : public RecordStream {
 public:
  FileStream(Input input, ReaderOptions options)
      : input_(std::move(input)), options_(std::move(options)) {}

  // Returns whether the file has the header of a directory capture.
  absl::StatusOr<bool> Start() {
    PMUKIT_ASSIGN_OR_RETURN(const DataSection section,
                            ReadFileHeader(input_, builder_, diagnostics_));
    PMUKIT_RETURN_IF_ERROR(StartRecords(section));
    return section.is_of_directory;
  }

  // What is wrong with the header is told by its own stream.
  absl::Status StartPart(Input& header_file) {
    PMUKIT_RETURN_IF_ERROR(ReadFileHeader(header_file, builder_, diagnostics_).status());
    diagnostics_ = Diagnostics(input_.name());
    return StartRecords({0, input_.contents().value_or("").size(), DataSection::Ending::kOpen});
  }

  absl::Status StartRecords(const DataSection& section) {
    source_ = std::make_unique<RecordSource>(input_, section, diagnostics_);
    walker_ = std::make_unique<RecordWalker>(*source_, builder_, diagnostics_);
    window_ = std::make_unique<FileWindow>(input_, options_.sort_memory / 2);
    order_ = std::make_unique<TimeOrder>(options_.sort_memory, options_.sort_samples, *window_);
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

  absl::StatusOr<bool> Read(Batch& batch, size_t limit) override {
    batch.records.clear();
    batch.copies.clear();
    limit = std::min(limit, most_per_batch_);
    // No walk covers more than a block.
    while (batch.records.size() < limit && batch.copies.room() >= BlockBuffer::kBlockSize) {
      if (!(options_.time_order ? StepInTimeOrder(batch, limit) : StepInFileOrder(batch, limit))) {
        break;
      }
    }
    if (options_.progress) ShowProgress();
    if (!batch.records.empty()) return true;
    PMUKIT_RETURN_IF_ERROR(failure_);
    return false;
  }

  const std::string& name() const override { return input_.name(); }
  Gaps gaps() const override {
    Gaps gaps = walker_->gaps();
    gaps.is_cut = source_->is_cut();
    gaps.has_aux_trace = source_->has_aux_trace();
    return gaps;
  }
  const Header& header() const override { return builder_.header(); }
  std::vector<std::string> warnings() const override { return diagnostics_.warnings(); }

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
                  source_->in_allocated_block() ? BlockBuffer::kBlockSize : 0);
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
  Diagnostics diagnostics_{input_.name()};
  HeaderBuilder builder_{diagnostics_};
  std::unique_ptr<RecordSource> source_;
  std::unique_ptr<RecordWalker> walker_;
  std::unique_ptr<FileWindow> window_;
  std::unique_ptr<TimeOrder> order_;
  size_t most_per_batch_ = SIZE_MAX;
  Stop stop_ = Stop::kMore;
  absl::Status failure_;
};

}  // namespace

absl::StatusOr<OpenedFile> OpenFile(Input input, ReaderOptions options) {
  auto stream = std::make_unique<FileStream>(std::move(input), std::move(options));
  PMUKIT_ASSIGN_OR_RETURN(const bool is_of_directory, stream->Start());
  return OpenedFile{std::move(stream), is_of_directory};
}

absl::StatusOr<std::unique_ptr<RecordStream>> OpenPart(Input input, Input& header_file,
                                                       ReaderOptions options) {
  auto stream = std::make_unique<FileStream>(std::move(input), std::move(options));
  PMUKIT_RETURN_IF_ERROR(stream->StartPart(header_file));
  return stream;
}

}  // namespace pmukit::ibs::perfdata::internal
