#ifndef PMUKIT_CELL_OPROFILE_CELL_MASKS_H_
#define PMUKIT_CELL_OPROFILE_CELL_MASKS_H_

#include <vector>

#include "pmukit/cell/oprofile/catalog.h"

namespace pmukit::cell::oprofile::internal {

// The masks that the Cell's event lines name.
std::vector<Mask> CellMasks();

}  // namespace pmukit::cell::oprofile::internal

#endif  // PMUKIT_CELL_OPROFILE_CELL_MASKS_H_
