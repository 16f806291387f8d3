#include "pmukit/ibs/layout/flat_struct.h"

#include <algorithm>
#include <span>
#include <string>
#include <string_view>
#include <tuple>

#include "absl/strings/str_cat.h"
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

using Kind = DataType::Kind;
using Member = DataType::Member;
using Role = Member::Role;

// Past these, a base class is one member. Bases of bases could otherwise double at each level.
constexpr size_t kMostBases = 1024;
constexpr size_t kMostEntries = 1 << 16;
constexpr size_t kMostOverlapping = 128;

// An anonymous struct or union goes by its first members.
std::string NameOf(const Member& member) {
  if (!member.name.empty()) return member.name;
  if (member.role == Role::kBase) return "(base class)";
  const std::vector<Member>& inner = member.type->members;
  if (inner.empty()) return "(unnamed)";
  return absl::StrCat("{", NameOf(inner.front()), inner.size() > 1 ? ", ...}" : "}");
}

uint64_t EndBitOf(std::span<const Field> fields) {
  uint64_t end = 0;
  for (const Field& field : fields) end = std::max(end, field.bit_offset + field.bits);
  return end;
}

const Member* LastBaseOf(const DataType& type) {
  const Member* last = nullptr;
  for (const Member& one : type.members) {
    if (one.role == Role::kBase && one.size != 0) last = &one;
  }
  return last;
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

FlatStruct::FlatStruct(const DataType& type, const CommonStart& start) {
  shape_.size = type.size;
  shape_.alignment = type.alignment;
  shape_.is_union = type.kind == Kind::kUnion;
  shape_.is_foreign = IsForeign(type);
  shape_.may_be_c = type.origin.may_be_c;
  shape_.is_rust = type.origin.is_rust;
  shape_.is_go = type.origin.is_go;
  Collect(type, 0, nullptr);
  std::ranges::stable_sort(entries_, {}, &Entry::offset);
  for (const Entry& entry : entries_) Add(entry, &entry == &entries_.back());
  if (virtual_base_alignment_ != 0) AddVirtualBases();
  Keep(start);
  FindHoles();
  FindFreeRoom(type);
}

void FlatStruct::Collect(const DataType& type, uint64_t offset, const DataType* base) {
  for (const Member& member : type.members) {
    if (member.role == Role::kVirtualBase && virtual_base_alignment_ == 0) {
      virtual_base_alignment_ = member.type->alignment;
    }
    const bool is_base = member.role == Role::kBase || member.role == Role::kVirtualBase;
    if (is_base && member.size == 0) continue;
    if (is_base && member.type->has_members() && ++bases_ <= kMostBases &&
        entries_.size() < kMostEntries) {
      Collect(*member.type, offset + member.offset, member.type);
    } else {
      entries_.push_back({&member, offset + member.offset, base});
    }
  }
}

void FlatStruct::Add(const Entry& entry, bool is_last) {
  const Member& member = *entry.member;
  const bool is_fixed = entry.base != nullptr || member.role != Role::kField ||
                        (member.size == 0 && member.type->size != 0);  // It lies within another.
  const bool is_flexible = is_last && IsFlexible(*member.type);
  numbers_[{&member, entry.offset}] = members_.size();
  members_.push_back({.name = NameOf(member),
                      .type = member.type_name,
                      .base = entry.base != nullptr ? entry.base->name : "",
                      .offset = entry.offset,
                      .size = member.size,
                      .bit_offset = member.bit_offset,
                      .bit_size = member.bit_size});
  shape_.fields.push_back({.name = members_.back().name,
                           .bit_offset = (8 * entry.offset) + member.bit_offset,
                           .bits = member.bit_size != 0 ? member.bit_size : 8 * member.size,
                           .alignment = member.alignment,
                           .unit_bytes = member.bit_size != 0 ? member.type->size : 0,
                           .anchor = is_fixed      ? Field::Anchor::kFixed
                                     : is_flexible ? Field::Anchor::kLast
                                                   : Field::Anchor::kNone});
}

// Only the running program knows where each lies, but they follow all else.
void FlatStruct::AddVirtualBases() {
  const uint64_t start = RoundUp(RoundUp(EndBitOf(shape_.fields), 8) / 8, virtual_base_alignment_);
  if (start >= shape_.size) return;
  virtual_bases_ = members_.size();
  members_.push_back(
      {.name = "(virtual bases)", .type = "", .offset = start, .size = shape_.size - start});
  shape_.fields.push_back({.name = members_.back().name,
                           .bit_offset = 8 * start,
                           .bits = 8 * members_.back().size,
                           .alignment = virtual_base_alignment_,
                           .anchor = Field::Anchor::kLast});
}

void FlatStruct::Keep(const CommonStart& start) {
  for (Field& field :
       std::span(shape_.fields).first(std::min(start.members, shape_.fields.size()))) {
    if (field.anchor == Field::Anchor::kNone) field.anchor = Field::Anchor::kFirst;
  }
  if (start.twin != nullptr) shape_.twin = start.twin->name;
}

void FlatStruct::FindHoles() {
  uint64_t end = 0;
  for (size_t i = 0; i < members_.size(); ++i) {
    end = std::max(end, shape_.fields[i].bit_offset + shape_.fields[i].bits);
    const uint64_t next =
        i + 1 < members_.size() ? shape_.fields[i + 1].bit_offset : 8 * shape_.size;
    members_[i].hole_bits = next - std::min(next, end);
  }
}

// Members may lie in the padding of a base class that is not plain old data. DWARF shows that a
// class is not if it has bases or a vtable, and otherwise only where its padding was taken.
void FlatStruct::FindFreeRoom(const DataType& type) {
  const auto own = std::ranges::find_if(
      shape_.fields, [](const Field& one) { return one.anchor != Field::Anchor::kFixed; });
  shape_.first_free_byte = RoundUp(EndBitOf({shape_.fields.begin(), own}), 8) / 8;
  const uint64_t own_start = own != shape_.fields.end() ? own->bit_offset / 8 : shape_.size;
  uint64_t offset = 0;
  for (const Member* base = LastBaseOf(type); base != nullptr; base = LastBaseOf(*base->type)) {
    offset += base->offset;
    const bool may_be_plain = std::ranges::all_of(
        base->type->members, [](const Member& one) { return one.role == Role::kField; });
    if (may_be_plain && offset + base->size <= own_start) {
      shape_.first_free_byte = std::max(shape_.first_free_byte, offset + base->size);
    }
  }
}

std::optional<size_t> FlatStruct::MemberOf(const Enclosure& access) const {
  if (virtual_bases_ && access.offset >= members_[*virtual_bases_].offset) return virtual_bases_;
  const auto found = numbers_.find(std::pair(access.member, access.member_offset));
  return found != numbers_.end() ? std::optional(found->second) : std::nullopt;
}

std::vector<size_t> FlatStruct::MembersIn(uint64_t first, uint64_t end) const {
  const size_t after =
      std::ranges::lower_bound(members_, end, {}, &MemberLayout::offset) - members_.begin();
  std::vector<size_t> found;
  for (size_t i = after - std::min(after, kMostOverlapping); i < after; ++i) {
    if (members_[i].size != 0 && members_[i].offset + members_[i].size > first) found.push_back(i);
  }
  return found;
}

}  // namespace pmukit::ibs::internal
