#include "pmukit/ibs/profile/histogram.h"

#include <algorithm>

namespace pmukit::ibs {
namespace {

constexpr uint64_t kMostDenseBins = 1 << 16;

}  // namespace

void Histogram::AddBeyondDense(uint32_t bin, uint64_t times) {
  sparse_[bin] += times;
  if (bin >= std::min(4 * count_, kMostDenseBins) || count_ < 16) return;
  dense_.resize(bin + 1);
  for (auto one = sparse_.begin(); one != sparse_.end() && one->first <= bin;
       one = sparse_.erase(one)) {
    dense_[one->first] = one->second;
  }
}

// The middle of what the bin holds.
uint32_t Histogram::ValueOf(uint32_t bin) const {
  if (exact_ || bin < 1 << kKeptBits) return bin;
  const uint32_t dropped = (bin >> (kKeptBits - 1)) - 1;
  return std::clamp(((bin - (dropped << (kKeptBits - 1))) << dropped) + (1U << (dropped - 1)),
                    least_, most_);
}

std::vector<Histogram::Bin> Histogram::Bins() const {
  std::vector<Bin> bins;
  for (uint32_t bin = 0; bin < dense_.size(); ++bin) {
    if (dense_[bin] != 0) bins.emplace_back(ValueOf(bin), dense_[bin]);
  }
  for (const auto& [bin, times] : sparse_) bins.emplace_back(ValueOf(bin), times);
  return bins;
}

void Histogram::Merge(const Histogram& other) {
  if (other.count_ == 0) return;
  const uint64_t sum = sum_ + other.sum_;
  const uint32_t least = std::min(least_, other.least_);
  const uint32_t most = std::max(most_, other.most_);
  for (const auto& [value, times] : other.Bins()) Add(value, times);
  sum_ = sum;
  least_ = least;
  most_ = most;
}

std::optional<double> Histogram::mean() const {
  return count_ == 0 ? std::nullopt
                     : std::optional(static_cast<double>(sum_) / static_cast<double>(count_));
}

std::optional<uint32_t> Histogram::Percentile(int percent) const {
  uint64_t seen = 0;
  for (const auto& [value, times] : Bins()) {
    seen += times;
    if (100 * seen >= percent * count_) return value;
  }
  return std::nullopt;
}

}  // namespace pmukit::ibs
