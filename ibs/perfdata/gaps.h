#ifndef PMUKIT_IBS_PERFDATA_GAPS_H_
#define PMUKIT_IBS_PERFDATA_GAPS_H_

#include <cstdint>

namespace pmukit::ibs::perfdata {

// What is missing from a capture.
struct Gaps {
  void operator+=(const Gaps& other) {
    lost += other.lost;
    damaged += other.damaged;
    throttles += other.throttles;
    throttled_ns += other.throttled_ns;
    is_cut |= other.is_cut;
    has_aux_trace |= other.has_aux_trace;
  }

  uint64_t lost = 0;     // Records that the kernel had to drop.
  uint64_t damaged = 0;  // Samples that could not be read.
  // How often the kernel stopped an event that sampled too fast, and for how long in all.
  uint64_t throttles = 0;
  uint64_t throttled_ns = 0;
  bool is_cut = false;         // Its records end early.
  bool has_aux_trace = false;  // What that holds is not decoded.
};

}  // namespace pmukit::ibs::perfdata

#endif  // PMUKIT_IBS_PERFDATA_GAPS_H_
