#include "pmukit/ibs/capture.h"

#include <algorithm>
#include <iterator>
#include <utility>

namespace pmukit::ibs {

Capture::Capture(perfdata::Reader reader, std::optional<Generation> cpu)
    : reader_(std::move(reader)), recognizer_(reader_.name(), cpu) {}

absl::StatusOr<bool> Capture::Read(internal::SampleBatch& batch, size_t limit) {
  if (finished_) return absl::FailedPreconditionError(name() + ": has been read already");
  absl::StatusOr<bool> more = reader_.Read(batch.records, limit);
  finished_ = !more.value_or(false);
  recognizer_.Recognize(header(), batch.records.records, batch.samples);
  batch.cpu = recognizer_.cpu();
  return more;
}

std::vector<std::string> Capture::warnings() const {
  std::vector<std::string> messages = reader_.warnings();
  std::ranges::move(recognizer_.warnings(), std::back_inserter(messages));
  messages.insert(messages.end(), later_warnings_.begin(), later_warnings_.end());
  return messages;
}

}  // namespace pmukit::ibs
