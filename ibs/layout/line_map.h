#ifndef PMUKIT_IBS_LAYOUT_LINE_MAP_H_
#define PMUKIT_IBS_LAYOUT_LINE_MAP_H_

#include "pmukit/common/document/chart.h"
#include "pmukit/ibs/layout/type_layout.h"

namespace pmukit::ibs::internal {

// A type drawn as its cache lines, with each member coloured by its heat. A run of lines in which
// no member starts is one row, and in a large type so is a run of cold lines.
pmukit::internal::Strips LineMapOf(const TypeLayout& type);

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_LAYOUT_LINE_MAP_H_
