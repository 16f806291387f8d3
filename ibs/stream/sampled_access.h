#ifndef PMUKIT_IBS_STREAM_SAMPLED_ACCESS_H_
#define PMUKIT_IBS_STREAM_SAMPLED_ACCESS_H_

#include "pmukit/ibs/profile/facts.h"
#include "pmukit/ibs/stream/data_finder.h"

namespace pmukit::ibs::internal {

// Only IBS's registers can say that there was no access. A clock's sample leaves that to its
// instruction.
inline SampledAccess SampledAccessOf(const Facts& facts) {
  using enum SampledAccess::Kind;
  if (!facts.IsIn(View::kMemory)) {
    return {facts.IsIn(View::kOps) || facts.IsIn(View::kFetch) ? kNone : kUnknown, 0, facts.address,
            facts.has_stray_ip};
  }
  const bool loads = facts.Is(Flag::kLoad);
  return {loads == facts.Is(Flag::kStore) ? kLoadAndStore
          : loads                         ? kLoad
                                          : kStore,
          facts.bytes, facts.address, facts.has_stray_ip};
}

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_STREAM_SAMPLED_ACCESS_H_
