#include "pmukit/ibs/perfdata/reader.h"

#include <algorithm>
#include <filesystem>
#include <span>
#include <system_error>
#include <utility>

#include "absl/strings/str_cat.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/common/io/raw_input.h"
#include "pmukit/common/text/quote.h"
#include "pmukit/ibs/perfdata/block_buffer.h"
#include "pmukit/ibs/perfdata/diagnostics.h"
#include "pmukit/ibs/perfdata/directory.h"
#include "pmukit/ibs/perfdata/file_header.h"
#include "pmukit/ibs/perfdata/file_window.h"
#include "pmukit/ibs/perfdata/header_builder.h"
#include "pmukit/ibs/perfdata/record_source.h"
#include "pmukit/ibs/perfdata/record_walker.h"
#include "pmukit/ibs/perfdata/sample_runs.h"
#include "pmukit/ibs/perfdata/time_order.h"

namespace pmukit::ibs::perfdata {
namespace internal {
namespace {

namespace fs = std::filesystem;
using pmukit::internal::Printable;
using pmukit::internal::RawInput;
using Stop = RecordWalker::Stop;

constexpr size_t kRecordsPerWalk = 512;
// Each thread keeps the pages behind its batch in memory, so a batch has few records if they are
// large.
constexpr size_t kBytesPerBatch = 1 << 20;
constexpr size_t kFewestPerBatch = 32;

}  // namespace

// What a Reader reads. The files of a directory are read one after another, as one long round.
class RecordStream {
 public:
  RecordStream(Input input, ReaderOptions options)
      : input_(std::move(input)), options_(std::move(options)) {}

