#ifndef PMUKIT_IBS_PROFILE_HISTOGRAM_H_
#define PMUKIT_IBS_PROFILE_HISTOGRAM_H_

#include <algorithm>
#include <bit>
#include <cstdint>
#include <map>
#include <optional>
#include <utility>
#include <vector>

namespace pmukit::ibs {

// A distribution of latencies.
class Histogram {
 public:
  // Values are kept exactly, or rounded by under 2%, which takes far less memory.
  enum class Precision : uint8_t { kRounded, kExact };
  using Bin = std::pair<uint32_t, uint64_t>;  // A value, and how often it came.

  explicit Histogram(Precision precision = Precision::kRounded)
      : exact_(precision == Precision::kExact) {}

  void Add(uint32_t value, uint64_t times = 1) {
    count_ += times;
    sum_ += value * times;
    least_ = std::min(least_, value);
    most_ = std::max(most_, value);
    const uint32_t bin = exact_ ? value : RoundedBin(value);
    if (bin < dense_.size()) {
      dense_[bin] += times;
    } else {
      AddBeyondDense(bin, times);
    }
  }
  void Merge(const Histogram& other);

  uint64_t count() const { return count_; }
  uint64_t sum() const { return sum_; }  // Always exact.
  std::optional<double> mean() const;
  // The least value that `percent` of them, from 1 to 100, do not exceed.
  std::optional<uint32_t> Percentile(int percent) const;
  // By value.
  std::vector<Bin> Bins() const;

 private:
  static constexpr int kKeptBits = 6;

  static uint32_t RoundedBin(uint32_t value) {
    const int dropped = static_cast<int>(std::bit_width(value >> kKeptBits));
    return (dropped << (kKeptBits - 1)) + (value >> dropped);
  }
  uint32_t ValueOf(uint32_t bin) const;
  void AddBeyondDense(uint32_t bin, uint64_t times);

  bool exact_;
  // No bin's value is given as one beyond these.
  uint32_t least_ = UINT32_MAX;
  uint32_t most_ = 0;
  uint64_t count_ = 0;
  uint64_t sum_ = 0;
  // An array pays only once there are about as many values as it has bins.
  std::vector<uint64_t> dense_;
  std::map<uint32_t, uint64_t> sparse_;
};

}  // namespace pmukit::ibs

#endif  // PMUKIT_IBS_PROFILE_HISTOGRAM_H_
