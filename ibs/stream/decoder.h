#ifndef PMUKIT_IBS_STREAM_DECODER_H_
#define PMUKIT_IBS_STREAM_DECODER_H_

#include <cstdint>

#include "pmukit/ibs/cpu.h"
#include "pmukit/ibs/profile/facts.h"
#include "pmukit/ibs/recognizer.h"

namespace pmukit::ibs::internal {

// From IBS's registers, or Linux's summary of an access, to one kind of sample.

Facts FactsOf(const RawSample& sample, Cpu cpu);
// That one of its facts, or 0, for a fraction of the cost.
uint32_t MissLatencyOf(const RawSample& sample, Cpu cpu);

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_STREAM_DECODER_H_
