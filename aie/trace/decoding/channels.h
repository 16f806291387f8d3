#ifndef PMUKIT_AIE_TRACE_DECODING_CHANNELS_H_
#define PMUKIT_AIE_TRACE_DECODING_CHANNELS_H_

#include "absl/status/status.h"
#include "pmukit/aie/trace/decoding/buffer.h"
#include "pmukit/aie/trace/decoding/design.h"

namespace pmukit::aie::trace::internal {

// Doubles the slices that two channels filled, and moves those after them. Refuses a buffer that
// does not show whether they did.
absl::Status FitSlicesToChannels(const Buffer& buffer, Design& design);

}  // namespace pmukit::aie::trace::internal

#endif  // PMUKIT_AIE_TRACE_DECODING_CHANNELS_H_
