#include "pmukit/ibs/dump.h"

#include <algorithm>
#include <memory>
#include <vector>

#include "absl/strings/str_cat.h"
#include "pmukit/common/base/pipeline.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/ibs/perf_text.h"
#include "pmukit/ibs/perfdata/format.h"

namespace pmukit::ibs {
namespace {

using internal::CaptureAccess;

// Large batches make the threads meet less often, and small ones bound their memory.
constexpr size_t kRecordsInFlight = 8192;
constexpr size_t kFewestRecordsPerBatch = 256;
constexpr size_t kMostRecordsPerBatch = 2048;

struct Task {
  internal::SampleBatch batch;
  internal::PerfTextStyle style;
  std::unique_ptr<char[]> buffer;
  std::string_view text;
};

absl::Status NoRawSamples(const Capture& capture) {
  return absl::FailedPreconditionError(
      absl::StrCat(capture.name(), ": has no raw IBS samples",
                   capture.warnings().empty() ? "" : " in what could be read",
                   "; on an AMD machine, record some with\n  perf record -a -e ibs_op// "
                   "--raw-samples -- sleep 1"));
}

class Dumper {
 public:
  Dumper(Capture& capture, PerfVersion version, size_t batch_size)
      : capture_(capture), style_{.version = version}, batch_size_(batch_size) {
    // perf does not count a pipe's header.
    if (capture.header().pipe_mode) style_.offset_origin = perfdata::internal::kPipeHeaderSize;
  }

  absl::StatusOr<bool> Take(Task& task) {
    PMUKIT_ASSIGN_OR_RETURN(const bool more,
                            CaptureAccess::Read(capture_, task.batch, batch_size_));
    const internal::Recognizer& recognizer = CaptureAccess::RecognizerOf(capture_);
    if (!recognizer.first_caps() &&
        (!more || (!task.batch.samples.empty() && !recognizer.may_find_payloads()))) {
      return NoRawSamples(capture_);
    }
    for (const auto& events = capture_.header().events; event_count_ < events.size();
         ++event_count_) {
      style_.sample_types |= events[event_count_].attr.sample_type;
    }
    style_.cpu = task.batch.cpu;
    task.style = style_;
    if (!task.buffer) {
      task.buffer =
          std::make_unique_for_overwrite<char[]>(batch_size_ * internal::kMostPerfTextPerSample);
    }
    return more;
  }

  static void Format(Task& task) {
    task.text = {task.buffer.get(),
                 WritePerfText(task.batch.samples, task.style, task.buffer.get())};
  }

 private:
  Capture& capture_;
  internal::PerfTextStyle style_;
  const size_t batch_size_;
  size_t event_count_ = 0;
};

}  // namespace

absl::Status Dump(Capture& capture, const DumpOptions& options,
                  absl::FunctionRef<absl::Status(std::string_view)> write) {
  std::vector<Task> tasks(std::clamp<size_t>(options.jobs, 1, pmukit::internal::kMostJobs));
  Dumper dumper(
      capture, options.version,
      std::clamp(kRecordsInFlight / tasks.size(), kFewestRecordsPerBatch, kMostRecordsPerBatch));
  return pmukit::internal::RunPipeline(
      tasks.size(), {.take = [&](size_t worker) { return dumper.Take(tasks[worker]); },
                     .work =
                         [&](size_t worker) {
                           Dumper::Format(tasks[worker]);
                           return absl::OkStatus();
                         },
                     .emit = [&](size_t worker) { return write(tasks[worker].text); }});
}

}  // namespace pmukit::ibs
