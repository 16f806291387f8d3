#ifndef PMUKIT_COMMON_ACCESS_POINTER_PATH_H_
#define PMUKIT_COMMON_ACCESS_POINTER_PATH_H_

#include <cstdint>
#include <string>
#include <string_view>

#include "pmukit/common/binary/data_type.h"

// The standard library's wrappers of pointers, and what a program's own source calls a pointer.
namespace pmukit::internal {

enum class Wrapper : uint8_t {
  kNone,
  kPointer,  // It may lead to one object or to many, as std::unique_ptr does.
  kOwner,    // Of an array, as std::vector is.
  kView,     // Of another's array, as std::span and an iterator are.
};

Wrapper WrapperOf(const DataType& type);

// Whether a wrapper's method of this name returns a place in what the wrapper leads to.
bool IsAccessor(std::string_view method);

// The way from an object to a pointer in it, which stops at the pointer's wrapper.
struct PointerPath {
  // Such as "Model.weights". Unless `is_whole`, it only continues the object's own name, as "[]"
  // does for an array of pointers, and "" for a pointer or a wrapper.
  std::string text = {};
  bool is_whole = false;
  Wrapper wrapper = Wrapper::kNone;
};

PointerPath PathToPointer(const DataType& type, uint64_t offset);

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_ACCESS_POINTER_PATH_H_
