#include "pmukit/common/access/member_path.h"

#include <algorithm>
#include <iterator>
#include <string_view>
#include <tuple>
#include <vector>

namespace pmukit::internal {
namespace {

using Fit = MemberPath::Fit;
using Kind = DataType::Kind;
using Member = DataType::Member;

// Unions of unions can make a search take exponential time.
constexpr int kMostSteps = 4096;

bool IsOpenEnded(const DataType& type) {
  if (type.kind == Kind::kArray) return type.count <= 1;
  return type.has_members() && !type.origin.is_rust && !type.members.empty() &&
         IsOpenEnded(*type.members.back().type);
}

// Those that hold the byte at `offset`. Only a union's members, bit fields, and members in the
// padding of a base class overlap.
void ForEachMemberAt(const DataType& type, uint64_t offset, auto visit) {
  constexpr ptrdiff_t kMostOverlapping = 16;
  const auto end = std::ranges::upper_bound(type.members, offset, {}, &Member::offset);
  const ptrdiff_t count = end - type.members.begin();
  const bool is_union = type.kind == Kind::kUnion;
  for (auto one = end - (is_union ? count : std::min(count, kMostOverlapping)); one != end; ++one) {
    const bool is_last = is_union || &*one == &type.members.back();
    if (offset - one->offset < one->size || (is_last && IsOpenEnded(*one->type))) visit(*one);
  }
}

uint64_t BitsOf(const Member& member, uint64_t from_byte) {
  const int64_t first = (8 * static_cast<int64_t>(member.offset - from_byte)) + member.bit_offset;
  const int64_t end = first + (member.bit_size != 0 ? member.bit_size : 8 * member.size);
  const auto below = [](int64_t bit) {
    return bit <= 0 ? 0 : bit >= 64 ? UINT64_MAX : (uint64_t{1} << bit) - 1;
  };
  return below(end) & ~below(first);
}

class Search {
 public:
  // A path, and what speaks for it among a union's members.
  struct Found : MemberPath {
    std::string_view last_name = {};
    const DataType* scalar_of = nullptr;  // The union that has it as a plain member.
    bool is_known = false;
    bool suits_use = true;
  };

  explicit Search(const MemberQuery& query) : query_(query), bytes_(query.use.bytes) {}

  bool gave_up() const { return steps_ > kMostSteps; }

  // `start` is where `type` lies in the outermost one.
  Found In(const DataType& type, int64_t start, uint64_t offset, uint64_t stride,
           bool is_base = false) {
    if (++steps_ > kMostSteps) return {};
    Found found = type.contents != nullptr    ? In(*type.contents, start, offset, stride)
                  : type.kind == Kind::kArray ? InArray(type, start, offset, stride)
                  : type.kind == Kind::kUnion ? InUnion(type, start, offset, stride)
                  : type.has_members()        ? InStruct(type, start, offset, stride)
                                              : InScalar(type, offset, stride);
    if (found.fit == Fit::kNone && !is_base) found = InVirtualBase(type, start, offset, stride);
    for (const Subobject& one : query_.known) {
      found.is_known |= one.offset == start && one.type->fingerprint == type.fingerprint;
    }
    return found;
  }

 private:
  Found InScalar(const DataType& type, uint64_t offset, uint64_t stride) const {
    Found found;
    found.offset = found.first_offset = offset;
    if (type.kind == Kind::kUnknown) {
      found.fit = Fit::kLoose;
      found.is_indexed = stride != 0;
      return found;
    }
    if (stride != 0 || offset >= type.size || (offset != 0 && offset + bytes_ > type.size)) {
      return found;
    }
    const bool is_exact = offset == 0 && (bytes_ == type.size || bytes_ == 0);
    found.fit = is_exact ? Fit::kExact : Fit::kLoose;
    if (is_exact && type.kind == Kind::kPointer) found.pointer = &type;
    found.suits_use = Suits(type);
    return found;
  }

