#ifndef PMUKIT_IBS_EXPORT_PPROF_H_
#define PMUKIT_IBS_EXPORT_PPROF_H_

#include <span>
#include <vector>

#include "absl/status/status.h"
#include "pmukit/common/io/buffered_writer.h"
#include "pmukit/ibs/export/export.h"
#include "pmukit/ibs/profile/stack_table.h"
#include "pmukit/ibs/symbols/place.h"
#include "pmukit/ibs/symbols/symbol_source.h"

namespace pmukit::ibs::internal {

// A profile.proto message, gzipped. Frames are ids in `places`. `symbols` may be null.
absl::Status WritePprof(std::vector<Stack> stacks, std::span<const KnownPlace* const> places,
                        StackWeight shown, bool has_one_period, SymbolSource* symbols,
                        pmukit::internal::WriteBytes write);

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_EXPORT_PPROF_H_
