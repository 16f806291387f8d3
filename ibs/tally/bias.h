#ifndef PMUKIT_IBS_TALLY_BIAS_H_
#define PMUKIT_IBS_TALLY_BIAS_H_

#include <array>
#include <cstdint>
#include <span>

#include "pmukit/common/base/diagnostics.h"
#include "pmukit/ibs/capture.h"
#include "pmukit/ibs/profile/event_kind.h"
#include "pmukit/ibs/profile/facts.h"
#include "pmukit/ibs/profile/view_result.h"

namespace pmukit::ibs::internal {

// What the samples of one event in one capture showed.
struct EventUse {
  EventKind kind;
  size_t index = 0;  // In the capture's header.
  uint64_t samples = 0;
  uint64_t control = 0;  // Every bit that the control register had in any raw sample.
  std::array<uint64_t, kCaveatCount> caveats = {};
};

// Notes why the samples of a capture that has been read are not a fair draw, or say less than the
// figures of these results suggest.
void NoteBiases(const Capture& capture, const EventUse& use, std::span<const ViewResult> results,
                pmukit::internal::Diagnostics& diagnostics);

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_TALLY_BIAS_H_
