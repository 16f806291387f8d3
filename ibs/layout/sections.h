#ifndef PMUKIT_IBS_LAYOUT_SECTIONS_H_
#define PMUKIT_IBS_LAYOUT_SECTIONS_H_

#include <span>
#include <vector>

#include "pmukit/common/document/document.h"
#include "pmukit/ibs/layout/type_layout.h"

// Layouts for people. These add to the parts of a document.
namespace pmukit::ibs::internal {

void AddRanking(std::span<const TypeLayout> types, std::vector<pmukit::internal::Part>& parts);
// A section for each type, with its members and advice.
void AddTypes(std::span<const TypeLayout> types, std::vector<pmukit::internal::Part>& parts);
// Only the advice that asks for a change, unless the type costs next to nothing.
void AddChanges(std::span<const TypeLayout> types, std::vector<pmukit::internal::Part>& parts);

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_LAYOUT_SECTIONS_H_
