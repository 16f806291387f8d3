#ifndef PMUKIT_AIE_RESULTS_TIMELINE_H_
#define PMUKIT_AIE_RESULTS_TIMELINE_H_

#include <algorithm>
#include <array>
#include <bitset>
#include <cstddef>
#include <cstdint>
#include <map>
#include <utility>

#include "pmukit/aie/device.h"

namespace pmukit::aie::results {

// The running cycles of the interface's channels over time. Bins widen as time grows, so it takes
// the same memory for any number of samples.
class Timeline {
 public:
  static constexpr size_t kBins = 256;
  using Bins = std::array<double, kBins>;
  struct Row {
    Bins cycles = {};
    std::bitset<kBins> measured;  // Whether any interval touches the bin.
  };
  using Key = std::pair<Direction, int>;  // With the column.

  // Spreads `cycles` evenly over the ticks from `start` up to `end`. This is not API.
  void Add(Key key, uint64_t start, uint64_t end, uint64_t cycles) {
    while (end > kBins * bin_ticks_) Widen();
    ticks_ = std::max(ticks_, end);
    Row& row = rows_[key];
    for (uint64_t at = start; at < end;) {
      const uint64_t next = std::min(end, (at / bin_ticks_ + 1) * bin_ticks_);
      row.measured.set(at / bin_ticks_);
      row.cycles[at / bin_ticks_] += static_cast<double>(cycles) * static_cast<double>(next - at) /
                                     static_cast<double>(end - start);
      at = next;
    }
  }

  const std::map<Key, Row>& rows() const { return rows_; }
  uint64_t bin_ticks() const { return bin_ticks_; }
  uint64_t ticks() const { return ticks_; }

 private:
  void Widen() {
    bin_ticks_ *= 2;
    for (auto& [key, row] : rows_) {
      Row wider;
      for (size_t i = 0; i < kBins; ++i) {
        wider.cycles[i / 2] += row.cycles[i];
        if (row.measured[i]) wider.measured.set(i / 2);
      }
      row = wider;
    }
  }

  std::map<Key, Row> rows_;
  uint64_t bin_ticks_ = 1;
  uint64_t ticks_ = 0;
};

}  // namespace pmukit::aie::results

#endif  // PMUKIT_AIE_RESULTS_TIMELINE_H_
