#ifndef PMUKIT_COMMON_ACCESS_GO_RUNTIME_H_
#define PMUKIT_COMMON_ACCESS_GO_RUNTIME_H_

#include <cstdint>
#include <string_view>
#include <vector>

#include "pmukit/common/access/binary_data.h"
#include "pmukit/common/access/value_flow.h"
#include "pmukit/common/binary/data_info.h"
#include "pmukit/common/binary/loaded_image.h"

// Go's runtime handles a program's data through pointers that have no type.
namespace pmukit::internal {

// What a function's calls of the runtime tell, whose first argument describes a type. They give
// null if they tell nothing.
class GoRuntimeCalls {
 public:
  // All must outlive it.
  GoRuntimeCalls(const FlowGraph& graph, const ValueFlow& flow, const LoadedImage& image,
                 DataInfo& info);

  // What a call's result points to, as a new object or a map's value.
  const DataType* PointeeOfResult(uint32_t call) const;
  // What a pointer leads to that an instruction loads from the iterator of a map.
  const DataType* PointeeOfLoad(uint32_t load) const;

 private:
  std::string_view CalleeOf(uint32_t call) const;
  const DataType* TypePassedTo(uint32_t call, DataInfo::GoPart part) const;

  const FlowGraph& graph_;
  const ValueFlow& flow_;
  const LoadedImage& image_;
  DataInfo& info_;
  std::vector<uint32_t> iterations_;  // The calls that start one.
};

// For an access at `address` through such a pointer: gives it a type if it is the collector's, or
// one of a map's code.
void TypeRawAccess(const LoadedImage& image, uint64_t address, Access& access);

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_ACCESS_GO_RUNTIME_H_
