#ifndef PMUKIT_COMMON_BINARY_TYPE_ORIGIN_H_
#define PMUKIT_COMMON_BINARY_TYPE_ORIGIN_H_

#include <elfutils/libdw.h>

#include <string_view>

#include "pmukit/common/binary/data_type.h"

namespace pmukit::internal {

// Of the struct, class or union that `record` defines, whose qualified name is `name`.
DataType::Origin OriginOf(Dwarf_Die record, std::string_view name);

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_BINARY_TYPE_ORIGIN_H_
