#include "pmukit/ibs/layout/type_lookup.h"

#include <algorithm>
#include <iterator>
#include <set>
#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "pmukit/common/text/names.h"
#include "pmukit/common/text/quote.h"

namespace pmukit::ibs::internal {
namespace {

using Types = std::vector<const DataType*>;

constexpr size_t kMostListed = 8;

std::string_view WithoutKeyword(std::string_view name) {
  name = absl::StripAsciiWhitespace(name);
  for (const std::string_view keyword : {"struct ", "class ", "union ", "::"}) {
    name = absl::StripLeadingAsciiWhitespace(absl::StripPrefix(name, keyword));
  }
  return name;
}

bool IsShortFor(std::string_view typed, std::string_view name, bool in_any_case) {
  const auto folded = [&](std::string_view text) {
    const std::string tight = absl::StrCat("::", absl::StrReplaceAll(text, {{" ", ""}}));
    return in_any_case ? absl::AsciiStrToLower(tight) : tight;
  };
  // Go puts a package's path and a dot before a name.
  const std::string_view plain = name.substr(0, name.find_first_of("[<"));
  const std::string_view in_package = plain.substr(plain.rfind('/') + 1);
  return folded(name).ends_with(folded(typed)) || folded(in_package) == folded(typed) ||
         folded(in_package.substr(in_package.find('.') + 1)) == folded(typed) ||
         folded(WithoutArguments(name)).ends_with(folded(typed));
}

Types Among(std::span<const DataType* const> types, auto is_wanted) {
  Types found;
  std::ranges::copy_if(types, std::back_inserter(found), is_wanted);
  return found;
}

std::vector<std::string> NamesOf(std::span<const DataType* const> types) {
  std::set<std::string> names;
  for (const DataType* const type : types) names.insert(type->name);
  return {names.begin(), names.end()};
}

absl::Status NoSuchType(std::string_view name, std::span<const DataType* const> sampled) {
  std::set<std::string> names;
  for (const DataType* const type : sampled) {
    if (!IsForeign(*type)) names.insert(WithoutArguments(type->name));
  }
  const std::vector<std::string> known(names.begin(), names.end());
  const absl::StatusOr<size_t> near = pmukit::internal::FindName("type", name, known);
  if (!near.ok() && !known.empty()) return near.status();
  return absl::NotFoundError(absl::StrCat(
      "unknown type ", pmukit::internal::Quoted(name), "; ",
      near.ok() ? absl::StrCat("did you mean ", known[*near], "?")
                : "the DWARF of the sampled code has no struct, class or union of that full name"));
}

}  // namespace

absl::StatusOr<Types> LookUpTypes(std::string_view name, std::span<const DataType* const> sampled,
                                  absl::FunctionRef<Types(std::string_view)> in_binaries) {
  name = WithoutKeyword(name);
  Types found = Among(sampled, [&](const DataType* one) { return one->name == name; });
  if (!found.empty()) return found;
  const Types declared = in_binaries(name);
  found =
      Among(sampled, [&](const DataType* one) { return std::ranges::count(declared, one) > 0; });
  if (!declared.empty()) return found.empty() ? declared : found;

  for (const bool in_any_case : {false, true}) {
    found = Among(sampled,
                  [&](const DataType* one) { return IsShortFor(name, one->name, in_any_case); });
    std::vector<std::string> names = NamesOf(found);
    if (names.size() == 1) return found;
    if (names.size() > kMostListed) {
      names[kMostListed - 1] = absl::StrCat("and ", names.size() - kMostListed + 1, " more");
      names.resize(kMostListed);
    }
    if (!names.empty()) return pmukit::internal::AmbiguousName("type", name, names);
  }
  return NoSuchType(name, sampled);
}

bool IsForeign(const DataType& type) {
  const std::string_view name = type.name;
  return type.origin.is_system || name.starts_with("std::") || name.starts_with("__gnu_cxx::") ||
         name.starts_with("__pthread_") || name.starts_with("pthread_");
}

std::string WithoutArguments(std::string_view name) {
  std::string plain;
  int depth = 0;
  for (const char c : name) {
    depth += c == '<' ? 1 : 0;
    if (depth == 0) plain += c;
    depth -= c == '>' ? 1 : 0;
  }
  return plain;
}

}  // namespace pmukit::ibs::internal
