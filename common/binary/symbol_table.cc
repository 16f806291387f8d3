#include "pmukit/common/binary/symbol_table.h"

#include <algorithm>
#include <iterator>
#include <span>
#include <tuple>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "pmukit/common/base/endian.h"
#include "pmukit/common/base/huge_pages.h"
#include "pmukit/common/base/radix_sort.h"

namespace pmukit::internal {
namespace {

// A linker that folds equal functions can give one address thousands of names.
constexpr size_t kMostAliases = 256;

using Section = ElfFile::Section;

// A table's strings, up to the end of the last.
std::string_view StringsOf(const Section& table, std::span<const Section> sections) {
  if (table.header.sh_link >= sections.size()) return {};
  const std::string_view strings = ElfFile::ContentsOf(sections[table.header.sh_link]);
  return strings.substr(0, strings.rfind('\0') + 1);
}

// The whole table comes first.
std::vector<Section> TablesOf(std::span<const Section> sections) {
  std::vector<Section> tables;
  for (const uint32_t type : {SHT_SYMTAB, SHT_DYNSYM}) {
    std::ranges::copy_if(sections, std::back_inserter(tables),
                         [&](const Section& one) { return one.header.sh_type == type; });
  }
  return tables;
}

// Exported functions can be half of a program's symbols, and the whole table mostly has them too.
// This notes where global functions start, if that is at the usual alignment.
class Repeats {
 public:
  explicit Repeats(std::span<const Section> sections) {
    constexpr uint64_t kFarthest = 1 << 30;
    uint64_t end = 0;
    for (const Section& one : sections) {
      // Only the exported names are then without their versions.
      if (one.header.sh_type == SHT_GNU_verdef) return;
      if ((one.header.sh_flags & SHF_EXECINSTR) != 0) {
        end = std::max(end, one.header.sh_addr + one.header.sh_size);
      }
    }
    if (end < kFarthest) seen_.resize(end / kAlignment);
  }

  // It must get all symbols of the whole table before those of the other.
  bool IsOne(const GElf_Sym& symbol, const Section& table) {
    const uint64_t slot = symbol.st_value / kAlignment;
    if (symbol.st_value % kAlignment != 0 || slot >= seen_.size()) return false;
    if (table.header.sh_type == SHT_DYNSYM) return seen_[slot];
    if (GELF_ST_BIND(symbol.st_info) != STB_LOCAL && symbol.st_size != 0) seen_[slot] = true;
    return false;
  }

 private:
  static constexpr uint64_t kAlignment = 16;

