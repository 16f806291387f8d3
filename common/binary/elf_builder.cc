#include "pmukit/common/binary/elf_builder.h"

#include <elf.h>

#include <cstring>
#include <vector>

namespace pmukit::internal {

std::string BuildElf(std::span<const NamedBytes> sections) {
  std::string file(sizeof(Elf64_Ehdr), '\0');
  std::string names(1, '\0');
  std::vector<Elf64_Shdr> table(1);
  const auto add = [&](size_t name, uint32_t type, std::string_view bytes) {
    Elf64_Shdr& header = table.emplace_back();
    header.sh_name = static_cast<uint32_t>(name);
    header.sh_type = type;
    header.sh_offset = file.size();
    header.sh_size = bytes.size();
    file += bytes;
  };
  for (const auto& [name, bytes] : sections) {
    add(names.size(), SHT_PROGBITS, bytes);
    names.append(name).push_back('\0');
  }
  add(0, SHT_STRTAB, names);
  file.append(-file.size() % alignof(Elf64_Shdr), '\0');

  Elf64_Ehdr header = {};
  std::memcpy(header.e_ident, ELFMAG, SELFMAG);
  header.e_ident[EI_CLASS] = ELFCLASS64;
  header.e_ident[EI_DATA] = ELFDATA2LSB;
  header.e_ident[EI_VERSION] = header.e_version = EV_CURRENT;
  header.e_type = ET_DYN;
  header.e_machine = EM_X86_64;
  header.e_shoff = file.size();
  header.e_ehsize = sizeof header;
  header.e_shentsize = sizeof(Elf64_Shdr);
  header.e_shnum = static_cast<uint16_t>(table.size());
  header.e_shstrndx = header.e_shnum - 1;
  std::memcpy(file.data(), &header, sizeof header);
  for (const Elf64_Shdr& one : table) AppendRaw(file, one);
  return file;
}

std::unique_ptr<ElfFile> ElfAround(std::span<const NamedBytes> sections) {
  std::vector<NamedBytes> empty;
  for (const NamedBytes& one : sections) empty.push_back({one.name, " "});
  std::unique_ptr<ElfFile> file = *ElfFile::FromBytes(BuildElf(empty));
  std::vector<ElfFile::Section> built = file->Sections();
  for (size_t i = 0; i < sections.size(); ++i) ElfFile::Replace(built[i + 1], sections[i].bytes);
  return file;
}

}  // namespace pmukit::internal
