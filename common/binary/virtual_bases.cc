#include "pmukit/common/binary/virtual_bases.h"

#include <algorithm>
#include <utility>

namespace pmukit::internal {
namespace {

using Member = DataType::Member;
using Role = Member::Role;
using VirtualBase = DataType::VirtualBase;

constexpr size_t kMostVirtualBases = 64;
constexpr int64_t kFirstSlot = -24;  // Before the offset to the top, and the type's information.

// What follows a class may take its padding, unless it is plain old data, which DWARF does not say.
struct End {
  uint64_t least = 0;
  uint64_t most = 0;
};

End EndWithoutVirtualBases(const DataType& type) {
  const auto last = std::ranges::find_if(type.members.rbegin(), type.members.rend(),
                                         [](const Member& one) { return one.size != 0; });
  if (last == type.members.rend()) return {};
  End end = last->role == Role::kBase && last->type->has_members()
                ? EndWithoutVirtualBases(*last->type)
                : End{last->size, last->size};
  end = {last->offset + end.least, last->offset + end.most};
  const auto is_field = [](const Member& one) { return one.role == Role::kField; };
  if (std::ranges::all_of(type.members, is_field)) end.most = type.size;
  return end;
}

uint64_t RoundUp(uint64_t value, uint64_t unit) { return (value + unit - 1) / unit * unit; }

// They follow all else, in their order.
void Place(const DataType& type, std::vector<VirtualBase>& bases) {
  End end = EndWithoutVirtualBases(type);
  for (VirtualBase& base : bases) {
    if (!base.type->has_members()) return;
    const End own = EndWithoutVirtualBases(*base.type);
    if (own.least == 0) continue;
    const End start = {RoundUp(end.least, base.type->alignment),
                       RoundUp(end.most, base.type->alignment)};
    // One that is only a pointer to its vtable may share that of another class.
    const bool may_share = own.most == 8 && base.type->members.back().role != Role::kField;
    // A later start would not leave it room.
    const bool is_sure =
        start.least == start.most || start.least + base.type->alignment + own.least > type.size;
    if (!may_share && is_sure && start.least + own.least <= type.size) base.offset = start.least;
    end = {may_share ? end.least : start.least + own.least,
           (is_sure ? start.least : start.most) + own.most};
  }
}

// A class keeps the slots of the base whose vtable it extends, and adds the others in their order.
void GiveSlots(const DataType& type, std::vector<VirtualBase>& bases) {
  std::vector<int64_t> slots(bases.size());
  int64_t next = kFirstSlot;
  for (const Member& primary : type.members) {
    if (primary.role != Role::kBase || primary.offset != 0) continue;
    for (const VirtualBase& inherited : primary.type->virtual_bases) {
      const auto same =
          std::ranges::find(bases, inherited.type->fingerprint,
                            [](const VirtualBase& one) { return one.type->fingerprint; });
      if (same == bases.end() || inherited.slot == 0) return;
      slots[same - bases.begin()] = inherited.slot;
      next = std::min(next, inherited.slot - 8);
    }
  }
  for (size_t i = 0; i < bases.size(); ++i) {
    if (slots[i] == 0) slots[i] = std::exchange(next, next - 8);
    if (bases[i].slot != 0 && bases[i].slot != slots[i]) return;
  }
  for (size_t i = 0; i < bases.size(); ++i) bases[i].slot = slots[i];
}

}  // namespace

std::vector<VirtualBase> VirtualBasesOf(const DataType& type, std::span<const DeclaredBase> bases) {
  std::vector<VirtualBase> all;
  const auto add = [&](const DataType* base, int64_t slot) {
    const auto same = std::ranges::find(
        all, base->fingerprint, [](const VirtualBase& one) { return one.type->fingerprint; });
    if (same != all.end() && slot != 0) same->slot = slot;
    if (same == all.end() && all.size() < kMostVirtualBases) all.push_back({base, 0, slot});
  };
  bool are_all_known = true;
  for (const DeclaredBase& base : bases) {
    are_all_known &= base.type->has_members();
    if (base.is_virtual) add(base.type, base.slot);
    for (const VirtualBase& inherited : base.type->virtual_bases) add(inherited.type, 0);
  }
  if (are_all_known && !all.empty()) {
    Place(type, all);
    GiveSlots(type, all);
  }
  return all;
}

}  // namespace pmukit::internal
