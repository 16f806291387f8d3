#include "pmukit/common/binary/type_origin.h"

#include <algorithm>
#include <filesystem>
#include <optional>
#include <string>

#include "absl/strings/match.h"
#include "pmukit/common/binary/dwarf_entry.h"

namespace pmukit::internal {
namespace {

// DWARF does not mark system headers, so their folders must tell. These may lie under a sysroot.
constexpr std::string_view kSystemFolders[] = {
    "/usr/include/", "/usr/local/include/", "/usr/lib/",    "/usr/lib64/", "/lib/gcc/",
    "/lib/clang/",   "/include/c++/",       "/bits/types/", "/nix/store/"};
constexpr std::string_view kRustLibraries[] = {"core::", "alloc::", "std::", "hashbrown::"};

bool IsInSystemHeader(Dwarf_Die& record, Dwarf_Die& unit) {
  const std::optional<uint64_t> number = NumberOf(record, DW_AT_decl_file);
  Dwarf_Files* files = nullptr;
  if (!number || dwarf_getsrcfiles(&unit, &files, nullptr) != 0) return false;
  const char* const file = dwarf_filesrc(files, *number, nullptr, nullptr);
  if (file == nullptr) return false;
  // clang reaches /usr/include by way of /usr/bin/../lib/gcc.
  const std::string path = (std::filesystem::path("/") / file).lexically_normal();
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

}  // namespace

DataType::Origin OriginOf(Dwarf_Die record, std::string_view name) {
  Dwarf_Die unit;
  if (dwarf_diecu(&record, &unit, nullptr, nullptr) == nullptr) return {};
  switch (dwarf_srclang(&unit)) {
    case DW_LANG_Rust:
      return {.is_rust = true, .is_system = IsRustsOwn(name)};
    case DW_LANG_C_plus_plus:
    case DW_LANG_C_plus_plus_03:
    case DW_LANG_C_plus_plus_11:
    case DW_LANG_C_plus_plus_14:
      return {.is_system = IsInSystemHeader(record, unit)};
    default:  // The units that dwz makes name no language.
      return {.may_be_c = true, .is_system = IsInSystemHeader(record, unit)};
  }
}

}  // namespace pmukit::internal
