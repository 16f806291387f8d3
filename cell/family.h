#ifndef PMUKIT_CELL_FAMILY_H_
#define PMUKIT_CELL_FAMILY_H_

#include "pmukit/common/registers/family.h"

namespace pmukit::cell {

// The registers, for looking up by name.
const RegisterFamily& Family();

}  // namespace pmukit::cell

#endif  // PMUKIT_CELL_FAMILY_H_
