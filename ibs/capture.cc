#include "pmukit/ibs/capture.h"

#include <iterator>
#include <utility>

namespace pmukit::ibs {

Capture::Capture(perfdata::Reader reader, std::optional<Generation> cpu)
    : reader_(std::move(reader)), recognizer_(reader_.name(), cpu) {}

absl::StatusOr<bool> Capture::ReadRecords(perfdata::Batch& batch, size_t limit) {
  if (finished_) return absl::FailedPreconditionError(name() + ": has been read already");
  absl::StatusOr<bool> more = reader_.Read(batch, limit);
  finished_ = !more.value_or(false);
  return more;
}

void Capture::Recognize(internal::SampleBatch& batch) {
  recognizer_.Recognize(header(), batch.records.records, batch.samples);
  batch.cpu = recognizer_.cpu();
}

absl::StatusOr<bool> Capture::Read(internal::SampleBatch& batch, size_t limit) {
  absl::StatusOr<bool> more = ReadRecords(batch.records, limit);
  Recognize(batch);
  return more;
}

absl::StatusOr<Capture> internal::CaptureAccess::Again(Capture& capture) {
  absl::StatusOr<perfdata::Reader> reader = capture.reader_.Again();
  if (!reader.ok()) return reader.status();
  Capture other(*std::move(reader));
  other.recognizer_ = capture.recognizer_;
  return other;
}

perfdata::internal::SampleRuns* internal::CaptureAccess::CondenseRuns(Capture& capture,
                                                                      size_t jobs) {
  perfdata::internal::SampleRuns* const runs = capture.reader_.CondenseRuns(jobs);
  if (runs != nullptr) capture.recognizer_.CountOffsetsThrough(capture.reader_.file_starts());
  return runs;
}

pmukit::internal::Diagnostics Capture::diagnostics() const {
  pmukit::internal::Diagnostics all = found_later_;
  for (const std::vector<std::string>& warnings : {reader_.warnings(), recognizer_.warnings()}) {
    for (const std::string& one : warnings) all.Add(pmukit::internal::Diagnostic::Warning(one));
  }
  return all;
}

}  // namespace pmukit::ibs
