#ifndef PMUKIT_IBS_EXPORT_PPROF_H_
#define PMUKIT_IBS_EXPORT_PPROF_H_

#include <vector>

#include "absl/status/status.h"
#include "pmukit/ibs/export/export.h"
#include "pmukit/ibs/export/stack_table.h"
#include "pmukit/ibs/export/text_buffer.h"

namespace pmukit::ibs::internal {

// A profile.proto message, which pprof reads without gzip too. Each frame is a KnownPlace.
absl::Status WritePprof(std::vector<Stack> stacks, StackWeight shown, bool has_one_period,
                        Write write);

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_EXPORT_PPROF_H_
