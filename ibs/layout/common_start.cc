#include "pmukit/ibs/layout/common_start.h"

#include <algorithm>
#include <string_view>
#include <tuple>

#include "pmukit/ibs/layout/type_lookup.h"

namespace pmukit::ibs::internal {
namespace {

using Member = DataType::Member;

bool LieAlike(const Member& a, const Member& b) {
  const auto place = [](const Member& one) {
    return std::tie(one.offset, one.size, one.bit_offset, one.bit_size);
  };
  return a.role == Member::Role::kField && b.role == Member::Role::kField && place(a) == place(b);
}

// As `sa_family` and `sin_family` are.
bool AreNamedAlike(const Member& a, const Member& b) {
  const auto stem = [](std::string_view name) {
    const size_t end = name.find('_');
    return end != std::string_view::npos && end + 1 < name.size() ? name.substr(end + 1) : name;
  };
  return stem(a.name) == stem(b.name);
}

// Many structs start with a pointer or a long by chance, so names or addresses must agree too.
size_t SharedMembers(const DataType& type, const DataType& other, bool shares_objects) {
  const auto is_shared = [&](const Member& a, const Member& b) {
    return LieAlike(a, b) && (shares_objects || AreNamedAlike(a, b));
  };
  return std::ranges::mismatch(type.members, other.members, is_shared).in1 - type.members.begin();
}

}  // namespace

CommonStart FindCommonStart(const DataType& type, std::span<const DataType* const> sampled,
                            absl::FunctionRef<bool(const DataType*)> shares_objects) {
  CommonStart start;
  if (type.members.empty()) return start;
  if (type.origin.may_be_c && type.members.front().type->has_members()) start.members = 1;
  for (const DataType* const other : sampled) {
    if (other->members.empty() || !LieAlike(type.members.front(), other->members.front())) continue;
    const size_t members = SharedMembers(type, *other, shares_objects(other));
    // Two builds of a type, or two instances of a template, have one declaration.
    if (members > start.members && WithoutArguments(other->name) != WithoutArguments(type.name)) {
      start = {members, other};
    }
  }
  return start;
}

}  // namespace pmukit::ibs::internal