  std::vector<bool> seen_;
};

bool HasName(const GElf_Sym& symbol, std::string_view strings) {
  return symbol.st_name != 0 && symbol.st_name < strings.size();
}

// So many relocations come first, and name no symbol. They are most of a large library's.
int RelativeCountOf(std::span<const Section> sections) {
  for (const Section& section : sections) {
    if (section.header.sh_type != SHT_DYNAMIC) continue;
    Elf_Data* const data = elf_getdata(section.handle, nullptr);
    GElf_Dyn entry;
    for (int i = 0; gelf_getdyn(data, i, &entry) != nullptr; ++i) {
      if (entry.d_tag == DT_RELACOUNT) return static_cast<int>(entry.d_un.d_val & INT32_MAX);
    }
  }
  return 0;
}

// Where each slot of the global offset table leads.
absl::flat_hash_map<uint64_t, const char*> SlotsOf(std::span<const Section> sections) {
  absl::flat_hash_map<uint64_t, const char*> slots;
  for (const Section& section : sections) {
    if (section.header.sh_type != SHT_RELA || section.header.sh_link >= sections.size()) continue;
    const Section& table = sections[section.header.sh_link];
    const std::string_view strings = StringsOf(table, sections);
    Elf_Data* const symbols = elf_getdata(table.handle, nullptr);
    Elf_Data* const relocations = elf_getdata(section.handle, nullptr);
    GElf_Rela relocation;
    for (int i = section.name == ".rela.dyn" ? RelativeCountOf(sections) : 0;
         gelf_getrela(relocations, i, &relocation) != nullptr; ++i) {
      const auto type = GELF_R_TYPE(relocation.r_info);
      if (type != R_X86_64_JUMP_SLOT && type != R_X86_64_GLOB_DAT) continue;
      const int number = static_cast<int>(GELF_R_SYM(relocation.r_info));
      if (GElf_Sym symbol; gelf_getsym(symbols, number, &symbol) && HasName(symbol, strings)) {
        slots[relocation.r_offset] = &strings[symbol.st_name];
      }
    }
  }
  return slots;
}

}  // namespace

SymbolTable::SymbolTable(std::vector<Symbol> symbols) : symbols_(std::move(symbols)) {
  RadixSort<Symbol>(symbols_, &Symbol::start);
  // A label inside a function does not end it.
  uint64_t start = 0;
  uint64_t end = 0;
  std::erase_if(symbols_, [&](const Symbol& one) {
    if (!one.is_label) std::tie(start, end) = std::pair(one.start, one.start + one.size);
    return one.is_label && one.start > start && one.start < end;
  });
  directory_ = decltype(directory_)(symbols_);
}

SymbolTable::Match SymbolTable::Find(uint64_t address) const {
  const std::span<const Symbol> before = directory_.UpTo(symbols_, address);
  const uint64_t next =
      before.size() < symbols_.size() ? symbols_[before.size()].start : UINT64_MAX;
  if (before.empty()) return {.end = next};
  const uint64_t start = before.back().start;
  size_t first = before.size() - 1;
  if (first != 0 && before[first - 1].start == start) {
    first = start == 0 ? 0 : directory_.UpTo(symbols_, start - 1).size();
  }
  const auto aliases = before.subspan(first, std::min(before.size() - first, kMostAliases));
  const Symbol& best = *std::ranges::min_element(
      aliases, {}, [](const Symbol& one) { return std::pair(one.is_label, one.binding); });
  if (address - best.start >= best.size) return {.end = next};
  return {&best, aliases, std::min(best.start + best.size, next)};
}

void ForEachSymbol(const ElfFile& file,
                   absl::FunctionRef<void(const GElf_Sym&, const char* name)> visit) {
  const std::vector<Section> sections = file.Sections();
  for (const Section& table : TablesOf(sections)) {
    const std::string_view strings = StringsOf(table, sections);
    Elf_Data* const data = elf_getdata(table.handle, nullptr);
    GElf_Sym symbol;
    for (int i = 0; gelf_getsym(data, i, &symbol) != nullptr; ++i) {
      if (HasName(symbol, strings)) visit(symbol, &strings[symbol.st_name]);
    }
  }
}

size_t CountSymbols(const ElfFile& file) {
  size_t bytes = 0;
  for (const Section& table : TablesOf(file.Sections())) bytes += table.header.sh_size;
  return std::min(bytes, file.bytes().size()) / sizeof(Elf64_Sym);
}

void AddFunctions(const ElfFile& file, std::vector<SymbolTable::Symbol>& symbols) {
  const std::vector<Section> sections = file.Sections();
  const std::vector<Section> tables = TablesOf(sections);
  if (tables.empty()) return;
  const size_t likely =
      std::min(symbols.capacity() - symbols.size(),
               ElfFile::ContentsOf(tables.front()).size() / sizeof(Elf64_Sym) * 3 / 4);
  Prefault(symbols.data() + symbols.size(), likely * sizeof(SymbolTable::Symbol));
  Repeats repeats(tables.size() > 1 ? sections : std::span<const Section>());
  for (const Section& table : tables) {
    const std::string_view strings = StringsOf(table, sections);
    Elf_Data* const data = elf_getdata(table.handle, nullptr);
    GElf_Sym symbol;
    for (int i = 0; gelf_getsym(data, i, &symbol) != nullptr; ++i) {
      const int type = GELF_ST_TYPE(symbol.st_info);
      if ((type != STT_FUNC && type != STT_GNU_IFUNC && type != STT_NOTYPE) ||
          symbol.st_shndx >= sections.size() || !HasName(symbol, strings)) {
        continue;
      }
      const GElf_Shdr& home = sections[symbol.st_shndx].header;
      const char* const name = &strings[symbol.st_name];
      // Arm's "$x" and "$d" only mark where code and data start.
      if ((home.sh_flags & SHF_EXECINSTR) == 0 || (type == STT_NOTYPE && *name == '$')) continue;
      if (repeats.IsOne(symbol, table)) continue;
      const uint64_t end = std::max(home.sh_addr + home.sh_size, symbol.st_value);
      const uint64_t size = symbol.st_size != 0 ? symbol.st_size : end - symbol.st_value;
      using enum SymbolTable::Binding;
      const int binding = GELF_ST_BIND(symbol.st_info);
      symbols.push_back({.start = symbol.st_value,
                         .name = name,
                         .size = static_cast<uint32_t>(std::min<uint64_t>(size, UINT32_MAX)),
                         .binding = binding == STB_WEAK    ? kWeak
                                    : binding == STB_LOCAL ? kLocal
                                                           : kGlobal,
                         .is_label = symbol.st_size == 0});
    }
    file.Release(ElfFile::ContentsOf(table));
  }
}

void AddStubs(const ElfFile& file, std::vector<SymbolTable::Symbol>& symbols) {
  if (!file.is_x86_64()) return;
  const std::vector<Section> sections = file.Sections();
  const auto slots = SlotsOf(sections);
  for (const Section& section : sections) {
    const std::string_view code =
        section.name.starts_with(".plt") ? ElfFile::ContentsOf(section) : "";
    const uint32_t size = section.header.sh_entsize == 8 ? 8 : 16;
    for (size_t at = 0; at + size <= code.size(); at += size) {
      // A stub jumps through its slot: jmp *offset(%rip).
      const size_t jump = code.substr(at, size - 4).find("\xff\x25");
      if (jump == std::string_view::npos) continue;
      const uint64_t start = section.header.sh_addr + at;
      const auto slot = slots.find(start + jump + 6 + LoadLittle<int32_t>(&code[at + jump + 2]));
      if (slot != slots.end()) {
        symbols.push_back({.start = start, .name = slot->second, .size = size, .is_stub = true});
      }
    }
  }
}

}  // namespace pmukit::internal
