#include "pmukit/common/binary/type_names.h"

#include <algorithm>
#include <filesystem>
#include <optional>
#include <string>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "pmukit/common/binary/dwarf_entry.h"
#include "pmukit/common/text/plain_text.h"

namespace pmukit::internal {
namespace {

constexpr size_t kLongestName = 4096;
constexpr int kMostParts = 64;

std::string Enclosed(const std::string& inner) {
  return inner.empty() || inner.front() == '[' ? inner : absl::StrCat("(", inner, ")");
}

bool IsScoped(int tag) {
  return IsRecord(tag) || tag == DW_TAG_typedef || tag == DW_TAG_enumeration_type;
}

// DWARF does not mark system headers, so their folders must tell. These may lie under a sysroot.
constexpr std::string_view kSystemFolders[] = {
    "/usr/include/", "/usr/local/include/", "/usr/lib/",    "/usr/lib64/", "/lib/gcc/",
    "/lib/clang/",   "/include/c++/",       "/bits/types/", "/nix/store/"};
constexpr std::string_view kRustLibraries[] = {"core::", "alloc::", "std::", "hashbrown::"};

bool IsInSystemHeader(Dwarf_Die& record, DwarfFile& dwarf) {
  const std::string* const file = dwarf.SourceOf(record);
  if (file == nullptr) return false;
  // clang reaches /usr/include by way of /usr/bin/../lib/gcc.
  const std::string path = (std::filesystem::path("/") / *file).lexically_normal();
  return std::ranges::any_of(
      kSystemFolders, [&](std::string_view folder) { return absl::StrContains(path, folder); });
}

// The compiler itself declares tuples, slices and the state of closures.
bool IsRustsOwn(std::string_view name) {
  const std::string_view plain = name.substr(0, name.find('<'));
  return plain.find_first_of("(&*") == 0 || absl::StrContains(plain, "_env#") ||
         std::ranges::any_of(kRustLibraries,
                             [&](std::string_view library) { return name.starts_with(library); });
}

// The compiler itself declares slices, strings, maps and channels, which have no package.
bool IsGosOwn(std::string_view name) {
  constexpr std::string_view kLibraries[] = {
      "bufio",   "bytes", "compress", "container", "context", "crypto",   "database", "encoding",
      "fmt",     "go",    "hash",     "image",     "index",   "internal", "io",       "math",
      "net",     "noalg", "os",       "reflect",   "regexp",  "runtime",  "sort",     "strconv",
      "strings", "sync",  "syscall",  "text",      "time",    "unicode",  "vendor"};
  const size_t end = name.find_first_of("./[<");
  if (end == std::string_view::npos || name[end] == '[' || name[end] == '<')
    return !name.starts_with("struct {");
  // A module's path starts with a host, as "go.uber.org/zap" does.
  const bool is_host = name[end] == '.' && absl::StrContains(name.substr(0, name.find('[')), '/');
  return !is_host && std::ranges::count(kLibraries, name.substr(0, end)) != 0;
}

}  // namespace

std::string ShownName(std::string_view name) {
  const std::string_view kept = name.substr(0, kLongestName);
  std::string shown = IsPlainAscii(kept) ? std::string(kept) : PlainText(kept);
  if (kept.size() < name.size()) shown += "...";
  return shown;
}

ScopeIndex::Path SplitName(std::string_view name) {
  ScopeIndex::Path path;
  int depth = 0;
  size_t start = 0;
  for (size_t at = 0; at < name.size(); ++at) {
    depth += (name[at] == '<' || name[at] == '(') - (name[at] == '>' || name[at] == ')');
    if (depth != 0 || !name.substr(at).starts_with("::")) continue;
    if (at != 0) path.push_back(name.substr(start, at - start));
    start = ++at + 1;
  }
  path.push_back(name.substr(start));
  return path;
}

uint64_t CountOf(Dwarf_Die range) {
  if (const std::optional<uint64_t> count = NumberOf(range, DW_AT_count)) return *count;
  const std::optional<uint64_t> last = NumberOf(range, DW_AT_upper_bound);
  return last ? *last + 1 - NumberOf(range, DW_AT_lower_bound).value_or(0) : 0;
}

const std::string& TypeNames::Of(std::optional<Dwarf_Die> type) {
  const auto [name, is_new] = names_.try_emplace(type ? type->addr : nullptr);
  parts_left_ = kMostParts;
  if (is_new) name->second = ShownName(Write(type, ""));
  return name->second;
}

std::string TypeNames::WriteParameters(Dwarf_Die function) {
  std::string list;
  ForEachChild(function, [&](Dwarf_Die& child, int tag) {
    if (tag != DW_TAG_formal_parameter || parts_left_ < 0) return;
    absl::StrAppend(&list, list.empty() ? "" : ", ", Write(TypeEntryOf(child), ""));
  });
  return absl::StrCat("(", list, ")");
}

std::string TypeNames::Write(std::optional<Dwarf_Die> type, const std::string& inner) {
  if (!type) return "void" + inner;
  if (--parts_left_ < 0) return "..." + inner;
  // Rust and Go name their pointers and arrays themselves.
  if (const std::string_view own = NameOf(*type);
      !own.empty() && !IsScoped(dwarf_tag(&*type)) && !own.starts_with("__vtbl")) {
    return absl::StrCat(own.substr(0, kLongestName), inner);
  }
  switch (const int tag = dwarf_tag(&*type)) {
    case DW_TAG_pointer_type:
      return Write(TypeEntryOf(*type), "*" + inner);
    case DW_TAG_reference_type:
      return Write(TypeEntryOf(*type), "&" + inner);
    case DW_TAG_rvalue_reference_type:
      return Write(TypeEntryOf(*type), "&&" + inner);
    case DW_TAG_ptr_to_member_type:
      return Write(TypeEntryOf(*type), " ::*" + inner);
    case DW_TAG_restrict_type:
      return Write(TypeEntryOf(*type), inner);
    case DW_TAG_const_type:
    case DW_TAG_volatile_type:
    case DW_TAG_atomic_type: {
      const std::string word = tag == DW_TAG_const_type      ? "const"
                               : tag == DW_TAG_volatile_type ? "volatile"
                                                             : "_Atomic";
      std::optional<Dwarf_Die> plain = TypeEntryOf(*type);
      const int plain_tag = plain ? dwarf_tag(&*plain) : 0;
      if (plain_tag == DW_TAG_pointer_type) return Write(plain, absl::StrCat(" ", word, inner));
      const std::string rest = Write(plain, inner);
      return rest.starts_with(word + " ") ? rest : absl::StrCat(word, " ", rest);
    }
    case DW_TAG_array_type: {
      std::string bounds = Enclosed(inner);
      ForEachChild(*type, [&](Dwarf_Die& range, int) {
        const uint64_t count = CountOf(range);
        if (--parts_left_ >= 0) bounds += count != 0 ? absl::StrCat("[", count, "]") : "[]";
      });
      return Write(TypeEntryOf(*type), bounds);
    }
    case DW_TAG_subroutine_type:
      return Write(TypeEntryOf(*type), Enclosed(inner) + WriteParameters(*type));
    default: {
      ScopeIndex::Path path = scopes_.PathOf(ReferenceOf(*type, DW_AT_signature).value_or(*type));
      for (std::string_view& step : path) step = step.substr(0, kLongestName + 1);
      return absl::StrJoin(path, "::") + inner;
    }
  }
}

DataType::Origin OriginOf(Dwarf_Die record, std::string_view name, Language language,
                          DwarfFile& file) {
  if (language == Language::kRust) return {.is_rust = true, .is_system = IsRustsOwn(name)};
  if (language == Language::kGo) return {.is_system = IsGosOwn(name), .is_go = true};
  return {.may_be_c = language != Language::kCxx, .is_system = IsInSystemHeader(record, file)};
}

}  // namespace pmukit::internal