  bool Suits(const DataType& type) const {
    const bool is_code = type.kind == Kind::kPointer && type.name.ends_with(')');
    switch (query_.use.as) {
      case Use::As::kInteger:
        return type.kind == Kind::kInteger || type.kind == Kind::kEnum;
      case Use::As::kFloat:
        return type.kind == Kind::kFloat;
      case Use::As::kPointer:
        return type.kind == Kind::kPointer && !is_code;
      case Use::As::kCode:
        return is_code;
      default:
        return true;
    }
  }

  Found InArray(const DataType& type, int64_t start, uint64_t offset, uint64_t stride) {
    const uint64_t size = type.element->size;
    if (size == 0) return {};
    const uint64_t skipped = offset / size * size;
    Found found = In(*type.element, start + static_cast<int64_t>(skipped), offset % size,
                     stride % size == 0 ? 0 : stride);
    found.is_indexed |= stride != 0 || skipped >= std::max(type.size, size);
    found.offset = found.is_indexed ? found.first_offset : found.offset + skipped;
    if (query_.wants_text) Prepend("[]", found.text);
    return found;
  }

  Found InMember(const Member& member, int64_t start, uint64_t offset, uint64_t stride) {
    Found found;
    if (member.bit_size == 0) {
      found = In(*member.type, start + static_cast<int64_t>(member.offset), offset - member.offset,
                 stride, member.role == Member::Role::kBase);
      found.offset += member.offset;
      found.first_offset += member.offset;
    } else if (stride == 0) {
      found.fit = Fit::kExact;
      found.offset = found.first_offset = offset;
    }
    found.is_vtable_pointer |= member.role == Member::Role::kVtablePointer;
    if (found.last_name.empty()) found.last_name = member.name;
    if (query_.wants_text) Prepend(member.name, found.text);
    return found;
  }

  // A compiler takes a fixed offset only for an object that it knows to be whole.
  Found InVirtualBase(const DataType& type, int64_t start, uint64_t offset, uint64_t stride) {
    for (const DataType::VirtualBase& base : type.virtual_bases) {
      if (base.offset == 0 || offset - base.offset >= base.type->size) continue;
      const Member member = {.type = base.type, .offset = base.offset, .role = Member::Role::kBase};
      if (Found found = InMember(member, start, offset, stride); found.fit != Fit::kNone)
        return found;
    }
    return {};
  }

  Found InStruct(const DataType& type, int64_t start, uint64_t offset, uint64_t stride) {
    Found found;
    bool has_bit_field = false;
    ForEachMemberAt(type, offset, [&](const Member& member) {
      has_bit_field |= member.bit_size != 0;
      Found inner = InMember(member, start, offset, stride);
      if (inner.fit > found.fit) found = std::move(inner);
    });
    if (has_bit_field && stride == 0) found = AmongBitFields(type, offset);
    if (found.fit == Fit::kNone && stride != 0) found = BeforeArray(type, start, offset, stride);
    if (found.fit == Fit::kNone && stride != 0) found = AmongTwins(type, offset, stride);
    if (found.fit == Fit::kLoose && EndsInsideScalar(type, offset)) return {};
    if (found.holder == nullptr) found.holder = &type;
    return found;
  }

  // The compiler folds the 1 of `array[i - 1]` into the offset.
  Found BeforeArray(const DataType& type, int64_t start, uint64_t offset, uint64_t stride) {
    const auto next = std::ranges::upper_bound(type.members, offset, {}, &Member::offset);
    if (next == type.members.end() || next->type->kind != Kind::kArray ||
        next->type->element->size != stride || offset + stride < next->offset) {
      return {};
    }
    return InMember(*next, start, offset + stride, stride);
  }

