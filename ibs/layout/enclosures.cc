#include "pmukit/ibs/layout/enclosures.h"

#include <algorithm>
#include <span>
#include <string_view>

#include "absl/strings/strip.h"

namespace pmukit::ibs::internal {
namespace {

using Kind = DataType::Kind;
using Member = DataType::Member;

constexpr size_t kMostOverlapping = 128;  // In a struct, as bit fields may.
constexpr int kMostSteps = 4096;          // A search of anonymous unions could take ages.

// Whether `member` has that name, or is a base class or an anonymous member with one that does.
bool Declares(const Member& member, std::string_view name, int& steps) {
  if (!member.name.empty() || ++steps > kMostSteps) return member.name == name;
  return std::ranges::any_of(member.type->members,
                             [&](const Member& inner) { return Declares(inner, name, steps); });
}

// Where several hold the byte, only the name tells.
const Member* MemberAt(const DataType& type, uint64_t offset, std::string_view name) {
  std::span<const Member> near(type.members.begin(),
                               std::ranges::upper_bound(type.members, offset, {}, &Member::offset));
  const bool is_union = type.kind == Kind::kUnion;
  if (!is_union) near = near.last(std::min(near.size(), kMostOverlapping));
  const Member* holder = nullptr;
  int holders = 0;
  int steps = 0;
  for (const Member& one : near) {
    const bool is_open = (is_union || &one == &type.members.back()) && IsFlexible(*one.type);
    if (offset - one.offset >= one.size && !is_open) continue;
    if (!name.empty() && Declares(one, name, steps)) return &one;
    holder = &one;
    ++holders;
  }
  return holders == 1 && holder->bit_size == 0 && (holder->name.empty() || name.empty()) ? holder
                                                                                         : nullptr;
}

// Goes from a site's type down to its bytes.
class Descent {
 public:
  explicit Descent(const DataSite& site)
      : site_(site),
        type_(site.type),
        offset_(site.offset),
        path_(site.member != nullptr ? std::string_view(*site.member) : "") {}

  std::vector<Enclosure> Run() && {
    while (type_ != nullptr) {
      if (type_->contents != nullptr) {
        type_ = type_->contents;
      } else if (type_->kind == Kind::kArray) {
        EnterElement();
      } else if (type_->has_members()) {
        EnterMember();
      } else {
        break;
      }
    }
    return std::move(found_);
  }

 private:
  void EnterElement() {
    for (Enclosure& outer : found_) {
      if (outer.array) continue;
      const uint64_t first = outer.offset - offset_;
      outer.array = {first, first + type_->size};
      outer.is_indexed = site_.is_indexed;
    }
    absl::ConsumePrefix(&path_, "[]");
    type_ = type_->element->size != 0 ? type_->element : nullptr;
    if (type_ != nullptr) offset_ %= type_->size;
  }

  bool EnterVirtualBase() {
    const auto base =
        std::ranges::find_if(type_->virtual_bases.rbegin(), type_->virtual_bases.rend(),
                             [&](const DataType::VirtualBase& one) {
                               return one.offset != 0 && offset_ - one.offset < one.type->size;
                             });
    if (base == type_->virtual_bases.rend()) return false;
    offset_ -= base->offset;
    type_ = base->type;
    return true;
  }

  void EnterMember() {
    if (!is_anonymous_) found_.push_back({type_, offset_});
    absl::ConsumePrefix(&path_, ".");
    // The name of a vtable pointer may have a dot of its own.
    const std::string_view name =
        path_.substr(0, path_.starts_with("_vptr") ? path_.size() : path_.find_first_of(".["));
    const bool is_spread = site_.spread != 0 && name.empty();
    const Member* const member = is_spread ? nullptr : MemberAt(*type_, offset_, name);
    if (member == nullptr && !is_spread && EnterVirtualBase()) return;
    type_ = member != nullptr ? member->type : nullptr;
    if (member == nullptr) return;
    offset_ -= member->offset;
    absl::ConsumePrefix(&path_, member->name);
    const bool is_base = member->role == Member::Role::kBase;
    is_anonymous_ = member->name.empty() && !is_base;
    for (Enclosure& outer : found_) {
      if (is_base || outer.member != nullptr) continue;
      outer.member = member;
      outer.member_offset = outer.offset - offset_;
    }
  }

  const DataSite& site_;
  const DataType* type_;
  uint64_t offset_;
  std::string_view path_;
  bool is_anonymous_ = false;
  std::vector<Enclosure> found_;
};

}  // namespace

std::vector<Enclosure> EnclosuresOf(const DataSite& site) { return Descent(site).Run(); }

bool IsFlexible(const DataType& type) {
  if (type.kind == Kind::kArray) return type.count <= 1;
  return !type.members.empty() && !type.origin.is_rust && IsFlexible(*type.members.back().type);
}

}  // namespace pmukit::ibs::internal
