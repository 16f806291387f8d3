#ifndef PMUKIT_IBS_EXPORT_FOLDED_H_
#define PMUKIT_IBS_EXPORT_FOLDED_H_

#include <span>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "pmukit/common/io/buffered_writer.h"
#include "pmukit/ibs/export/export.h"
#include "pmukit/ibs/profile/name_pool.h"
#include "pmukit/ibs/profile/stack_table.h"

// The format of flame graphs: "THREAD;OUTER;INNER WEIGHT".
namespace pmukit::ibs::internal {

// A name from `names`, as the format can hold it: it has no escapes.
const std::string* FoldedName(const std::string* name, NamePool& names);

// Frames are ids in `names`, and like thread names are results of FoldedName. The lines are sorted.
absl::Status WriteFolded(const std::vector<Stack>& stacks,
                         std::span<const std::string* const> names, StackWeight weight,
                         pmukit::internal::WriteBytes write);

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_EXPORT_FOLDED_H_
