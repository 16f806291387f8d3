#include "pmukit/ibs/profile/timeline.h"

#include <algorithm>
#include <utility>

namespace pmukit::ibs {

void Timeline::Merge(const Timeline& other) {
  while (!other.bins_.empty() && doublings_ < other.doublings_) Widen();
  for (size_t i = 0; i < other.bins_.size(); ++i) {
    Add(other.start() + (i * other.bin_width()), other.bins_[i]);
  }
}

void Timeline::Cover(uint64_t time) {
  if (bins_.empty()) first_ = time / bin_width();
  const auto first = [&] { return std::min(first_, time / bin_width()); };
  const auto end = [&] { return std::max(first_ + bins_.size(), (time / bin_width()) + 1); };
  while (end() - first() > kMostBins) Widen();
  bins_.resize(end() - first_);
  bins_.insert(bins_.begin(), first_ - first(), Bin());
  first_ = first();
}

void Timeline::Widen() {
  std::vector<Bin> wider(bins_.empty() ? 0 : ((first_ % 2) + bins_.size() + 1) / 2);
  for (size_t i = 0; i < bins_.size(); ++i) wider[((first_ % 2) + i) / 2] += bins_[i];
  bins_ = std::move(wider);
  first_ /= 2;
  ++doublings_;
}

}  // namespace pmukit::ibs
