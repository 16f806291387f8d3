#include "pmukit/ibs/perfdata/file_window.h"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>
#include <vector>

#include "pmukit/common/base/status_macros.h"
#include "pmukit/ibs/perfdata/record_source.h"

namespace pmukit::ibs::perfdata::internal {
namespace {

constexpr size_t kLeastStep = 64 << 10;
constexpr size_t kMostStep = 4 << 20;
constexpr size_t kMostMappedAtOnce = 2 << 20;  // By the system, for one touch.
constexpr size_t kCacheSize = 16 << 20;
constexpr size_t kLongestLine = pmukit::internal::RawInput::kPartAlignment;

uint64_t Before(uint64_t offset, uint64_t distance) { return offset - std::min(offset, distance); }

}  // namespace

// The oldest line makes way for a new one. Each CPU's records need one at a time. In a directory
// each read opens a file, so the lines are as long as they can be with a third of them to spare.
struct FileWindow::Cache {
  explicit Cache(size_t files)
      : line_bits(files == 0
                      ? 13
                      : std::clamp(24 - static_cast<int>(std::bit_width(files * 3 / 2)), 11, 16)),
        line_in_slot(kCacheSize >> line_bits, UINT64_MAX) {}

  const int line_bits;
  std::array<uint16_t, 1 << 18> likely_slot = {};  // By the low bits of a line's number.
  std::vector<uint64_t> line_in_slot;
  size_t next_slot = 0;
  std::array<char, kCacheSize> slots;
  std::array<char, (64 << 10) + kLongestLine> joined;
};

FileWindow::FileWindow(const pmukit::internal::RawInput& input, size_t most_bytes)
    : input_(input),
      contents_(input.contents().value_or(std::string_view())),
      most_bytes_(most_bytes),
      step_(std::clamp(most_bytes / 8, kLeastStep, kMostStep)),
      next_move_(input.is_mapped() ? step_ : UINT64_MAX) {}

FileWindow::~FileWindow() = default;

void FileWindow::Move(uint64_t front, uint64_t oldest_needed) {
  next_move_ = front + step_;
  const uint64_t start = Before(front - oldest_needed > most_bytes_ ? front : oldest_needed, step_);
  if (start <= start_) return;
  // A batch that a slow thread holds brings pages back. Every second eviction goes twice as far
  // back for them, every fourth four times, and so on, which costs little however long the file.
  const uint64_t from = Before(start_, (2 * kMostStep) << std::countr_zero(++evictions_));
  input_.Evict(contents_.substr(from, start - from));
  start_ = start;
}

void FileWindow::Revisit(uint64_t begin, uint64_t end, uint64_t oldest_needed) {
  if (oldest_needed != oldest_needed_) {
    oldest_needed_before_ = std::exchange(oldest_needed_, oldest_needed);
  }
  const bool goes_on = begin - std::exchange(revisit_end_, end) <= kLeastStep;
  revisited_bytes_ += end - begin + (goes_on ? 0 : kMostMappedAtOnce);
  if (revisited_bytes_ < 2 * kMostStep) return;
  revisited_bytes_ = 0;
  // This goes back a round further, for the batches that other threads still held the last time.
  const uint64_t from = Before(std::min(oldest_needed_before_, start_), kMostMappedAtOnce);
  input_.Evict(contents_.substr(from, start_ - from));
}

absl::StatusOr<std::string_view> FileWindow::CachedFrom(uint64_t offset) {
  const int bits = cache_->line_bits;
  const uint64_t line = offset >> bits;
  const std::string_view piece = contents_.substr(line << bits, size_t{1} << bits);
  uint16_t& slot = cache_->likely_slot[line % cache_->likely_slot.size()];
  if (cache_->line_in_slot[slot] != line) {
    slot = cache_->next_slot++ % cache_->line_in_slot.size();
    cache_->line_in_slot[slot] = UINT64_MAX;
    PMUKIT_RETURN_IF_ERROR(input_.Reread(piece, &cache_->slots[slot << bits]));
    cache_->line_in_slot[slot] = line;
  }
  return std::string_view(&cache_->slots[slot << bits], piece.size())
      .substr(offset - (line << bits));
}

[[gnu::flatten]] absl::StatusOr<const char*> FileWindow::Reread(const char* record) {
  if (!cache_) cache_ = std::make_unique<Cache>(input_.parts().size());
  const uint64_t offset = OffsetOf(record);
  for (size_t size = 0; offset + size < contents_.size() && size < 64 << 10;) {
    PMUKIT_ASSIGN_OR_RETURN(const std::string_view piece, CachedFrom(offset + size));
    if (const size_t whole = size == 0 ? WholeRecordSize(piece) : 0; whole != 0) {
      // This CPU's next record is wanted after those of all the others.
      __builtin_prefetch(piece.data() + std::min(2 * whole, piece.size()));
      __builtin_prefetch(piece.data() + std::min(whole + 64, piece.size()));
      return piece.data();
    }
    size += piece.copy(&cache_->joined[size], piece.size());
    if (WholeRecordSize({cache_->joined.data(), size}) != 0) return cache_->joined.data();
  }
  return absl::DataLossError(input_.name() + ": changed while it was read");
}

}  // namespace pmukit::ibs::perfdata::internal
