#ifndef PMUKIT_IBS_CAPTURE_H_
#define PMUKIT_IBS_CAPTURE_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "pmukit/common/base/diagnostics.h"
#include "pmukit/ibs/cpu.h"
#include "pmukit/ibs/fetch_sample.h"
#include "pmukit/ibs/generation.h"
#include "pmukit/ibs/op_sample.h"
#include "pmukit/ibs/perfdata/reader.h"
#include "pmukit/ibs/perfdata/sample.h"
#include "pmukit/ibs/recognizer.h"

namespace pmukit::ibs {
namespace internal {

struct SampleBatch {
  perfdata::Batch records;
  std::vector<RawSample> samples;  // They point into `records`.
  Cpu cpu;
};

class CaptureAccess;

}  // namespace internal

// The IBS samples of a perf.data file or pipe. It is read once, by ForEachSample, Dump or
// Summarize.
class Capture {
 public:
  // `cpu` overrides the capture's CPU id and its samples' caps words.
  explicit Capture(perfdata::Reader reader, std::optional<Generation> cpu = {});

  // Calls on_op(const perfdata::Sample&, const OpSample&) or on_fetch(const perfdata::Sample&,
  // const FetchSample&) for each IBS sample that has valid registers. A perfdata::Sample lives only
  // during its call.
  template <typename OnOp, typename OnFetch>
  absl::Status ForEachSample(OnOp on_op, OnFetch on_fetch) {
    internal::SampleBatch batch;
    absl::StatusOr<bool> more;
    while ((more = Read(batch, kSmallBatch)).value_or(false)) {
      for (const internal::RawSample& raw : batch.samples) {
        if (raw.pmu == Pmu::kOp) {
          const std::optional<OpSample> op = OpSample::Decode(raw.payload, batch.cpu);
          if (op) on_op(perfdata::Sample(*raw.record), *op);
        } else {
          const std::optional<FetchSample> fetch = FetchSample::Decode(raw.payload, batch.cpu);
          if (fetch) on_fetch(perfdata::Sample(*raw.record), *fetch);
        }
      }
    }
    return more.status();
  }

  const std::string& name() const { return reader_.name(); }
  const perfdata::Header& header() const { return reader_.header(); }
  uint64_t lost() const { return reader_.lost(); }
  perfdata::Gaps gaps() const { return reader_.gaps(); }

  // What was wrong so far with the capture, though it could be read. Show these to the user.
  std::vector<std::string> warnings() const { return diagnostics().Messages(); }
  pmukit::internal::Diagnostics diagnostics() const;

 private:
  friend class internal::CaptureAccess;
  // So few that the next records arrive from memory while these are being used.
  static constexpr size_t kSmallBatch = 32;

  absl::StatusOr<bool> Read(internal::SampleBatch& batch, size_t limit);
  absl::StatusOr<bool> ReadRecords(perfdata::Batch& batch, size_t limit);
  void Recognize(internal::SampleBatch& batch);

  perfdata::Reader reader_;
  internal::Recognizer recognizer_;
  pmukit::internal::Diagnostics found_later_;
  bool finished_ = false;
};

// For the libraries that work on whole batches.
class internal::CaptureAccess {
 public:
  static absl::StatusOr<bool> Read(Capture& capture, SampleBatch& batch,
                                   size_t limit = Capture::kSmallBatch) {
    return capture.Read(batch, limit);
  }
  // The two halves of Read.
  static absl::StatusOr<bool> ReadRecords(Capture& capture, perfdata::Batch& batch, size_t limit) {
    return capture.ReadRecords(batch, limit);
  }
  static void Recognize(Capture& capture, SampleBatch& batch) { capture.Recognize(batch); }
  static perfdata::Reader& ReaderOf(Capture& capture) { return capture.reader_; }
  // For an earlier pass, in the order of time. Call it before the capture is read.
  static absl::StatusOr<Capture> Again(Capture& capture);
  // As in perfdata::Reader.
  static perfdata::internal::SampleRuns* CondenseRuns(Capture& capture, size_t jobs);
  static const Recognizer& RecognizerOf(const Capture& capture) { return capture.recognizer_; }
  static void Warn(Capture& capture, const std::string& cause) {
    Add(capture, pmukit::internal::Diagnostic::Warning(capture.name() + ": " + cause));
  }
  static void Add(Capture& capture, pmukit::internal::Diagnostic diagnostic) {
    capture.found_later_.Add(std::move(diagnostic));
  }
};

}  // namespace pmukit::ibs

#endif  // PMUKIT_IBS_CAPTURE_H_
