#include "pmukit/common/binary/loaded_image.h"

#include <algorithm>
#include <iterator>
#include <tuple>

#include "pmukit/common/base/endian.h"
#include "pmukit/common/binary/demangle.h"
#include "pmukit/common/binary/symbol_table.h"

namespace pmukit::internal {

std::string LoadedImage::Object::Name() const {
  std::string_view name = symbol != nullptr ? symbol : "";
  name = name.substr(0, name.find('@'));
  const size_t last = name.find_last_not_of("0123456789");
  if (last != std::string_view::npos && last != 0 && name[last] == '.') name = name.substr(0, last);
  return Demangled(std::string(name));
}

bool LoadedImage::Object::IsCompilers() const {
  constexpr std::string_view kPrefixes[] = {
      "_ZT",   "_ZGV", "CSWTCH.",  "switch.table.", "_GLOBAL_", "type.*",
      "type:", "go:",  "go.itab.", "go.string.",    "go.func."};
  return symbol == nullptr || std::ranges::any_of(kPrefixes, [&](std::string_view prefix) {
           return std::string_view(symbol).starts_with(prefix);
         });
}

LoadedImage::LoadedImage(const ElfFile& file, const ElfFile* debug_file, const GoTable& go_table)
    : file_(file), go_table_(go_table), is_x86_64_(file.is_x86_64()) {
  ReadSegments();
  AddObjects(file);
  if (debug_file != nullptr) AddObjects(*debug_file);
  for (std::vector<Object>* const objects : {&objects_, &thread_objects_}) {
    // Of several at one address, the largest stays, and then the one with the plainest name.
    std::ranges::stable_sort(*objects, {}, [](const Object& one) {
      return std::tuple(one.start, ~one.size, *one.symbol == '_');
    });
    uint64_t end = 0;
    std::erase_if(*objects, [&](const Object& one) {
      if (one.start < end) return true;
      end = one.start + one.size;
      return false;
    });
  }
  if (!is_x86_64_) return;
  ReadSlots();
  ReadSlotsOfRoutines();
}

void LoadedImage::ReadSegments() {
  GElf_Ehdr header;
  has_fixed_address_ = gelf_getehdr(file_.handle(), &header) != nullptr && header.e_type == ET_EXEC;
  GElf_Phdr segment;
  for (int i = 0; gelf_getphdr(file_.handle(), i, &segment) != nullptr; ++i) {
    if (segment.p_type == PT_TLS) {
      const uint64_t alignment = std::max<uint64_t>(segment.p_align, 1);
      thread_bytes_ = segment.p_memsz + (-(segment.p_vaddr + segment.p_memsz) & (alignment - 1));
    }
    if (segment.p_type != PT_LOAD) continue;
    start_ = std::min(start_, segment.p_vaddr);
    end_ = std::max(end_, segment.p_vaddr + segment.p_memsz);
    if ((segment.p_flags & PF_X) != 0) code_bias_ = segment.p_vaddr - segment.p_offset;
  }
  start_ = std::min(start_, end_);
}

void LoadedImage::AddObjects(const ElfFile& file) {
  ForEachSymbol(file, [&](const GElf_Sym& symbol, const char* name) {
    const int type = GELF_ST_TYPE(symbol.st_info);
    if ((type == STT_OBJECT || type == STT_TLS) && symbol.st_shndx != SHN_UNDEF &&
        symbol.st_value + symbol.st_size > symbol.st_value) {
      (type == STT_TLS ? thread_objects_ : objects_)
          .push_back({symbol.st_value, symbol.st_size, name});
    }
    const bool is_code = (type == STT_FUNC || type == STT_GNU_IFUNC) && symbol.st_value != 0;
    if (const Routine* const routine = is_code ? RoutineNamed(name) : nullptr)
      routines_[symbol.st_value] = routine;
  });
}

void LoadedImage::ReadSlots() {
  const std::vector<ElfFile::Section> sections = file_.Sections();
  const std::optional<ElfFile::Section> table = file_.FindSection(".got");
  for (const ElfFile::Section& section : sections) {
    if (!table || section.name != ".rela.dyn" || section.header.sh_link >= sections.size())
      continue;
    Elf_Data* const symbols = elf_getdata(sections[section.header.sh_link].handle, nullptr);
    Elf_Data* const relocations = elf_getdata(section.handle, nullptr);
    GElf_Rela relocation;
    for (int i = 0; gelf_getrela(relocations, i, &relocation) != nullptr; ++i) {
      const int number = static_cast<int>(GELF_R_SYM(relocation.r_info));
      GElf_Sym symbol = {};
      if (relocation.r_offset - table->header.sh_addr >= table->header.sh_size ||
          (number != 0 &&
           (!gelf_getsym(symbols, number, &symbol) || symbol.st_shndx == SHN_UNDEF))) {
        continue;
      }
      const uint64_t value = symbol.st_value + relocation.r_addend;
      const auto type = GELF_R_TYPE(relocation.r_info);
      if (type == R_X86_64_GLOB_DAT || type == R_X86_64_RELATIVE) {
        slots_[relocation.r_offset] = {Slot::Kind::kAddress, value};
      } else if (type == R_X86_64_TPOFF64) {
        slots_[relocation.r_offset] = {Slot::Kind::kThreadOffset, value};
      } else if (const std::string_view pair = BytesAt(relocation.r_offset);
                 type == R_X86_64_DTPMOD64 && pair.size() >= 16) {
        slots_[relocation.r_offset] = {Slot::Kind::kThreadIndex,
                                       number != 0 ? value : LoadLittle<uint64_t>(&pair[8])};
      }
    }
  }
}

// In a static program, a slot names the function that chooses among a routine's variants.
void LoadedImage::ReadSlotsOfRoutines() {
  const std::vector<ElfFile::Section> sections = file_.Sections();
  for (const ElfFile::Section& section : sections) {
    if (section.header.sh_type != SHT_RELA || section.header.sh_link >= sections.size()) continue;
    const ElfFile::Section& table = sections[section.header.sh_link];
    Elf_Data* const symbols = elf_getdata(table.handle, nullptr);
    Elf_Data* const relocations = elf_getdata(section.handle, nullptr);
    GElf_Rela relocation;
    for (int i = 0; gelf_getrela(relocations, i, &relocation) != nullptr; ++i) {
      const auto type = GELF_R_TYPE(relocation.r_info);
      const Routine* routine =
          type == R_X86_64_IRELATIVE ? RoutineAt(relocation.r_addend) : nullptr;
      if (GElf_Sym symbol;
          (type == R_X86_64_JUMP_SLOT || type == R_X86_64_GLOB_DAT) &&
          gelf_getsym(symbols, static_cast<int>(GELF_R_SYM(relocation.r_info)), &symbol)) {
        const char* const name = elf_strptr(file_.handle(), table.header.sh_link, symbol.st_name);
        if (name != nullptr) routine = RoutineNamed(name);
      }
      if (routine != nullptr) routines_[relocation.r_offset] = routine;
    }
  }
}

const Routine* LoadedImage::RoutineAt(uint64_t address) const {
  if (go_table_.Has(address)) {
    const Routine* const routine = RoutineNamed(go_table_.NameAt(address));
    return routine != nullptr && (routine->is_unrolled || go_table_.passes_in_registers())
               ? routine
               : nullptr;
  }
  const auto found = routines_.find(address);
  return found != routines_.end() ? found->second : nullptr;
}

std::string_view LoadedImage::BytesAt(uint64_t address) const {
  const std::optional<uint64_t> offset = file_.OffsetOf(address);
  return offset && *offset < file_.bytes().size() ? file_.bytes().substr(*offset) : "";
}

LoadedImage::Object LoadedImage::ObjectAt(uint64_t address, bool is_thread_local) const {
  const std::vector<Object>& objects = is_thread_local ? thread_objects_ : objects_;
  const auto after = std::ranges::upper_bound(objects, address, {}, &Object::start);
  const Object before = after != objects.begin() ? *std::prev(after) : Object{0, 0};
  if (address - before.start < before.size) return before;
  const uint64_t start = before.start + before.size;
  return {start, (after != objects.end() ? after->start : UINT64_MAX) - start};
}

const LoadedImage::Slot* LoadedImage::SlotAt(uint64_t address) const {
  const auto found = slots_.find(address);
  return found != slots_.end() ? &found->second : nullptr;
}

}  // namespace pmukit::internal