  // `path` leads to the input, or is empty. `directory_name` serves if it is a directory's header.
  absl::Status Start(const fs::path& path, std::string_view directory_name) {
    input_.KeepStart(true);
    PMUKIT_ASSIGN_OR_RETURN(const DataSection section,
                            ReadFileHeader(input_, builder_, diagnostics_));
    if (section.is_of_directory) {
      PMUKIT_RETURN_IF_ERROR(JoinDirectory(path, directory_name));
    }
    if (!header().compressed && section.is_of_directory) {
      plain_file_ = input_.contents().value_or("");
    } else if (!header().compressed && section.ending == DataSection::Ending::kStated) {
      plain_file_ = input_.contents().value_or("").substr(0, section.start + section.size);
    }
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

  absl::StatusOr<bool> Read(Batch& batch, size_t limit) {
    input_.KeepStart(false);
    batch.records.clear();
    batch.copies_.clear();
    limit = std::min(limit, most_per_batch_);
    // No walk covers more than a block.
    while (batch.records.size() < limit && batch.copies_.room() >= BlockBuffer::kBlockSize) {
      if (!(options_.time_order ? StepInTimeOrder(batch, limit) : StepInFileOrder(batch, limit))) {
        break;
      }
    }
    if (options_.progress) ShowProgress();
    if (!batch.records.empty()) return true;
    PMUKIT_RETURN_IF_ERROR(failure_);
    return false;
  }

  SampleRuns* CondenseRuns(size_t jobs) {
    if (plain_file_.empty() || !options_.time_order || options_.sort_samples) return nullptr;
    order_ = std::make_unique<TimeOrder>(options_.sort_memory, /*sort_samples=*/true, *window_);
    runs_ = std::make_unique<SampleRuns>(plain_file_, front(), *walker_, jobs,
                                         options_.sort_memory / 4);
    events_of_runs_ = walker_->event_count();
    diagnostics_.CountThrough(file_starts());
    return runs_.get();
  }

  FileStarts file_starts() const {
    FileStarts starts;
    for (const RawInput::Part& part : input_.parts()) starts[part.start] = Printable(part.path);
    return starts;
  }

  void Revisit(const SampleRun& run) {
    if (!window_->HasLeft(run.first.data)) return;
    window_->Revisit(run.first.offset, run.end, std::min(run.first.offset, runs_->OldestHeld()));
  }

  absl::StatusOr<Input> InputAgain() { return input_.Again(); }
  const std::string& name() const { return input_.name(); }
  std::vector<std::string> parts() const {
    std::vector<std::string> paths;
    for (const RawInput::Part& part : input_.parts()) paths.push_back(part.path);
    return paths;
  }
  Gaps gaps() const {
    Gaps gaps = walker_->gaps();
    gaps.is_cut = source_->is_cut();
    gaps.has_aux_trace = source_->has_aux_trace();
    return gaps;
  }
  const Header& header() const { return builder_.header(); }
  std::vector<std::string> warnings() const { return diagnostics_.warnings(); }

 private:
  absl::Status JoinDirectory(const fs::path& path, std::string_view name) {
    if (std::error_code ignored; path == "-" || !fs::is_regular_file(path, ignored)) {
      constexpr uint64_t kPlaceOfFeatures = 72;
      return diagnostics_.Error(kPlaceOfFeatures,
                                "this is only one file of a directory capture (perf record "
                                "--threads); name the directory");
    }
    PMUKIT_ASSIGN_OR_RETURN(const std::vector<std::string> files, FilesOfDirectory(path));
    const std::optional<size_t> size = input_.size();
    PMUKIT_ASSIGN_OR_RETURN(input_, RawInput::Join(Printable(name), files));
    if (input_.parts().front().size >= size) return absl::OkStatus();
    return diagnostics_.Error(input_.parts().front().size, "the file shrank while it was read");
  }

  void StartNextPart() {
    const RawInput::Part& part = input_.parts()[++part_];
    // Runs are known by their offsets, which must then differ from file to file.
    const uint64_t first_offset = runs_ ? part.start : 0;
    part_start_ = part.start - first_offset;
    diagnostics_.GoOnWith(Printable(part.path));
    source_->Restart(input_.contents().value_or("").substr(part.start, part.size), first_offset);
  }

  uint64_t front() const { return part_start_ + source_->bytes_read(); }
  void ShowProgress() const { options_.progress(front(), input_.size()); }

  [[gnu::noinline]] void MoveWindow(std::span<const Record> walked) {
    window_->Move(front(), order_->OldestNeeded(front()));
    if (walked.empty() || runs_ || source_->in_allocated_block()) return;
    const size_t usual_size = (source_->bytes_read() - walked.front().offset) / walked.size();
    most_per_batch_ = std::max(kBytesPerBatch / usual_size, kFewestPerBatch);
  }

  // Steps over a run, or else walks no further than to the next.
  absl::StatusOr<Stop> WalkRuns(size_t limit, std::vector<Record>& records) {
    if (source_->in_allocated_block() || walker_->event_count() != events_of_runs_) {
      return walker_->Walk(limit, records);
    }
    const uint64_t next = runs_->NextFrom(front());
    if (next != front()) return walker_->Walk(limit, records, next - front());
    // It may seem to go on into the next file of a directory.
    if (runs_->next().end - next > source_->bytes_at_hand()) return walker_->Walk(limit, records);
    const SampleRun& run = runs_->HoldNext();
    records.insert(records.end(), {run.first, run.last});
    source_->Consume(run.end - run.first.offset);
    return Stop::kMore;
  }

  // A failure ends its file, and is kept until all other records are delivered.
  void Walk(size_t limit, std::vector<Record>& records) {
    if (std::exchange(part_has_ended_, false)) StartNextPart();
    const size_t count_before = records.size();
    const absl::StatusOr<Stop> stop =
        runs_ ? WalkRuns(limit, records) : walker_->Walk(limit, records);
    stop_ = stop.value_or(Stop::kEndOfInput);
    if (stop_ == Stop::kEndOfInput) {
      failure_.Update(stop.status());
      part_has_ended_ = part_ + 1 < input_.parts().size();
      if (part_has_ended_) stop_ = Stop::kMore;
      if (failure_.ok() && header().events.empty()) {
        failure_ =
            diagnostics_.Error(source_->bytes_read(), "the stream ends before its first event");
      }
    } else if (window_->ShouldMove(front())) {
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
        batch.copies_.Adopt(record);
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
      if (input_.parts().empty()) order_->EndRound();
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

  RawInput input_;
  ReaderOptions options_;
  Diagnostics diagnostics_{input_.name()};
  HeaderBuilder builder_{diagnostics_};
  std::unique_ptr<RecordSource> source_;
  std::unique_ptr<RecordWalker> walker_;
  std::unique_ptr<FileWindow> window_;
  std::unique_ptr<TimeOrder> order_;
  std::string_view plain_file_;  // Up to the end of its records.
  std::unique_ptr<SampleRuns> runs_;
  size_t events_of_runs_ = 0;
  size_t part_ = 0;
  size_t part_start_ = 0;
  bool part_has_ended_ = false;
  size_t most_per_batch_ = SIZE_MAX;
  Stop stop_ = Stop::kMore;
  absl::Status failure_;
};

}  // namespace internal

absl::StatusOr<Reader> Reader::Open(std::string_view path, ReaderOptions options) {
  std::error_code ignored;
  const bool is_folder = path != "-" && std::filesystem::is_directory(path, ignored);
  const std::filesystem::path file =
      is_folder ? std::filesystem::path(path) / "data" : std::filesystem::path(path);
  if (is_folder && !std::filesystem::exists(file, ignored)) {
    return absl::InvalidArgumentError(
        pmukit::internal::Printable(path) +
        ": is a directory, but no capture, which has a file named 'data'");
  }
  PMUKIT_ASSIGN_OR_RETURN(Input input, Input::Open(file.native()));
  Reader reader(std::move(input), std::move(options));
  PMUKIT_RETURN_IF_ERROR(reader.stream_->Start(file, path));
  return reader;
}

absl::StatusOr<Reader> Reader::Open(Input input, ReaderOptions options) {
  Reader reader(std::move(input), std::move(options));
  PMUKIT_RETURN_IF_ERROR(reader.stream_->Start({}, ""));
  return reader;
}

absl::StatusOr<Reader> Reader::Again(ReaderOptions options) {
  if (const std::vector<std::string> files = parts(); !files.empty()) {
    return Open(files.front(), std::move(options));
  }
  PMUKIT_ASSIGN_OR_RETURN(Input input, stream_->InputAgain());
  return Open(std::move(input), std::move(options));
}

internal::SampleRuns* Reader::CondenseRuns(size_t jobs) { return stream_->CondenseRuns(jobs); }
internal::FileStarts Reader::file_starts() const { return stream_->file_starts(); }
void Reader::Revisit(const internal::SampleRun& run) { stream_->Revisit(run); }

Reader::Reader(Input input, ReaderOptions options)
    : stream_(std::make_unique<internal::RecordStream>(std::move(input), std::move(options))) {}
Reader::Reader(Reader&&) noexcept = default;
Reader& Reader::operator=(Reader&&) noexcept = default;
Reader::~Reader() = default;

const std::string& Reader::name() const { return stream_->name(); }
std::vector<std::string> Reader::parts() const { return stream_->parts(); }
Gaps Reader::gaps() const { return stream_->gaps(); }
const Header& Reader::header() const { return stream_->header(); }
std::vector<std::string> Reader::warnings() const {
  std::vector<std::string> warnings = stream_->warnings();
  const Gaps missing = gaps();
  if (missing.throttles != 0) {
    warnings.push_back(absl::StrCat(
        name(), ": the kernel throttled the sampling ", missing.throttles, " times, for up to ",
        (missing.throttled_ns / 1'000'000) + 1,
        " ms in all, so busy moments are under-counted; record with a longer period, or raise "
        "kernel.perf_event_max_sample_rate"));
  }
  if (missing.has_aux_trace) {
    warnings.push_back(name() +
                       ": its AUX trace, such as Arm SPE or Intel PT write, is not decoded; "
                       "'perf inject --itrace -i FILE -o NEW' turns it into samples");
  }
  return warnings;
}

absl::StatusOr<bool> Reader::Read(Batch& batch, size_t limit) {
  return stream_->Read(batch, std::max<size_t>(limit, 1));
}

}  // namespace pmukit::ibs::perfdata
