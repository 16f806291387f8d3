#ifndef PMUKIT_IBS_PERFDATA_RECORD_WALKER_H_
#define PMUKIT_IBS_PERFDATA_RECORD_WALKER_H_

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "pmukit/ibs/perfdata/diagnostics.h"
#include "pmukit/ibs/perfdata/header_builder.h"
#include "pmukit/ibs/perfdata/loss_counter.h"
#include "pmukit/ibs/perfdata/record.h"
#include "pmukit/ibs/perfdata/record_source.h"

namespace pmukit::ibs::perfdata::internal {

// Gives each record its event and time, in file order, and checks that samples hold their fields.
// Records that describe the capture go to the header instead.
class RecordWalker {
 public:
  enum class Stop : uint8_t { kMore, kEndOfRound, kEndOfInput };

  RecordWalker(RecordSource& source, HeaderBuilder& builder, Diagnostics& diagnostics)
      : source_(source), builder_(builder), diagnostics_(diagnostics) {}

  // Reads the events and features with which a pipe starts.
  absl::Status ReadLeadingDescriptions();

  // Appends records to `records` until it holds `limit`, or sooner. They all lie in the source's
  // current storage. Those that precede an error are appended too.
  absl::StatusOr<Stop> Walk(size_t limit, std::vector<Record>& records);

  Gaps gaps() const { return losses_.gaps(); }
  // How many of the records appended so far are no samples.
  uint64_t other_count() const { return other_count_; }

 private:
  static constexpr size_t kNoId = 1 << 16;  // Beyond any record.

  // Where every event's samples have their id.
  struct IdPlace {
    const Event* EventOf(std::string_view sample, const HeaderBuilder& builder) const;

    size_t start = kNoId;
    uint64_t mask = 0;
  };

  static size_t IdStart(const Event& event);
  template <size_t kLinesPerSample>
  size_t WalkSoundSamples(std::string_view bytes, size_t used, size_t limit,
                          std::vector<Record>& records) const;
  absl::Status Describe(const Record& record);
  void NoteNewEvents();
  bool CompleteSample(Record& record);
  void CompleteOther(Record& record) const;

  RecordSource& source_;
  HeaderBuilder& builder_;
  Diagnostics& diagnostics_;

  LossCounter losses_;
  uint64_t other_count_ = 0;
  size_t event_count_ = 0;
  const Event* first_event_ = nullptr;
  IdPlace id_place_;
  bool has_chains_ = false;
};

}  // namespace pmukit::ibs::perfdata::internal

#endif  // PMUKIT_IBS_PERFDATA_RECORD_WALKER_H_
