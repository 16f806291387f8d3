#ifndef PMUKIT_IBS_STREAM_FOOTPRINT_H_
#define PMUKIT_IBS_STREAM_FOOTPRINT_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <tuple>
#include <vector>

namespace pmukit::ibs::internal {

// A fair and bounded choice of the addresses that one instruction was seen to use. It does not
// depend on the order of adding, and keeps whole stretches of a thread's time, so that steps show.
class Footprint {
 public:
  struct Pick {
    friend auto operator<=>(const Pick&, const Pick&) = default;

    uint64_t rank;
    int32_t tid;
    uint64_t time;
    uint64_t address;
  };

  void Add(int32_t tid, uint64_t time, uint64_t address);
  void Merge(const Footprint& other);

  // Whether most of them are of threads for which they range beyond a cache of this size, and too
  // fast or too irregularly for a prefetcher to hide that. Call it once, after all are added.
  bool Outgrows(uint64_t cache_bytes);
  // After that: whether they lie in only a few lines.
  bool IsNarrow() const;

 private:
  void Offer(const Pick& pick);
  void Trim();

  std::vector<Pick> picks_;
  uint64_t worst_rank_ = UINT64_MAX;
};

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_STREAM_FOOTPRINT_H_
