#include "pmukit/common/binary/type_reader.h"

#include <algorithm>
#include <bit>
#include <span>
#include <utility>

#include "absl/strings/str_cat.h"
#include "pmukit/common/binary/dwarf_entry.h"
#include "pmukit/common/binary/type_names.h"
#include "pmukit/common/binary/type_pool.h"
#include "pmukit/common/binary/virtual_bases.h"

namespace pmukit::internal {
namespace {

using Kind = DataType::Kind;
using Member = DataType::Member;
using Role = Member::Role;

constexpr size_t kMostMembers = 1 << 16;
constexpr uint64_t kMostBytes = uint64_t{1} << 47;
constexpr uint64_t kMostAlignment = 1 << 30;
constexpr std::string_view kTagOfEnum = "(tag)";
constexpr std::string_view kOption = "core::option::Option<";

bool IsAlias(int tag) {
  return tag == DW_TAG_typedef || tag == DW_TAG_const_type || tag == DW_TAG_volatile_type ||
         tag == DW_TAG_restrict_type || tag == DW_TAG_atomic_type;
}

uint32_t AlignmentOf(Dwarf_Die entry, uint32_t otherwise) {
  const uint64_t declared = NumberOf(entry, DW_AT_alignment).value_or(0);
  return std::has_single_bit(declared) && declared <= kMostAlignment ? declared : otherwise;
}

// The largest power of two, up to `most`, that divides `number`.
uint32_t PowerOfTwoIn(uint64_t number, uint32_t most) {
  return uint32_t{1} << std::countr_zero(number | most);
}

// DWARF 2 writes an expression.
std::optional<uint64_t> ConstantOf(Dwarf_Die& entry, int name) {
  if (const std::optional<uint64_t> number = NumberOf(entry, name)) return number;
  Dwarf_Attribute attribute;
  Dwarf_Op* steps = nullptr;
  size_t count = 0;
  if (dwarf_getlocation(dwarf_attr(&entry, name, &attribute), &steps, &count) != 0 || count != 1) {
    return std::nullopt;
  }
  return steps->number;
}

// Gives it all but its type's name. It returns false if the member is damaged.
bool Place(Dwarf_Die& entry, Member& member) {
  member.offset = ConstantOf(entry, DW_AT_data_member_location).value_or(0);
  member.size = member.type->size;
  member.alignment = AlignmentOf(entry, member.type->alignment);
  const uint64_t bits = NumberOf(entry, DW_AT_bit_size).value_or(0);
  if (bits == 0) return member.offset < kMostBytes;
  uint64_t first = (8 * member.offset) + NumberOf(entry, DW_AT_data_bit_offset).value_or(0);
  // Before version 5, bits count from the top of a word.
  if (const std::optional<uint64_t> from_top = NumberOf(entry, DW_AT_bit_offset)) {
    first += (8 * NumberOf(entry, DW_AT_byte_size).value_or(member.size)) - *from_top - bits;
  }
  member.offset = first / 8;
  member.bit_offset = first % 8;
  member.bit_size = static_cast<uint32_t>(bits);
  member.size = (member.bit_offset + bits + 7) / 8;
  return member.offset < kMostBytes && bits <= 128;
}

bool IsEmpty(const DataType& type) {
  return type.has_members() && std::ranges::all_of(type.members, [](const Member& one) {
           return one.size == 0 && one.role == Role::kBase;
         });
}

bool HoldsNoData(const DataType& type) {
  return !static_cast<const TypeReader::Type&>(type).has_data;
}
bool HasPointer(const DataType& type) {
  return static_cast<const TypeReader::Type&>(type).has_pointer;
}

// A virtual base lies at `this + this->vtable[-number]`, which DWARF gives as an expression.
int64_t SlotOf(Dwarf_Die& base) {
  Dwarf_Attribute attribute;
  Dwarf_Op* steps = nullptr;
  size_t count = 0;
  if (!Has(base, DW_AT_virtuality) ||
      dwarf_getlocation(dwarf_attr(&base, DW_AT_data_member_location, &attribute), &steps,
                        &count) != 0 ||
      count != 6 || steps[3].atom != DW_OP_minus) {
    return 0;
  }
  const bool is_literal = steps[2].atom >= DW_OP_lit0 && steps[2].atom <= DW_OP_lit31;
  return -int64_t{static_cast<uint32_t>(is_literal ? steps[2].atom - DW_OP_lit0 : steps[2].number)};
}

// It takes the members of a variant part: the tag, which has no name, and a struct for each
// variant.
void MakeTaggedUnion(DataType& type) {
  type.kind = Kind::kUnion;
  type.is_tagged = true;
  std::erase_if(type.members, [](const Member& one) {
    return one.type->has_members() && one.type->members.empty();
  });
  const auto tag = std::ranges::find(type.members, "", &Member::name);
  if (tag == type.members.end()) return;
  const auto overlaps_tag = [&](const Member& one) {
    return one.offset < tag->offset + tag->size && tag->offset < one.offset + one.size;
  };
  // The tag may be only some values that the one variant with data cannot have, as null is for
  // Option<Box<T>>.
  const bool is_in_field =
      type.members.size() == 2 && std::ranges::any_of(type.members, [&](const Member& variant) {
        return std::ranges::any_of(variant.type->members, overlaps_tag);
      });
  tag->name = kTagOfEnum;
  if (is_in_field) type.members.erase(tag);
}

// It also sorts them.
void SizeMembers(DataType& type) {
  std::ranges::stable_sort(type.members, {}, &Member::offset);
  uint64_t next = type.size;
  for (size_t i = type.members.size(); i-- > 0;) {
    Member& member = type.members[i];
    if (i + 1 < type.members.size() && type.members[i + 1].offset > member.offset) {
      next = type.members[i + 1].offset;
    }
    if (member.type->kind == Kind::kUnknown && member.role != Role::kVirtualBase) {
      member.size = next - member.offset;
    }
    // A base's own virtual bases lie elsewhere.
    member.size = std::min(member.size, type.size - member.offset);
  }
  if (type.kind == Kind::kUnion) return;
  // DWARF does not mark [[no_unique_address]], but such a member lies within another.
  uint64_t end_of_data = 0;
  for (auto first = type.members.begin(); first != type.members.end();) {
    const auto end =
        std::ranges::upper_bound(first, type.members.end(), first->offset, {}, &Member::offset);
    for (const Member& one : std::span(first, end)) {
      if (!HoldsNoData(*one.type)) end_of_data = std::max(end_of_data, one.offset + one.size);
    }
    for (; first != end; ++first) {
      if (first->offset < end_of_data && HoldsNoData(*first->type)) first->size = 0;
    }
  }
}

// DWARF does not say that a struct is packed, but its members then break their alignment.
void Align(DataType& type) {
  uint32_t most = kMostAlignment;
  for (const Member& member : type.members) {
    if (member.bit_size == 0 && member.offset % member.alignment != 0) {
      most = PowerOfTwoIn(member.offset, most);
    }
  }
  most = PowerOfTwoIn(type.size, most);
  for (Member& member : type.members) {
    member.alignment = std::min(member.alignment, most);
    type.alignment = std::max(type.alignment, member.alignment);
  }
}

// Whether it is only room for another type, as the nodes of the standard containers have.
bool IsBuffer(const DataType& type) {
  if (type.kind == Kind::kArray) return type.element->size == 1 && !type.element->has_members();
  const auto is_room = [&](const Member& one) { return one.size == type.size; };
  return std::ranges::count_if(type.members, is_room) == 1 &&
         IsBuffer(*std::ranges::find_if(type.members, is_room)->type);
}

}  // namespace

const TypeReader::Type* TypeReader::Keep(Type type) {
  type.fingerprint = FingerprintOf(type);
  type.has_data = !type.has_members() || std::ranges::any_of(type.members, [](const Member& one) {
    return one.role == Role::kVirtualBase || !HoldsNoData(*one.type);
  });
  type.has_pointer =
      type.kind == Kind::kPointer ||
      std::ranges::any_of(type.members, [](const Member& one) { return HasPointer(*one.type); });
  return &types_.emplace_back(std::move(type));
}

const TypeReader::Type* TypeReader::Damaged(Type type) {
  met_damage_ = true;
  return Keep({{.name = std::move(type.name)}});
}

const DataType* TypeReader::Read(std::optional<Dwarf_Die> entry) {
  if (const Type* const type = Read(entry, 0)) return type;
  // What holds it is too deep as well, so no answer depends on which type was read first.
  Type unknown = {{.name = names_.Of(entry)}};
  unknown.height = kDeepestType + 1;
  met_damage_ = true;
  return by_entry_[entry->addr] = Keep(std::move(unknown));
}

const TypeReader::Type* TypeReader::Read(std::optional<Dwarf_Die> entry, int depth) {
  if (!entry) return void_;
  const auto fitting = [&](const Type* type) {
    return type != nullptr && (depth == 0 || depth + type->height <= kDeepestType) ? type : nullptr;
  };
  const void* const key = entry->addr;
  if (const auto found = by_entry_.find(key); found != by_entry_.end()) {
    return fitting(found->second);
  }
  if (depth >= kDeepestType) return nullptr;
  std::optional<Dwarf_Die> last_typedef;
  for (int steps = 0; IsAlias(dwarf_tag(&*entry)); ++steps) {
    if (steps == kDeepestType) return by_entry_[key] = Damaged({{.name = names_.Of(entry)}});
    if (dwarf_tag(&*entry) == DW_TAG_typedef) last_typedef = entry;
    entry = TypeEntryOf(*entry);
    if (!entry) return by_entry_[key] = void_;
  }
  Dwarf_Die plain = ReferenceOf(*entry, DW_AT_signature).value_or(*entry);
  const int tag = dwarf_tag(&plain);
  if (IsRecord(tag) && Has(plain, DW_AT_declaration)) plain = DefinitionOf(plain).value_or(plain);
  const bool is_unnamed =
      (IsRecord(tag) || tag == DW_TAG_enumeration_type) && NameOf(plain).empty();
  const Dwarf_Die named = is_unnamed ? last_typedef.value_or(plain) : plain;
  const auto found = by_entry_.find(named.addr);
  const Type* const type =
      found != by_entry_.end() ? found->second : ReadPlain(plain, named, depth);
  if (type == nullptr) return nullptr;
  by_entry_[named.addr] = type;
  return fitting(by_entry_[key] = type);
}

const TypeReader::Type* TypeReader::ReadPlain(Dwarf_Die entry, Dwarf_Die named, int depth) {
  Type type = {{.name = names_.Of(named), .size = NumberOf(entry, DW_AT_byte_size).value_or(0)},
               entry};
  if (type.size > kMostBytes) return Damaged(std::move(type));
  uint64_t natural_alignment = type.size;
  switch (const int tag = dwarf_tag(&entry)) {
    case DW_TAG_base_type: {
      const uint64_t encoding = NumberOf(entry, DW_AT_encoding).value_or(0);
      const bool is_complex = encoding == DW_ATE_complex_float;
      type.kind = is_complex || encoding == DW_ATE_float ? Kind::kFloat : Kind::kInteger;
      if (is_complex) natural_alignment /= 2;
      break;
    }
    case DW_TAG_enumeration_type:
      type.kind = type.size != 0 ? Kind::kEnum : Kind::kUnknown;
      break;
    case DW_TAG_ptr_to_member_type: {
      std::optional<Dwarf_Die> member = TypeEntryOf(entry);
      type.kind = Kind::kInteger;
      type.size = member && dwarf_tag(&*member) == DW_TAG_subroutine_type ? 16 : 8;
      natural_alignment = 8;
      break;
    }
    case DW_TAG_pointer_type:
    case DW_TAG_reference_type:
    case DW_TAG_rvalue_reference_type:
    case DW_TAG_unspecified_type:  // That of nullptr.
      type.kind = Kind::kPointer;
      type.target = TypeEntryOf(entry);
      if (type.size == 0) natural_alignment = type.size = 8;
      break;
    case DW_TAG_subroutine_type:  // Only in Go is it a value, which points to its closure.
      if (type.size == 0) return Keep({{.name = type.name}, entry});
      type.kind = Kind::kPointer;
      break;
    case DW_TAG_array_type:
      return ReadArray(std::move(type), depth);
    default:
      if (!IsRecord(tag) || Has(entry, DW_AT_declaration))
        return Keep({{.name = type.name}, entry});
      type.kind = tag == DW_TAG_union_type   ? Kind::kUnion
                  : tag == DW_TAG_class_type ? Kind::kClass
                                             : Kind::kStruct;
      return ReadRecord(std::move(type), depth);
  }
  type.alignment = AlignmentOf(entry, PowerOfTwoIn(natural_alignment, 16));
  return Keep(std::move(type));
}

const TypeReader::Type* TypeReader::ReadArray(Type type, int depth) {
  std::vector<uint64_t> counts;
  ForEachChild(type.entry, [&](Dwarf_Die& range, int) { counts.push_back(CountOf(range)); });
  if (counts.empty()) counts.push_back(0);
  if (depth + counts.size() >= kDeepestType) return nullptr;
  const Type* inner = Read(TypeEntryOf(type.entry), depth + static_cast<int>(counts.size()));
  if (inner == nullptr) return nullptr;
  if (inner->kind == Kind::kUnknown) return Keep({{.name = type.name}, {}, inner->height + 1});
  const std::string element_name = inner->name;
  std::string bounds;
  for (size_t i = counts.size(); i-- > 0;) {
    if (inner->size != 0 && counts[i] > kMostBytes / inner->size) return Damaged(std::move(type));
    bounds = absl::StrCat("[", counts[i], "]", bounds);
    Type array = {{.kind = Kind::kArray,
                   .name = i == 0 ? type.name : element_name + bounds,
                   .size = counts[i] * inner->size,
                   .alignment = inner->alignment,
                   .element = inner,
                   .count = counts[i]},
                  type.entry,
                  inner->height + 1};
    if (Has(type.entry, DW_AT_GNU_vector)) array.alignment = PowerOfTwoIn(array.size, 64);
    inner = Keep(std::move(array));
  }
  return inner;
}

const TypeReader::Type* TypeReader::ReadRecord(Type type, int depth) {
  bool is_too_deep = false;
  bool is_damaged = false;
  std::optional<Dwarf_Die> first_parameter;
  std::optional<Dwarf_Die> variants;
  std::vector<DeclaredBase> bases;
  const auto add = [&](Dwarf_Die& entry, int tag) {
    if ((tag != DW_TAG_member && tag != DW_TAG_inheritance) || is_too_deep || is_damaged ||
        Has(entry, DW_AT_declaration) || Has(entry, DW_AT_external)) {
      return;
    }
    const std::optional<Dwarf_Die> declared = TypeEntryOf(entry);
    const Type* const inner = Read(declared, depth + 1);
    is_too_deep = inner == nullptr;
    if (is_too_deep) return;
    type.height = std::max(type.height, inner->height + 1);
    Member member = {ShownName(NameOf(entry)), names_.Of(declared), inner};
    is_damaged = !Place(entry, member) || type.members.size() == kMostMembers;
    if (tag == DW_TAG_inheritance) {
      member.role = Has(entry, DW_AT_virtuality) ? Role::kVirtualBase : Role::kBase;
      bases.push_back({inner, member.role == Role::kVirtualBase, SlotOf(entry)});
      if (member.role == Role::kVirtualBase) member.offset = 0;
      if (member.role == Role::kVirtualBase || IsEmpty(*inner)) member.size = 0;
    } else if (member.name.starts_with("_vptr") && Has(entry, DW_AT_artificial)) {
      member.role = Role::kVtablePointer;
    }
    is_damaged |= member.offset > type.size;
    type.members.push_back(std::move(member));
  };
  ForEachChild(type.entry, [&](Dwarf_Die& entry, int tag) {
    if (tag == DW_TAG_template_type_parameter && !first_parameter) {
      first_parameter = TypeEntryOf(entry);
    }
    if (tag == DW_TAG_variant_part) variants = entry;
    add(entry, tag);
  });
  if (variants && type.members.empty()) {
    ForEachChild(*variants, [&](Dwarf_Die& entry, int tag) {
      tag == DW_TAG_variant ? ForEachChild(entry, add) : add(entry, tag);
    });
    MakeTaggedUnion(type);
  }
  if (is_too_deep) return nullptr;
  if (is_damaged) return Damaged(std::move(type));
  // A class may share the pointer to its vtable with a virtual base, and then declares none.
  if (std::ranges::any_of(bases, &DeclaredBase::is_virtual) && type.size >= 8 &&
      std::ranges::none_of(type.members, [](const Member& one) {
        return one.offset == 0 && one.role != Role::kVirtualBase && !HoldsNoData(*one.type);
      })) {
    type.members.push_back({.name = "_vptr",
                            .type_name = vtable_pointer_->name,
                            .type = vtable_pointer_,
                            .size = 8,
                            .alignment = 8,
                            .role = Role::kVtablePointer});
  }
  SizeMembers(type);
  type.origin = OriginOf(type.entry, type.name, scopes_.LanguageOf(type.entry), file_);
  Align(type);
  type.alignment = AlignmentOf(type.entry, type.alignment);
  type.virtual_bases = VirtualBasesOf(type, bases);
  // What an Option holds goes by the Option's own name.
  if (type.name.starts_with(kOption)) {
    for (Member& member : type.members) {
      if (member.name != kTagOfEnum) member.name.clear();
    }
  }
  // Rust's Vec keeps its elements behind a pointer to bytes.
  if (type.name.starts_with("alloc::raw_vec::RawVec")) {
    const bool is_erased = type.name.starts_with("alloc::raw_vec::RawVecInner");
    for (Member& member : type.members) {
      member.type = PointingTo(is_erased ? std::nullopt : first_parameter, *member.type);
    }
  }
  if (first_parameter && IsBuffer(type) &&
      dwarf_peel_type(&*first_parameter, &*first_parameter) == 0 &&
      dwarf_bytesize(&*first_parameter) == static_cast<int64_t>(type.size) && type.size > 1) {
    const Type* const contents = Read(first_parameter, depth + 1);
    if (contents == nullptr) return nullptr;
    type.contents = contents;
    type.height = std::max(type.height, contents->height + 1);
  }
  return Keep(std::move(type));
}

// The copy keeps its fingerprint, since it lies in memory as the original does.
const DataType* TypeReader::PointingTo(std::optional<Dwarf_Die> pointee, const DataType& original) {
  if (!HasPointer(original)) return &original;
  Type& copy = types_.emplace_back(static_cast<const Type&>(original));
  if (copy.kind == Kind::kPointer) {
    copy.target = pointee;
    copy.pointee = nullptr;
  }
  const auto holder =
      std::ranges::find_if(copy.members, [](const Member& one) { return HasPointer(*one.type); });
  if (holder != copy.members.end()) holder->type = PointingTo(pointee, *holder->type);
  return &copy;
}

// C lets two files have different structs of one name.
std::optional<Dwarf_Die> TypeReader::DefinitionOf(Dwarf_Die declaration) {
  const std::span<const Dwarf_Die> named = scopes_.Named(scopes_.PathOf(declaration));
  const auto [found, is_new] = definitions_.try_emplace(named.data());
  std::optional<Dwarf_Die>& definition = found->second;
  if (!is_new) return definition;
  for (Dwarf_Die one : named) {
    if (!IsRecord(dwarf_tag(&one)) || !Has(one, DW_AT_byte_size) || Has(one, DW_AT_declaration)) {
      continue;
    }
    if (!definition) definition = one;
    if (dwarf_bytesize(&one) != dwarf_bytesize(&*definition)) return definition = std::nullopt;
  }
  return definition;
}

const DataType* TypeReader::PointeeOf(const DataType& pointer) {
  auto& own = const_cast<Type&>(static_cast<const Type&>(pointer));
  if (own.kind != Kind::kPointer) return void_;
  if (own.pointee == nullptr) own.pointee = Read(own.target);
  return own.pointee;
}

const DataType* TypeReader::ResultOf(const DataType& pointer) {
  Dwarf_Die function = static_cast<const Type*>(PointeeOf(pointer))->entry;
  return function.addr != nullptr && dwarf_tag(&function) == DW_TAG_subroutine_type
             ? Read(TypeEntryOf(function))
             : void_;
}

const DataType* TypeReader::ResultOf(const DataType& record, uint64_t slot) {
  if (!record.has_members()) return void_;
  std::optional<Dwarf_Die> function;
  ForEachChild(static_cast<const Type&>(record).entry, [&](Dwarf_Die& entry, int tag) {
    // clang gives every destructor the slot 0.
    if (tag == DW_TAG_subprogram && ConstantOf(entry, DW_AT_vtable_elem_location) == slot &&
        !NameOf(entry).starts_with('~')) {
      function = entry;
    }
  });
  if (function) return Read(TypeEntryOf(*function));
  const auto primary = std::ranges::find_if(
      record.members, [](const Member& one) { return one.role == Role::kBase && one.size != 0; });
  return primary != record.members.end() && primary->offset == 0 ? ResultOf(*primary->type, slot)
                                                                 : void_;
}

bool TypeReader::HasRoomAround(const DataType& record, int64_t offset, Dwarf_Die user) {
  return record.has_members() &&
         scopes_.HasRoomAround(static_cast<const Type&>(record).entry, offset, user);
}

bool TypeReader::HasArraysOf(const DataType& record, Dwarf_Die user) {
  return record.has_members() && scopes_.HasArraysOf(static_cast<const Type&>(record).entry, user);
}

std::vector<const DataType*> TypeReader::Named(std::string_view name) {
  std::vector<const DataType*> types;
  absl::flat_hash_set<uint64_t> seen;
  for (const Dwarf_Die& entry : scopes_.Named(SplitName(name))) {
    const DataType* const type = Read(entry);
    if (type->has_members() && seen.insert(type->fingerprint).second) types.push_back(type);
  }
  return types;
}

}  // namespace pmukit::internal
