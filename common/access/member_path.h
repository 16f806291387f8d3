#ifndef PMUKIT_COMMON_ACCESS_MEMBER_PATH_H_
#define PMUKIT_COMMON_ACCESS_MEMBER_PATH_H_

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "pmukit/common/access/attribution.h"
#include "pmukit/common/binary/data_type.h"

namespace pmukit::internal {

// How an instruction treats the bytes that it touches. It tells a union's members apart, and bit
// fields.
struct Use {
  enum class As : uint8_t { kUnknown, kInteger, kFloat, kPointer, kCode };

  uint16_t bytes = 0;  // 0 for a prefetch, or if it is not known.
  As as = As::kUnknown;
  uint64_t bits = 0;  // Those that matter, or 0 if that is not known.
};

// An object that is known to lie at an offset in another.
struct Subobject {
  const DataType* type;
  int64_t offset;
};

// A question about the bytes at `offset` in a type, plus some multiple of `stride`.
struct MemberQuery {
  int64_t offset = 0;
  uint64_t stride = 0;
  Use use = {};
  std::span<const Subobject> known = {};
  bool wants_text = true;
};

struct MemberPath {
  enum class Fit : uint8_t {
    kNone,   // The type has no such bytes, or they make no sense as one access.
    kLoose,  // They are a part of a member, or several members.
    kExact,
  };

  Fit fit = Fit::kNone;
  std::string text = {};  // These four are as in DataSite.
  uint64_t offset = 0;
  bool is_indexed = false;
  uint16_t spread = 0;
  uint64_t first_offset = 0;  // What `offset` would be if every index were 0.
  // The pointer that the bytes are. If `is_in_union`, they may also be something else.
  const DataType* pointer = nullptr;
  bool is_in_union = false;
  bool is_vtable_pointer = false;
  const DataType* holder = nullptr;  // The innermost struct around them.
};

// An array that ends a struct and has at most one element may reach past the struct's end.
MemberPath FindMember(const DataType& type, const MemberQuery& query);

// Whether `outer` is, or has at any depth, that object.
bool Holds(const DataType& outer, const Subobject& inner);

// The first few of the objects in `type` that have the byte at `offset`, outer ones first.
std::vector<Subobject> SubobjectsAt(const DataType& type, int64_t offset);

// The virtual base whose offset is at `slot` in the vtable that the pointer at `offset` in `type`
// leads to, or null.
const DataType* VirtualBaseOf(const DataType& type, int64_t offset, int64_t slot);

// Whether it is an array of the language, or a std::array.
bool IsArray(const DataType& type);

// What an array, of any number of dimensions, is made of. Any other type is its own.
const DataType& ElementOf(const DataType& type);

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_ACCESS_MEMBER_PATH_H_
