#ifndef PMUKIT_IBS_LAYOUT_TABLES_H_
#define PMUKIT_IBS_LAYOUT_TABLES_H_

#include <span>
#include <vector>

#include "pmukit/common/document/document.h"
#include "pmukit/ibs/layout/type_layout.h"

// Layouts as the parts of a document.
namespace pmukit::ibs::internal {

// For CSV: one row for each member, which also tells its type's name and advice.
pmukit::internal::Table FlatTable(std::span<const TypeLayout> types);

// These add to `parts`. JSON and CSV have the ranking too.
void AddRanking(std::span<const TypeLayout> types, std::vector<pmukit::internal::Part>& parts);
// A sentence, unless all types are shown.
void AddCut(size_t shown, size_t all, std::vector<pmukit::internal::Part>& parts);
// A section for each type, with its members and advice.
void AddTypes(std::span<const TypeLayout> types, std::vector<pmukit::internal::Part>& parts);
// Only the advice that asks for a change, unless the type costs next to nothing.
void AddChanges(std::span<const TypeLayout> types, std::vector<pmukit::internal::Part>& parts);

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_LAYOUT_TABLES_H_
