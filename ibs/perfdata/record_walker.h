#ifndef PMUKIT_IBS_PERFDATA_RECORD_WALKER_H_
#define PMUKIT_IBS_PERFDATA_RECORD_WALKER_H_

#include <cstddef>
#include <cstdint>
#include <shared_mutex>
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

// Each record's place depends on the size of the one before, which hides the stride from the CPU.
// The addresses may be beyond the input, which is harmless for a prefetch but not for a pointer.
template <size_t kLines>
[[gnu::always_inline]] inline void PrefetchAhead(const char* record) {
  constexpr size_t kDistance = 4096;
#pragma GCC unroll 4
  for (size_t line = 0; line < kLines; ++line) {
    __builtin_prefetch(reinterpret_cast<const char*>(reinterpret_cast<uintptr_t>(record) +
                                                     kDistance + (64 * line)));
  }
}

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
  // Only the first may end after `most_bytes`.
  absl::StatusOr<Stop> Walk(size_t limit, std::vector<Record>& records,
                            size_t most_bytes = SIZE_MAX);

  // Appends up to `count` samples of a plain file that start from `begin` and before `end`, and
  // need no warning. It returns where they end. Many threads may call it, each while it holds
  // the result of KeepEvents.
  uint64_t WalkSoundSamples(std::string_view file, uint64_t begin, uint64_t end, size_t count,
                            std::vector<Record>& records) const;
  std::shared_lock<std::shared_mutex> KeepEvents() const { return std::shared_lock(events_mutex_); }
  size_t event_count() const { return event_count_; }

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
  // Some bytes, and the offsets that their records get.
  struct Stretch {
    std::string_view bytes;
    size_t last_start;
    uint64_t offset;
    uint64_t offset_mask;  // 0 if all get the same.
  };

  size_t WalkStretch(const Stretch& stretch, size_t count, std::vector<Record>& records) const;
  template <size_t kLinesPerSample>
  size_t WalkStretch(const Stretch& stretch, size_t count, std::vector<Record>& records) const;
  absl::Status Describe(const Record& record);
  void NoteNewEvents();
  bool CompleteSample(Record& record);
  void CompleteOther(Record& record) const;

  RecordSource& source_;
  HeaderBuilder& builder_;
  Diagnostics& diagnostics_;

  mutable std::shared_mutex events_mutex_;  // A file may describe more events among its records.
  LossCounter losses_;
  uint64_t other_count_ = 0;
  size_t event_count_ = 0;
  const Event* first_event_ = nullptr;
  IdPlace id_place_;
  bool has_chains_ = false;
};

}  // namespace pmukit::ibs::perfdata::internal

#endif  // PMUKIT_IBS_PERFDATA_RECORD_WALKER_H_
