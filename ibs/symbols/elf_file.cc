#include "pmukit/ibs/symbols/elf_file.h"

#include <elfutils/libdwelf.h>
#include <fcntl.h>

#include <filesystem>
#include <map>
#include <system_error>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "pmukit/common/base/endian.h"
#include "pmukit/common/binary/demangle.h"
#include "pmukit/common/io/descriptor.h"

namespace pmukit::ibs::internal {
namespace {

std::string_view TextAt(Elf* elf, size_t section, size_t offset) {
  const char* const text = elf_strptr(elf, section, offset);
  return text != nullptr ? text : "";
}

// Where each slot of the global offset table leads.
void AddSlots(Elf* elf, Elf_Data* relocations, size_t symbol_section,
              std::map<uint64_t, std::string_view>& slots) {
  GElf_Shdr header;
  if (gelf_getshdr(elf_getscn(elf, symbol_section), &header) == nullptr) return;
  Elf_Data* const symbols = elf_getdata(elf_getscn(elf, symbol_section), nullptr);
  GElf_Rela relocation;
  for (int i = 0; gelf_getrela(relocations, i, &relocation) != nullptr; ++i) {
    GElf_Sym symbol;
    if (gelf_getsym(symbols, static_cast<int>(GELF_R_SYM(relocation.r_info)), &symbol) == nullptr) {
      continue;
    }
    if (symbol.st_name != 0) {
      slots[relocation.r_offset] = TextAt(elf, header.sh_link, symbol.st_name);
    }
  }
}

}  // namespace

std::unique_ptr<ElfFile> ElfFile::Open(const std::string& path) {
  if (std::error_code ignored; !std::filesystem::is_regular_file(path, ignored)) return nullptr;
  elf_version(EV_CURRENT);
  std::unique_ptr<ElfFile> file(new ElfFile());
  const pmukit::internal::Descriptor descriptor(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  file->elf_.reset(elf_begin(descriptor.number(), ELF_C_READ_MMAP, nullptr));
  // It is mapped, so that a capture can name more files than a process may hold open.
  if (elf_kind(file->elf_.get()) != ELF_K_ELF || elf_cntl(file->elf_.get(), ELF_C_FDREAD) != 0) {
    return nullptr;
  }
  return file;
}

void ElfFile::ForEachSection(auto visit) const {
  GElf_Shdr header;
  for (Elf_Scn* section = nullptr; (section = elf_nextscn(elf_.get(), section)) != nullptr;) {
    if (gelf_getshdr(section, &header) != nullptr) visit(section, header);
  }
}

std::string ElfFile::build_id() const {
  const void* bytes = nullptr;
  const ssize_t size = dwelf_elf_gnu_build_id(elf_.get(), &bytes);
  return size > 0
             ? absl::BytesToHexString({static_cast<const char*>(bytes), static_cast<size_t>(size)})
             : "";
}

std::pair<std::string_view, uint32_t> ElfFile::debug_link() const {
  GElf_Word checksum = 0;
  const char* const name = dwelf_elf_gnu_debuglink(elf_.get(), &checksum);
  return {name != nullptr ? name : "", checksum};
}

uint32_t ElfFile::Checksum() const {
  size_t size = 0;
  const char* const bytes = elf_rawfile(elf_.get(), &size);
  uint32_t crc = UINT32_MAX;
  for (const unsigned char byte : std::string_view(bytes, size)) {
    crc ^= byte;
    for (int bit = 0; bit < 8; ++bit) crc = crc >> 1 ^ (0xedb88320 & -(crc & 1));
  }
  return ~crc;
}

std::optional<uint64_t> ElfFile::AddressOf(uint64_t file_offset) const {
  GElf_Phdr segment;
  for (int i = 0; gelf_getphdr(elf_.get(), i, &segment) != nullptr; ++i) {
    if (segment.p_type == PT_LOAD && file_offset - segment.p_offset < segment.p_filesz) {
      return file_offset - segment.p_offset + segment.p_vaddr;
    }
  }
  return std::nullopt;
}

void ElfFile::AddFunctions(std::vector<SymbolTable::Symbol>& symbols) const {
  ForEachSection([&](Elf_Scn* section, const GElf_Shdr& header) {
    if (header.sh_type != SHT_SYMTAB && header.sh_type != SHT_DYNSYM) return;
    Elf_Data* const data = elf_getdata(section, nullptr);
    GElf_Sym symbol;
    for (int i = 0; gelf_getsym(data, i, &symbol) != nullptr; ++i) {
      using enum SymbolTable::Binding;
      const int type = GELF_ST_TYPE(symbol.st_info);
      const int binding = GELF_ST_BIND(symbol.st_info);
      const std::string_view name = TextAt(elf_.get(), header.sh_link, symbol.st_name);
      GElf_Shdr home;
      if ((type != STT_FUNC && type != STT_GNU_IFUNC && type != STT_NOTYPE) || name.empty() ||
          name.front() == '$' ||
          gelf_getshdr(elf_getscn(elf_.get(), symbol.st_shndx), &home) == nullptr ||
          (home.sh_flags & SHF_EXECINSTR) == 0) {
        continue;
      }
      symbols.push_back({symbol.st_value, symbol.st_size, name,
                         binding == STB_WEAK    ? kWeak
                         : binding == STB_LOCAL ? kLocal
                                                : kGlobal,
                         home.sh_addr + home.sh_size});
    }
  });
}

void ElfFile::AddStubs(std::vector<SymbolTable::Symbol>& symbols) {
  GElf_Ehdr file;
  size_t names = 0;
  if (gelf_getehdr(elf_.get(), &file) == nullptr || file.e_machine != EM_X86_64 ||
      elf_getshdrstrndx(elf_.get(), &names) != 0) {
    return;
  }
  std::map<uint64_t, std::string_view> slots;
  ForEachSection([&](Elf_Scn* section, const GElf_Shdr& header) {
    if (header.sh_type == SHT_RELA) {
      AddSlots(elf_.get(), elf_getdata(section, nullptr), header.sh_link, slots);
    }
  });
  ForEachSection([&](Elf_Scn* section, const GElf_Shdr& header) {
    const Elf_Data* const data = TextAt(elf_.get(), names, header.sh_name).starts_with(".plt")
                                     ? elf_getdata(section, nullptr)
                                     : nullptr;
    if (data == nullptr || data->d_buf == nullptr) return;
    const std::string_view code(static_cast<const char*>(data->d_buf), data->d_size);
    const size_t size = header.sh_entsize == 8 ? 8 : 16;
    for (size_t at = 0; at + size <= code.size(); at += size) {
      // A stub jumps through its slot: jmp *offset(%rip).
      const size_t jump = code.substr(at, size - 4).find("\xff\x25");
      if (jump == std::string_view::npos) continue;
      const auto slot = slots.find(header.sh_addr + at + jump + 6 +
                                   pmukit::internal::LoadLittle<int32_t>(&code[at + jump + 2]));
      if (slot != slots.end()) {
        symbols.push_back(
            {header.sh_addr + at, size,
             stub_names_.emplace_back(pmukit::internal::Demangled(slot->second) + "@plt")});
      }
    }
  });
}

std::string ElfFile::LineAt(uint64_t address) {
  // Not every compiler writes .debug_aranges, so the units are indexed here.
  if (!units_) {
    units_.emplace();
    dwarf_.reset(dwarf_begin_elf(elf_.get(), DWARF_C_READ, nullptr));
    Dwarf_Die unit;
    for (Dwarf_CU* next = nullptr;
         dwarf_get_units(dwarf_.get(), next, &next, nullptr, nullptr, &unit, nullptr) == 0;) {
      Dwarf_Addr base = 0;
      Dwarf_Addr start = 0;
      Dwarf_Addr end = 0;
      for (ptrdiff_t at = 0; (at = dwarf_ranges(&unit, at, &base, &start, &end)) > 0;) {
        // The linker puts dropped code at 0 or 1.
        if (start > 1 && end > start) units_->Map(start, end - start, unit);
      }
    }
  }
  const Dwarf_Die* const found = units_->Find(address);
  if (found == nullptr) return "";
  Dwarf_Die unit = *found;
  Dwarf_Line* const line = dwarf_getsrc_die(&unit, address);
  const char* const source = dwarf_linesrc(line, nullptr, nullptr);
  int number = 0;
  return source != nullptr && dwarf_lineno(line, &number) == 0 && number != 0
             ? absl::StrCat(source, ":", number)
             : "";
}

}  // namespace pmukit::ibs::internal
