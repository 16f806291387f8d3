#include "pmukit/common/binary/elf_symbols.h"

#include <span>

#include "absl/container/flat_hash_map.h"
#include "pmukit/common/base/endian.h"

namespace pmukit::internal {
namespace {

using Section = ElfFile::Section;

// Where each slot of the global offset table leads.
absl::flat_hash_map<uint64_t, std::string_view> SlotsOf(const ElfFile& file,
                                                        std::span<const Section> sections) {
  absl::flat_hash_map<uint64_t, std::string_view> slots;
  for (const Section& section : sections) {
    if (section.header.sh_type != SHT_RELA || section.header.sh_link >= sections.size()) continue;
    const Section& table = sections[section.header.sh_link];
    Elf_Data* const symbols = elf_getdata(table.handle, nullptr);
    Elf_Data* const relocations = elf_getdata(section.handle, nullptr);
    GElf_Rela relocation;
    for (int i = 0; gelf_getrela(relocations, i, &relocation) != nullptr; ++i) {
      const auto type = GELF_R_TYPE(relocation.r_info);
      GElf_Sym symbol;
      if ((type == R_X86_64_JUMP_SLOT || type == R_X86_64_GLOB_DAT) &&
          gelf_getsym(symbols, static_cast<int>(GELF_R_SYM(relocation.r_info)), &symbol) !=
              nullptr &&
          symbol.st_name != 0) {
        slots[relocation.r_offset] = file.TextAt(table.header.sh_link, symbol.st_name);
      }
    }
  }
  return slots;
}

}  // namespace

void AddFunctions(const ElfFile& file, std::vector<SymbolTable::Symbol>& symbols) {
  const std::vector<Section> sections = file.Sections();
  for (const Section& table : sections) {
    if (table.header.sh_type != SHT_SYMTAB && table.header.sh_type != SHT_DYNSYM) continue;
    Elf_Data* const data = elf_getdata(table.handle, nullptr);
    if (data != nullptr) symbols.reserve(symbols.size() + (data->d_size / sizeof(Elf64_Sym)));
    GElf_Sym symbol;
    for (int i = 0; gelf_getsym(data, i, &symbol) != nullptr; ++i) {
      const int type = GELF_ST_TYPE(symbol.st_info);
      if ((type != STT_FUNC && type != STT_GNU_IFUNC && type != STT_NOTYPE) ||
          symbol.st_shndx >= sections.size()) {
        continue;
      }
      const GElf_Shdr& home = sections[symbol.st_shndx].header;
      if ((home.sh_flags & SHF_EXECINSTR) == 0) continue;
      const std::string_view name = file.TextAt(table.header.sh_link, symbol.st_name);
      if (name.empty() || name.front() == '$') continue;
      using enum SymbolTable::Binding;
      const int binding = GELF_ST_BIND(symbol.st_info);
      symbols.push_back({.start = symbol.st_value,
                         .size = symbol.st_size,
                         .name = name,
                         .binding = binding == STB_WEAK    ? kWeak
                                    : binding == STB_LOCAL ? kLocal
                                                           : kGlobal,
                         .limit = home.sh_addr + home.sh_size});
    }
  }
}

void AddStubs(const ElfFile& file, std::vector<SymbolTable::Symbol>& symbols) {
  GElf_Ehdr header;
  if (gelf_getehdr(file.handle(), &header) == nullptr || header.e_machine != EM_X86_64) return;
  const std::vector<Section> sections = file.Sections();
  const auto slots = SlotsOf(file, sections);
  for (const Section& section : sections) {
    const Elf_Data* const data =
        section.name.starts_with(".plt") ? elf_getdata(section.handle, nullptr) : nullptr;
    if (data == nullptr || data->d_buf == nullptr) continue;
    const std::string_view code(static_cast<const char*>(data->d_buf), data->d_size);
    const size_t size = section.header.sh_entsize == 8 ? 8 : 16;
    for (size_t at = 0; at + size <= code.size(); at += size) {
      // A stub jumps through its slot: jmp *offset(%rip).
      const size_t jump = code.substr(at, size - 4).find("\xff\x25");
      if (jump == std::string_view::npos || at + jump + 6 > code.size()) continue;
      const uint64_t start = section.header.sh_addr + at;
      const auto slot = slots.find(start + jump + 6 + LoadLittle<int32_t>(&code[at + jump + 2]));
      if (slot != slots.end()) {
        symbols.push_back({.start = start, .size = size, .name = slot->second, .is_stub = true});
      }
    }
  }
}

}  // namespace pmukit::internal
