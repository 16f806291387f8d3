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
#include "pmukit/ibs/perfdata/header_builder.h"
#include "pmukit/ibs/perfdata/record_source.h"
#include "pmukit/ibs/perfdata/record_walker.h"
#include "pmukit/ibs/perfdata/time_order.h"

namespace pmukit::ibs::perfdata {
namespace {

using Stop = internal::RecordWalker::Stop;

constexpr size_t kRecordsPerWalk = 512;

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
    // No walk covers more than a block.
    while (batch.records.size() < limit &&
           batch.copies.room() >= internal::BlockBuffer::kBlockSize) {
      if (!(options_.time_order ? StepInTimeOrder(batch, limit) : StepInFileOrder(batch, limit))) {
        break;
      }
    }
    if (options_.progress) {
      const auto contents = input_.contents();
      options_.progress(source_->bytes_read(),
                        contents ? std::optional(contents->size()) : std::nullopt);
    }
    if (!batch.records.empty()) return true;
    PMUKIT_RETURN_IF_ERROR(failure_);
    return false;
  }

  const std::string& name() const { return input_.name(); }
  uint64_t lost() const { return walker_->lost(); }
  const Header& header() const { return builder_.header(); }
  std::vector<std::string> warnings() const { return diagnostics_.warnings(); }

 private:
  // A failure ends the input, and is kept until the records before it are delivered.
  void Walk(size_t limit, std::vector<Record>& records) {
    const absl::StatusOr<Stop> stop = walker_->Walk(limit, records);
    failure_ = stop.status();
    stop_ = stop.value_or(Stop::kEndOfInput);
    if (stop_ == Stop::kEndOfInput && failure_.ok() && header().events.empty()) {
      failure_ =
          diagnostics_.Error(source_->bytes_read(), "the stream ends before its first event");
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
    if (order_.has_ready()) {
      order_.Take(limit, batch);
    } else if (stop_ == Stop::kEndOfInput) {
      order_.ReleaseAll();
      return order_.has_ready();
    } else if (stop_ == Stop::kEndOfRound) {
      order_.EndRound();
      stop_ = Stop::kMore;
    } else if (!order_.ReleaseIfFull()) {
      if (ShouldNotWalk(batch)) return false;
      walked_.clear();
      Walk(kRecordsPerWalk, walked_);
      order_.Add(walked_, source_->storage(),
                 source_->in_allocated_block() ? internal::BlockBuffer::kBlockSize : 0);
    }
    return true;
  }

  Input input_;
  ReaderOptions options_;
  internal::Diagnostics diagnostics_{input_.name()};
  internal::HeaderBuilder builder_{diagnostics_};
  internal::TimeOrder order_{options_.sort_memory, diagnostics_, options_.sort_samples};
  std::unique_ptr<internal::RecordSource> source_;
  std::unique_ptr<internal::RecordWalker> walker_;
  std::vector<Record> walked_;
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
