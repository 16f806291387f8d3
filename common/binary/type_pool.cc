#include "pmukit/common/binary/type_pool.h"

#include <utility>

#include "absl/hash/hash.h"

namespace pmukit::internal {

uint64_t FingerprintOf(const DataType& type) {
  uint64_t hash =
      absl::HashOf(type.kind, type.name, type.size, type.alignment, type.count, type.is_tagged,
                   type.element != nullptr ? type.element->fingerprint : 0,
                   type.contents != nullptr ? type.contents->fingerprint : 0);
  for (const DataType::Member& one : type.members) {
    hash = absl::HashOf(hash, one.name, one.type_name, one.type->fingerprint, one.offset, one.size,
                        one.bit_offset, one.bit_size, one.alignment, one.role);
  }
  for (const DataType::VirtualBase& one : type.virtual_bases) {
    hash = absl::HashOf(hash, one.type->fingerprint, one.offset, one.slot);
  }
  return hash;
}

const DataType* TypePool::Intern(const DataType& type) {
  const std::lock_guard lock(mutex_);
  return Copy(type);
}

const DataType* TypePool::Copy(const DataType& type) {
  if (const auto found = types_.find(type.fingerprint); found != types_.end()) {
    DataType::Origin& origin = found->second.origin;
    const DataType::Origin both = {.may_be_c = origin.may_be_c || type.origin.may_be_c,
                                   .is_rust = origin.is_rust || type.origin.is_rust,
                                   .is_system = origin.is_system || type.origin.is_system,
                                   .is_go = origin.is_go || type.origin.is_go};
    if (std::exchange(origin, both) != both) {
      for (const DataType::Member& member : type.members) Copy(*member.type);
    }
    if (type.element != nullptr) Copy(*type.element);
    return &found->second;
  }
  DataType copy = type;
  if (copy.element != nullptr) copy.element = Copy(*copy.element);
  if (copy.contents != nullptr) copy.contents = Copy(*copy.contents);
  for (DataType::Member& member : copy.members) member.type = Copy(*member.type);
  for (DataType::VirtualBase& base : copy.virtual_bases) base.type = Copy(*base.type);
  return &types_.emplace(type.fingerprint, std::move(copy)).first->second;
}

}  // namespace pmukit::internal
