#ifndef PMUKIT_IBS_RECORD_PERIOD_H_
#define PMUKIT_IBS_RECORD_PERIOD_H_

#include <cstdint>
#include <optional>
#include <string>

#include "pmukit/ibs/record/machine.h"
#include "pmukit/ibs/record/recording.h"

// The kernel throttles an event that exceeds perf_event_max_sample_rate: it stops until the next
// tick, and no sample counts as lost. perf heeds that limit only when it is given a frequency.
namespace pmukit::ibs::internal {

uint64_t PeriodOf(const Recording& recording, const Machine& machine);

// If the limit has lengthened the usual period, or may throttle the one that was given.
std::optional<std::string> NoteOnPeriod(const Recording& recording, const Machine& machine);

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_RECORD_PERIOD_H_
