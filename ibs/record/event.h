#ifndef PMUKIT_IBS_RECORD_EVENT_H_
#define PMUKIT_IBS_RECORD_EVENT_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "pmukit/ibs/record/machine.h"
#include "pmukit/ibs/record/recording.h"

namespace pmukit::ibs::internal {

// The start of perf's line: the event, its period, and what each sample holds. It refuses options
// that the CPU or the kernel lacks.
absl::StatusOr<std::vector<std::string>> EventWords(const Recording& recording,
                                                    const Machine& machine);

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_RECORD_EVENT_H_
