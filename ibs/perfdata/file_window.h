#ifndef PMUKIT_IBS_PERFDATA_FILE_WINDOW_H_
#define PMUKIT_IBS_PERFDATA_FILE_WINDOW_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>

#include "absl/status/statusor.h"
#include "pmukit/common/io/raw_input.h"

namespace pmukit::ibs::perfdata::internal {

// Keeps only the part of a mapped file that is being read in memory. One touch of what it has left
// can map megabytes again, so the records there are read through a small cache instead, unless
// many neighbours are wanted at once.
// For any other input it does nothing.
class FileWindow {
 public:
  FileWindow(const pmukit::internal::RawInput& input, size_t most_bytes);
  ~FileWindow();

  // Whether reading has come far enough for Move to be worth calling.
  bool ShouldMove(uint64_t front) const { return front >= next_move_; }
  // Leaves what lies well before `oldest_needed`. If that is too far back, it leaves nearly all.
  void Move(uint64_t front, uint64_t oldest_needed);

  // All offsets here are in the input's contents, which may join the files of a directory.
  uint64_t OffsetOf(const char* data) const {
    return reinterpret_cast<uintptr_t>(data) - reinterpret_cast<uintptr_t>(contents_.data());
  }
  bool HasLeft(const char* data) const { return OffsetOf(data) < start_; }

  // Whether these bytes can be had for as long as the input lives.
  bool IsInInput(const char* data) const { return OffsetOf(data) < contents_.size(); }

  // Says that [begin, end) will be read in place, though it has been left. `oldest_needed` is as
  // for Move.
  void Revisit(uint64_t begin, uint64_t end, uint64_t oldest_needed);

  // A copy of a record that has been left. It lives until the next call.
  absl::StatusOr<const char*> Reread(const char* record);

 private:
  struct Cache;

  // From `offset` to the end of its line of the cache.
  absl::StatusOr<std::string_view> CachedFrom(uint64_t offset);

  const pmukit::internal::RawInput& input_;
  const std::string_view contents_;
  const size_t most_bytes_;
  const size_t step_;

  uint64_t start_ = 0;
  uint64_t next_move_;
  uint64_t evictions_ = 0;

  uint64_t revisited_bytes_ = 0;  // Since they were last evicted.
  uint64_t revisit_end_ = 0;
  uint64_t oldest_needed_ = 0;
  uint64_t oldest_needed_before_ = 0;

  std::unique_ptr<Cache> cache_;
};

}  // namespace pmukit::ibs::perfdata::internal

#endif  // PMUKIT_IBS_PERFDATA_FILE_WINDOW_H_
