#ifndef PMUKIT_IBS_PROFILE_TIMELINE_H_
#define PMUKIT_IBS_PROFILE_TIMELINE_H_

#include <cstddef>
#include <cstdint>
#include <vector>

namespace pmukit::ibs {

// Samples over time, from the earliest to the latest. Bins widen as that span grows, so its memory
// is bounded. Times count nanoseconds from the capture's first sample, whatever a filter drops.
class Timeline {
 public:
  struct Bin {
    void operator+=(const Bin& other) {
      samples += other.samples;
      miss_latency += other.miss_latency;
      waits += other.waits;
    }

    uint64_t samples = 0;
    uint64_t miss_latency = 0;
    uint64_t waits = 0;  // The samples of a clock that waited for memory.
  };

  void Add(uint64_t time, const Bin& more) {
    if ((time / kLeastWidth >> doublings_) - first_ >= bins_.size()) Cover(time);
    bins_[(time / kLeastWidth >> doublings_) - first_] += more;
  }
  void Merge(const Timeline& other);

  const std::vector<Bin>& bins() const { return bins_; }
  uint64_t bin_width() const { return kLeastWidth << doublings_; }
  uint64_t start() const { return first_ * bin_width(); }  // Of the first bin.

 private:
  static constexpr size_t kMostBins = 160;
  static constexpr uint64_t kLeastWidth = 15625;  // Six doublings make it a millisecond.

  void Cover(uint64_t time);
  void Widen();

  std::vector<Bin> bins_;
  uint64_t first_ = 0;  // How many bins would lie before them.
  int doublings_ = 0;
};

}  // namespace pmukit::ibs

#endif  // PMUKIT_IBS_PROFILE_TIMELINE_H_
