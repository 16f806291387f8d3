#ifndef PMUKIT_IBS_PROFILE_CACHE_LINE_H_
#define PMUKIT_IBS_PROFILE_CACHE_LINE_H_

#include <cstdint>

namespace pmukit::ibs::internal {

inline constexpr uint64_t kLineBytes = 64;

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_PROFILE_CACHE_LINE_H_
