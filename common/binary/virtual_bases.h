#ifndef PMUKIT_COMMON_BINARY_VIRTUAL_BASES_H_
#define PMUKIT_COMMON_BINARY_VIRTUAL_BASES_H_

#include <cstdint>
#include <span>
#include <vector>

#include "pmukit/common/binary/data_type.h"

namespace pmukit::internal {

// A direct base, as it was declared.
struct DeclaredBase {
  const DataType* type;
  bool is_virtual;
  int64_t slot;  // As in DataType::VirtualBase.
};

// DWARF tells only how to find the direct ones while the program runs. The rest follows from the
// Itanium C++ ABI, and is left unknown where that depends on more than DWARF has. `type` has its
// members already.
std::vector<DataType::VirtualBase> VirtualBasesOf(const DataType& type,
                                                  std::span<const DeclaredBase> bases);

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_BINARY_VIRTUAL_BASES_H_
