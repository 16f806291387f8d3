#ifndef PMUKIT_AIE_TRACE_TRACK_H_
#define PMUKIT_AIE_TRACE_TRACK_H_

#include <algorithm>
#include <cstdint>
#include <string>
#include <utility>

namespace pmukit::aie::trace::internal {

// The spans of one row of the page, packed. Spans that start within one `grain` of cycles become
// one piece, which keeps the number of its busy cycles.
//
// A piece is two or three numbers, in LEB128: the cycles since the last piece; twice its own
// cycles, plus 1 if only some are busy; and then the number of those.
class Track {
 public:
  explicit Track(uint64_t grain = 1) : grain_(grain) {}

  // Spans must come in order, and not overlap.
  void Add(uint64_t start, uint64_t end, uint64_t busy) {
    if (start >= grain_end_) {
      Pack();
      start_ = start;
      grain_end_ = start + grain_;
    }
    end_ = end;
    busy_ += busy;
  }

  // `count` spans of one cycle.
  void AddTrain(uint64_t start, uint64_t period, uint64_t count) {
    while (count > 0) {
      const uint64_t room = start < grain_end_ ? grain_end_ - start : grain_;
      const uint64_t taken = std::min(count, ((room - 1) / period) + 1);
      Add(start, start + ((taken - 1) * period) + 1, taken);
      start += taken * period;
      count -= taken;
    }
  }

  uint64_t grain() const { return grain_; }

  std::string Finish() {
    Pack();
    return std::move(bytes_);
  }

 private:
  void Pack() {
    if (grain_end_ == 0) return;
    const bool is_partial = busy_ != end_ - start_;
    Append(start_ - packed_end_);
    Append((2 * (end_ - start_)) + (is_partial ? 1 : 0));
    if (is_partial) Append(busy_);
    packed_end_ = end_;
    busy_ = 0;
  }

  void Append(uint64_t number) {
    for (; number >= 0x80; number >>= 7) bytes_ += static_cast<char>(number | 0x80);
    bytes_ += static_cast<char>(number);
  }

  uint64_t grain_;
  uint64_t grain_end_ = 0;  // 0 before the first span.
  uint64_t start_ = 0;
  uint64_t end_ = 0;
  uint64_t busy_ = 0;
  uint64_t packed_end_ = 0;
  std::string bytes_;
};

}  // namespace pmukit::aie::trace::internal

#endif  // PMUKIT_AIE_TRACE_TRACK_H_
