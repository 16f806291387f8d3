#ifndef PMUKIT_IBS_PROFILE_MOMENT_H_
#define PMUKIT_IBS_PROFILE_MOMENT_H_

#include <compare>
#include <cstdint>

namespace pmukit::ibs::internal {

// It orders the samples of one capture in the same way, whether or not the reader sorted them.
struct Moment {
  uint64_t time = UINT64_MAX;
  uint64_t sequence = UINT64_MAX;  // How many samples were read before.

  friend auto operator<=>(const Moment&, const Moment&) = default;
};

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_PROFILE_MOMENT_H_
