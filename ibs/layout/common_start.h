#ifndef PMUKIT_IBS_LAYOUT_COMMON_START_H_
#define PMUKIT_IBS_LAYOUT_COMMON_START_H_

#include <cstddef>
#include <span>

#include "absl/functional/function_ref.h"
#include "pmukit/ibs/profile/data_site.h"

namespace pmukit::ibs::internal {

// The first members of a struct, through which code may use it as another type. That is how C
// programs subclass: `struct Body { struct Node node; ... }`, or by repeating Node's members.
struct CommonStart {
  size_t members = 0;
  const DataType* twin = nullptr;  // It starts with them too. Null if the one member is a struct.
};

// `shares_objects` says whether some object of `type` was also accessed as another type.
CommonStart FindCommonStart(const DataType& type, std::span<const DataType* const> sampled,
                            absl::FunctionRef<bool(const DataType*)> shares_objects);

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_LAYOUT_COMMON_START_H_
