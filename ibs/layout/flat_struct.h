#ifndef PMUKIT_IBS_LAYOUT_FLAT_STRUCT_H_
#define PMUKIT_IBS_LAYOUT_FLAT_STRUCT_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/functional/function_ref.h"
#include "pmukit/ibs/layout/enclosures.h"
#include "pmukit/ibs/layout/struct_model.h"
#include "pmukit/ibs/layout/type_layout.h"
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

// A struct, class or union, with the members of its base classes in their places.
class FlatStruct {
 public:
  FlatStruct(const DataType& type, const CommonStart& start);

  // The two have the same members, in the same order. Those here have no samples yet.
  const StructShape& shape() const { return shape_; }
  const std::vector<MemberLayout>& members() const { return members_; }

  // The one that was accessed, if that is known.
  std::optional<size_t> MemberOf(const Enclosure& access) const;
  // The one that stands for all its virtual bases, if it has any.
  std::optional<size_t> virtual_bases() const { return virtual_bases_; }
  // Those that have any of these bytes.
  std::vector<size_t> MembersIn(uint64_t first, uint64_t end) const;

 private:
  struct Entry {
    const DataType::Member* member;
    uint64_t offset;
    const DataType* base;
  };

  void Collect(const DataType& type, uint64_t offset, const DataType* base);
  void Add(const Entry& entry, bool is_last);
  void AddVirtualBases();
  void Keep(const CommonStart& start);
  void FindHoles();
  void FindFreeRoom(const DataType& type);

  std::vector<Entry> entries_;
  size_t bases_ = 0;
  uint64_t virtual_base_alignment_ = 0;  // Of the first. It is 0 if there is none.
  std::optional<size_t> virtual_bases_;
  StructShape shape_;
  std::vector<MemberLayout> members_;
  absl::flat_hash_map<std::pair<const DataType::Member*, uint64_t>, size_t> numbers_;
};

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_LAYOUT_FLAT_STRUCT_H_
