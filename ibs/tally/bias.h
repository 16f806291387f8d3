#ifndef PMUKIT_IBS_TALLY_BIAS_H_
#define PMUKIT_IBS_TALLY_BIAS_H_

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "pmukit/ibs/profile/origin.h"
#include "pmukit/ibs/profile/query.h"
#include "pmukit/ibs/capture.h"

namespace pmukit::ibs::internal {

struct EventUse {
  uint64_t samples = 0;
  uint64_t control = 0;  // Every bit that the control register had in any raw sample.
};

// Gives it the CPU and the events of a capture that has been read.
void Describe(const Capture& capture, std::span<const EventUse> uses, Origin& origin);

// Why the samples of a capture that has been read are not a fair draw. `uses` is by event.
std::vector<std::string> BiasesOf(const Capture& capture, std::span<const EventUse> uses,
                                  std::span<const Query> queries);

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_TALLY_BIAS_H_