  // A compiler may index two neighbours, as for `less ? node->left : node->right`.
  Found AmongTwins(const DataType& type, uint64_t offset, uint64_t stride) {
    const auto scalar_at = [&](uint64_t at) -> const DataType* {
      const auto one = std::ranges::lower_bound(type.members, at, {}, &Member::offset);
      const bool fits = one != type.members.end() && one->offset == at && one->size == stride &&
                        one->bit_size == 0 && one->type->kind != Kind::kArray;
      return fits ? one->type : nullptr;
    };
    const DataType* const own = scalar_at(offset);
    if (own == nullptr || stride != bytes_) return {};
    for (const uint64_t other : {offset + stride, offset - stride}) {
      const DataType* const twin = scalar_at(other);
      if (twin == nullptr || twin->fingerprint != own->fingerprint) continue;
      Found found = In(*own, -1, 0, 0);
      if (own->has_members() && found.fit != Fit::kExact) return {};
      found.text.clear();
      found.last_name = {};
      found.holder = nullptr;
      found.offset = found.first_offset = std::min(offset, other);
      found.is_indexed = true;
      found.spread = static_cast<uint16_t>(2 * stride);
      return found;
    }
    return {};
  }

  // An access that takes in several members takes the last one whole.
  bool EndsInsideScalar(const DataType& type, uint64_t offset) const {
    bool is_inside = false;
    ForEachMemberAt(type, offset + bytes_, [&](const Member& member) {
      const Kind kind = member.type->kind;
      is_inside |= member.offset > offset && member.offset < offset + bytes_ &&
                   member.bit_size == 0 && kind != Kind::kUnknown && kind < Kind::kArray;
    });
    return is_inside;
  }

  Found AmongBitFields(const DataType& type, uint64_t offset) const {
    constexpr ptrdiff_t kMostInWord = 128;
    const uint64_t bytes = std::clamp<uint64_t>(bytes_, 1, 8);
    const uint64_t used = query_.use.bits != 0 ? query_.use.bits : UINT64_MAX >> (64 - (8 * bytes));
    const auto end = std::ranges::lower_bound(type.members, offset + bytes, {}, &Member::offset);
    Found found;
    found.fit = Fit::kExact;
    found.offset = found.first_offset = offset;
    int count = 0;
    for (auto one = end - std::min(end - type.members.begin(), kMostInWord); one != end; ++one) {
      if ((BitsOf(*one, offset) & used) == 0) continue;
      found.last_name = ++count == 1 ? std::string_view(one->name) : "";
      found.offset = found.first_offset = count == 1 ? std::max(offset, one->offset) : offset;
    }
    found.text = found.last_name;
    return found;
  }

  Found InUnion(const DataType& type, int64_t start, uint64_t offset, uint64_t stride) {
    const auto rank = [](const Found& one) {
      return std::tuple(one.fit != Fit::kNone, one.is_known, one.fit, one.suits_use);
    };
    std::vector<Found> best;
    ForEachMemberAt(type, offset, [&](const Member& member) {
      Found found = InMember(member, start, offset, stride);
      if (!member.type->has_members()) found.scalar_of = &type;
      if (!best.empty() && rank(found) > rank(best.front())) best.clear();
      if (best.empty() || rank(found) == rank(best.front())) best.push_back(std::move(found));
    });
    if (best.empty()) return {};
    // An enum may keep its tag in a field of one variant, and code mostly reads that as the tag.
    if (type.is_tagged && best.size() > 1 && query_.use.as != Use::As::kPointer) {
      const auto tag = std::ranges::find(best, &type, &Found::scalar_of);
      if (tag != best.end()) return *tag;
    }
    Found found = best.front();
    // Structs that start alike share those members, so it is no guess to name the first one's.
    const auto is_alike = [&](const Found& one) { return one.last_name == found.last_name; };
    if (type.is_tagged ? best.size() == 1 : std::ranges::all_of(best, is_alike)) {
      found.is_in_union |= !type.is_tagged && !found.is_known && query_.use.as != Use::As::kUnknown;
      return found;
    }
    found.text.clear();
    found.last_name = {};
    found.holder = nullptr;
    found.pointer = OnlyPointerOf(best);
    found.is_in_union = true;
    return found;
  }

