#ifndef PMUKIT_IBS_PROFILE_TIMELINE_H_
#define PMUKIT_IBS_PROFILE_TIMELINE_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace pmukit::ibs {

// Samples and their miss latency over time. Bins widen as time grows, so its memory is bounded.
class Timeline {
 public:
  struct Bin {
    uint64_t samples = 0;
    uint64_t miss_latency = 0;
  };

  // `time` counts nanoseconds from the capture's first sample.
  void Add(uint64_t time, const Bin& more) {
    while (time / bin_width_ >= kMostBins) Widen();
    bins_.resize(std::max<size_t>(bins_.size(), (time / bin_width_) + 1));
    bins_[time / bin_width_].samples += more.samples;
    bins_[time / bin_width_].miss_latency += more.miss_latency;
  }

  void Merge(const Timeline& other) {
    while (!other.bins_.empty() && bin_width_ < other.bin_width_) Widen();
    for (size_t i = 0; i < other.bins_.size(); ++i) Add(i * other.bin_width_, other.bins_[i]);
  }

  const std::vector<Bin>& bins() const { return bins_; }
  uint64_t bin_width() const { return bin_width_; }

 private:
  static constexpr size_t kMostBins = 128;

  void Widen() {
    bin_width_ *= 2;
    std::vector<Bin> wider((bins_.size() + 1) / 2);
    for (size_t i = 0; i < bins_.size(); ++i) {
      wider[i / 2].samples += bins_[i].samples;
      wider[i / 2].miss_latency += bins_[i].miss_latency;
    }
    bins_ = std::move(wider);
  }

  std::vector<Bin> bins_;
  uint64_t bin_width_ = 15625;  // Six doublings make it a millisecond.
};

}  // namespace pmukit::ibs

#endif  // PMUKIT_IBS_PROFILE_TIMELINE_H_
