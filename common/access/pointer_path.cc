#include "pmukit/common/access/pointer_path.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "pmukit/common/access/member_path.h"

namespace pmukit::internal {
namespace {

using Kind = DataType::Kind;
using Member = DataType::Member;

// Those of libstdc++ and libc++.
constexpr std::pair<std::string_view, Wrapper> kWrappers[] = {
    {"unique_ptr", Wrapper::kPointer},
    {"shared_ptr", Wrapper::kPointer},
    {"__shared_ptr", Wrapper::kPointer},
    {"__shared_ptr_access", Wrapper::kPointer},
    {"vector", Wrapper::kOwner},
    {"valarray", Wrapper::kOwner},
    {"basic_string", Wrapper::kOwner},
    {"span", Wrapper::kView},
    {"basic_string_view", Wrapper::kView},
    {"initializer_list", Wrapper::kView},
    {"__normal_iterator", Wrapper::kView},
    {"__wrap_iter", Wrapper::kView},
    {"reverse_iterator", Wrapper::kPointer},
};

// By how their names start.
constexpr std::pair<std::string_view, Wrapper> kWrappersOfRust[] = {
    {"alloc::vec::Vec<", Wrapper::kOwner},
    {"alloc::boxed::Box<[", Wrapper::kOwner},
    {"alloc::collections::vec_deque::VecDeque<", Wrapper::kOwner},
    {"alloc::string::String", Wrapper::kOwner},
    {"core::slice::iter::Iter", Wrapper::kView},
    {"&[", Wrapper::kView},
    {"&mut [", Wrapper::kView},
    {"&str", Wrapper::kView},
};

constexpr std::string_view kAccessors[] = {
    "operator[]", "operator*", "operator->", "operator+", "operator-", "operator++",
    "operator--", "at",        "front",      "back",      "data",      "c_str",
    "get",        "begin",     "end",        "cbegin",    "cend",      "rbegin",
    "rend",       "subspan",   "first",      "last"};

// Null if several pointers share the bytes, as in a union.
const Member* MemberToward(const DataType& type, uint64_t offset) {
  const Member* found = nullptr;
  int best = 0;
  for (const Member& member : type.members) {
    if (offset < member.offset) break;
    const bool is_open = member.type->kind == Kind::kArray && &member == &type.members.back();
    if (offset - member.offset >= member.size && !is_open) continue;
    const MemberQuery query = {
        .offset = static_cast<int64_t>(offset - member.offset), .use = {8}, .wants_text = false};
    const int rank = FindMember(*member.type, query).pointer != nullptr ? 2 : 1;
    if (rank >= best) found = rank > best ? &member : nullptr;
    best = std::max(best, rank);
  }
  return found;
}

void AddStep(const DataType& outermost, const DataType& holder, std::string_view name,
             PointerPath& path) {
  const bool is_hidden =
      holder.origin.is_system && (holder.origin.is_rust || name.starts_with('_'));
  const bool is_unnamed = outermost.name.ends_with("{unnamed}");
  // What a lambda captures goes by the variable's name, before which gcc puts underscores.
  const bool is_capture = holder.name.ends_with("{unnamed}") && !path.is_whole &&
                          (absl::ConsumePrefix(&name, "__") || holder.kind == Kind::kClass);
  if (is_capture) {
    path = {std::string(name), true};
  } else if (!is_hidden && !name.empty()) {
    if (!path.is_whole && !is_unnamed) path = {outermost.name, true};
    absl::StrAppend(&path.text, ".", name);
  }
}

}  // namespace

Wrapper WrapperOf(const DataType& type) {
  if (type.origin.is_go) {
    // A slice may have a name of its own.
    const bool is_slice = type.members.size() == 3 && type.members[0].name == "array" &&
                          type.members[2].name == "cap";
    return is_slice || type.name == "string" ? Wrapper::kView : Wrapper::kNone;
  }
  if (type.origin.is_rust) {
    for (const auto& [start, wrapper] : kWrappersOfRust) {
      if (type.name.starts_with(start)) return wrapper;
    }
  }
  if (!type.origin.is_system || !type.name.ends_with('>')) return Wrapper::kNone;
  std::string_view name = std::string_view(type.name).substr(0, type.name.find('<'));
  if (!name.starts_with("std::") && !name.starts_with("__gnu_cxx::")) return Wrapper::kNone;
  name.remove_prefix(name.rfind(':') + 1);
  const auto* const row =
      std::ranges::find(kWrappers, name, &std::pair<std::string_view, Wrapper>::first);
  return row != std::end(kWrappers) ? row->second : Wrapper::kNone;
}

bool IsAccessor(std::string_view method) { return std::ranges::count(kAccessors, method) != 0; }

PointerPath PathToPointer(const DataType& type, uint64_t offset) {
  PointerPath path;
  const DataType* outermost = nullptr;  // Of the program's own structs, if there is any.
  for (const DataType* at = &type; (path.wrapper = WrapperOf(*at)) == Wrapper::kNone;) {
    if (at->contents != nullptr) {
      at = at->contents;
    } else if (at->kind == Kind::kArray && at->element->size != 0) {
      path.text += "[]";
      at = at->element;
      offset %= at->size;
    } else if (const Member* const member = MemberToward(*at, offset)) {
      if (outermost == nullptr || outermost->origin.is_system) outermost = at;
      AddStep(*outermost, *at, member->name, path);
      at = member->type;
      offset -= member->offset;
    } else {
      break;
    }
  }
  return path;
}

}  // namespace pmukit::internal