  // Pointers to void and to code lead to no members, so they do not count.
  static const DataType* OnlyPointerOf(std::span<const Found> choices) {
    const DataType* only = nullptr;
    for (const Found& one : choices) {
      const DataType* const pointer = one.pointer;
      if (pointer == nullptr || pointer->name.ends_with("void*") || pointer->name.ends_with(')')) {
        continue;
      }
      if (only != nullptr && only->fingerprint != pointer->fingerprint) return nullptr;
      only = pointer;
    }
    return only;
  }

  static void Prepend(std::string_view step, std::string& text) {
    if (!step.empty() && !text.empty() && text.front() != '[') text.insert(0, ".");
    text.insert(0, step);
  }

  const MemberQuery& query_;
  const uint64_t bytes_;
  int steps_ = 0;
};

bool Holds(const DataType& outer, const DataType& inner, uint64_t offset, int& steps) {
  if (offset == 0 && outer.fingerprint == inner.fingerprint) return true;
  if (++steps > kMostSteps) return false;
  if (outer.contents != nullptr) return Holds(*outer.contents, inner, offset, steps);
  for (const DataType::VirtualBase& base : outer.virtual_bases) {
    if (base.offset != 0 && offset >= base.offset &&
        Holds(*base.type, inner, offset - base.offset, steps))
      return true;
  }
  if (outer.kind == Kind::kArray) {
    return outer.element->size != 0 &&
           Holds(*outer.element, inner, offset % outer.element->size, steps);
  }
  bool holds = false;
  ForEachMemberAt(outer, offset, [&](const Member& member) {
    holds = holds || Holds(*member.type, inner, offset - member.offset, steps);
  });
  return holds;
}

}  // namespace

MemberPath FindMember(const DataType& type, const MemberQuery& query) {
  if (query.offset < 0) return {};
  Search search(query);
  MemberPath member = search.In(type, 0, query.offset, query.stride);
  return search.gave_up() ? MemberPath() : std::move(member);
}

bool Holds(const DataType& outer, const Subobject& inner) {
  int steps = 0;
  return inner.offset >= 0 && Holds(outer, *inner.type, inner.offset, steps);
}

std::vector<Subobject> SubobjectsAt(const DataType& type, int64_t offset) {
  constexpr size_t kMost = 24;
  std::vector<Subobject> found = {{&type, 0}};
  for (size_t i = 0; i < found.size() && found.size() < kMost; ++i) {
    const auto [outer, start] = found[i];
    const uint64_t inside = offset - start;
    if (outer->contents != nullptr) {
      found.push_back({outer->contents, start});
    } else if (outer->kind == Kind::kArray && outer->element->size != 0) {
      found.push_back(
          {outer->element, offset - static_cast<int64_t>(inside % outer->element->size)});
    } else {
      ForEachMemberAt(*outer, inside, [&, start = start](const Member& member) {
        if (member.bit_size != 0 || found.size() == kMost) return;
        found.push_back({member.type, start + static_cast<int64_t>(member.offset)});
      });
    }
  }
  found.erase(found.begin());
  return found;
}

const DataType* VirtualBaseOf(const DataType& type, int64_t offset, int64_t slot) {
  std::vector<Subobject> objects = SubobjectsAt(type, offset);
  objects.insert(objects.begin(), {&type, 0});
  for (const auto& [object, start] : objects) {
    const auto base = std::ranges::find(object->virtual_bases, slot, &DataType::VirtualBase::slot);
    if (start == offset && base != object->virtual_bases.end()) return base->type;
  }
  return nullptr;
}

bool IsArray(const DataType& type) {
  return type.kind == Kind::kArray ||
         (type.name.ends_with('>') &&
          (type.name.starts_with("std::array<") || type.name.starts_with("std::__1::array<")));
}

const DataType& ElementOf(const DataType& type) {
  return type.kind == Kind::kArray ? ElementOf(*type.element) : type;
}

}  // namespace pmukit::internal
