#include "pmukit/common/binary/split_units.h"

#include <dwarf.h>
#include <fcntl.h>
#include <sys/mman.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>
#include <string_view>
#include <system_error>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/common/binary/compressed_sections.h"
#include "pmukit/common/binary/dwarf_entry.h"
#include "pmukit/common/binary/elf_builder.h"
#include "pmukit/common/io/descriptor.h"
#include "pmukit/common/text/plain_text.h"

// It came with the reading of packages, in elfutils 0.191, and is null in an older libdw.
extern "C" [[gnu::weak]] int dwarf_cu_dwp_section_info(Dwarf_CU*, unsigned, Dwarf_Off*, Dwarf_Off*);

namespace pmukit::internal {
namespace {

const char* SplitNameOf(Dwarf_Die unit) {
  Dwarf_Attribute attribute;
  const int name = Has(unit, DW_AT_dwo_name) ? DW_AT_dwo_name : DW_AT_GNU_dwo_name;
  return dwarf_formstring(dwarf_attr(&unit, name, &attribute));
}

std::optional<Dwarf_Die> SplitUnitOf(Dwarf_CU* skeleton) {
  Dwarf_Die split = {};
  dwarf_cu_info(skeleton, nullptr, nullptr, nullptr, &split, nullptr, nullptr, nullptr);
  if (split.addr == nullptr) return std::nullopt;
  ThrowWhenOutOfMemory(dwarf_cu_getdwarf(split.cu));
  return split;
}

void AppendVarint(std::string& bytes, unsigned number) {
  for (; number >= 0x80; number >>= 7) bytes += static_cast<char>(number | 0x80);
  bytes += static_cast<char>(number);
}

// Writes a unit with all that a split one takes from its skeleton, and with `path` as its file.
void WriteSkeleton(Dwarf_Die original, const std::string& path, std::string& abbreviations,
                   std::string& entries) {
  Dwarf_Half version = 0;
  uint64_t id = 0;
  uint8_t address_size = 0;
  dwarf_cu_info(original.cu, &version, nullptr, nullptr, nullptr, &id, &address_size, nullptr);
  const bool is_standard = version >= 5;
  std::string unit;
  AppendRaw(unit, version);
  if (is_standard) unit += {DW_UT_skeleton, static_cast<char>(address_size)};
  AppendRaw(unit, uint32_t{0});  // Where its abbreviations start.
  is_standard ? AppendRaw(unit, id) : AppendRaw(unit, address_size);
  unit += '\1';
  abbreviations = {1, static_cast<char>(is_standard ? DW_TAG_skeleton_unit : DW_TAG_compile_unit),
                   DW_CHILDREN_no};
  const auto declare = [&](unsigned name, unsigned form) {
    AppendVarint(abbreviations, name);
    AppendVarint(abbreviations, form);
  };
  declare(is_standard ? DW_AT_dwo_name : DW_AT_GNU_dwo_name, DW_FORM_string);
  unit.append(path).push_back('\0');
  if (!is_standard) {
    declare(DW_AT_GNU_dwo_id, DW_FORM_data8);
    AppendRaw(unit, NumberOf(original, DW_AT_GNU_dwo_id).value_or(0));
  }
  if (Dwarf_Addr base = 0; dwarf_lowpc(&original, &base) == 0) {
    declare(DW_AT_low_pc, DW_FORM_addr);
    unit.append(reinterpret_cast<const char*>(&base), std::min<size_t>(address_size, sizeof base));
  }
  for (const int name :
       {DW_AT_addr_base, DW_AT_GNU_addr_base, DW_AT_rnglists_base, DW_AT_GNU_ranges_base}) {
    if (const std::optional<uint64_t> offset = NumberOf(original, name)) {
      declare(name, DW_FORM_data8);
      AppendRaw(unit, *offset);
    }
  }
  abbreviations.append(3, '\0');
  AppendRaw(entries, static_cast<uint32_t>(unit.size()));
  entries += unit;
}

// libdw reads no section that is compressed with zstd, only the first of each name, and none that
// lie in an object file beside its own DWARF. For such a file this makes a plain copy in memory.
// Otherwise the result is not open.
absl::StatusOr<Descriptor> PlainCopyOf(const ElfFile& file) {
  std::vector<ElfFile::Section> sections = file.Sections();
  std::erase_if(sections, [](const ElfFile::Section& one) { return !one.name.ends_with(".dwo"); });
  std::set<std::string_view> names;
  const auto is_odd = [&](const ElfFile::Section& one) {
    return (one.header.sh_flags & SHF_COMPRESSED) != 0 || !names.insert(one.name).second;
  };
  if (!file.has_dwarf() && std::ranges::none_of(sections, is_odd)) return Descriptor();
  std::map<std::string_view, std::string> joined;
  for (const ElfFile::Section& section : sections) {
    std::optional<PackedSection> packed;
    if ((section.header.sh_flags & SHF_COMPRESSED) != 0) {
      packed.emplace(file, section).MakeRoom();
      packed->Unpack();
      packed->Show();
      PMUKIT_RETURN_IF_ERROR(packed->status());
    }
    joined[section.name] += ElfFile::ContentsOf(section);
  }
  std::vector<NamedBytes> plain;
  for (const auto& [name, bytes] : joined) plain.push_back({name, bytes});
  Descriptor copy(memfd_create("dwo", MFD_CLOEXEC));
  PMUKIT_RETURN_IF_ERROR(copy.WriteAll(BuildElf(plain), "its copy in memory"));
  return copy;
}

}  // namespace

const absl::StatusOr<Dwarf_Die>& SplitUnits::EntriesOf(Dwarf_Die unit) {
  const auto [entry, is_new] = units_.try_emplace(unit.cu, unit);
  const char* const name = is_new ? SplitNameOf(unit) : nullptr;
  if (name != nullptr) {
    entry->second = Find(unit, name);
    if (entry->second.ok()) file_.NoteSkeleton(*entry->second, unit);
  }
  return entry->second;
}

absl::StatusOr<Dwarf_Die> SplitUnits::Find(Dwarf_Die skeleton, const std::string& name) {
  const std::string directory(DirectoryOf(skeleton));
  std::string cause = absl::StrCat(
      "its split DWARF file ", PlainText((std::filesystem::path(directory) / name).string()),
      " was not found; give the folder of the .dwo files with --debug-dir");
  for (const std::string& path : file_.parts().SplitFiles(name, directory)) {
    const absl::StatusOr<std::unique_ptr<ElfFile>> file = ElfFile::Open(path);
    if (absl::IsNotFound(file.status())) continue;
    const absl::StatusOr<Descriptor> copy = file.ok() ? PlainCopyOf(**file) : file.status();
    if (copy.ok()) {
      const std::string plain =
          copy->is_open() ? absl::StrCat("/proc/self/fd/", copy->number()) : path;
      if (const std::optional<Dwarf_Die> split = InFile(skeleton, plain)) return *split;
    }
    cause = absl::StrCat("its split DWARF file ", PlainText(path), " is not used: ",
                         copy.ok() ? "it is of another build, or damaged" : copy.status().message(),
                         "; give the folder of the right .dwo files with --debug-dir");
  }
  if (!packages_) packages_ = file_.parts().Packages();
  for (const std::string& path : *packages_) {
    if (dwarf_cu_dwp_section_info == nullptr) {
      return absl::NotFoundError(
          absl::StrCat("its split DWARF is in the package ", PlainText(path),
                       ", and this libdw is too old to read .dwp files; use elfutils 0.191 or "
                       "later, or give the folder of the .dwo files with --debug-dir"));
    }
    if (const std::optional<Dwarf_Die> split = InPackage(skeleton, path)) return *split;
    cause = absl::StrCat("its split DWARF package ", PlainText(path),
                         " is of another build, or damaged; make it again from the .dwo files");
  }
  return absl::NotFoundError(cause);
}

// libdw cannot be handed a split unit's file, and looks only where the skeleton says.
std::optional<Dwarf_Die> SplitUnits::InFile(Dwarf_Die skeleton, const std::string& path) {
  StandIn& stand_in = stand_ins_.emplace_back();
  std::error_code ignored;
  WriteSkeleton(skeleton, std::filesystem::absolute(path, ignored), stand_in.abbreviations,
                stand_in.entries);
  std::vector<NamedBytes> sections = {{".debug_abbrev", stand_in.abbreviations},
                                      {".debug_info", stand_in.entries}};
  for (const std::string_view name : {".debug_addr", ".debug_ranges", ".debug_rnglists"}) {
    sections.push_back({name, file_.BytesOf(name)});
  }
  stand_in.file = ElfAround(sections);
  stand_in.dwarf = BeginDwarf(*stand_in.file);
  std::optional<Dwarf_Die> split;
  ForEachUnit(stand_in.dwarf.get(), [&](Dwarf_Die& unit) { split = SplitUnitOf(unit.cu); });
  if (!split) stand_ins_.pop_back();
  return split;
}

// libdw opens a package once for all units only if it finds that itself, beside the file with the
// skeletons.
std::optional<Dwarf_Die> SplitUnits::InPackage(Dwarf_Die skeleton, const std::string& path) {
  if (!beside_package_) {
    const std::string binary(absl::StripSuffix(path, ".dwp"));
    const Descriptor file(open(binary.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
    beside_package_.emplace(dwarf_begin(file.number(), DWARF_C_READ), dwarf_end);
    ThrowWhenOutOfMemory(beside_package_->get());
    elf_cntl(dwarf_getelf(beside_package_->get()), ELF_C_FDREAD);
  }
  const auto id_of = [](Dwarf_CU* unit) {
    uint64_t id = 0;
    dwarf_cu_info(unit, nullptr, nullptr, nullptr, nullptr, &id, nullptr, nullptr);
    return id;
  };
  Dwarf_Die same;
  if (dwarf_offdie(beside_package_->get(), dwarf_dieoffset(&skeleton), &same) != nullptr &&
      id_of(same.cu) == id_of(skeleton.cu)) {
    if (const std::optional<Dwarf_Die> split = SplitUnitOf(same.cu)) return split;
  }
  return InFile(skeleton, path);
}

}  // namespace pmukit::internal
