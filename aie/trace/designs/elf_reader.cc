// AMD's assembler wraps an instruction stream in an ELF file, as the section .ctrltext. Only the
// table of sections is read, and without libelf, so that the AI Engine's libraries need no
// elfutils.

#include <elf.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "pmukit/aie/trace/designs/readers.h"
#include "pmukit/common/base/endian.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/common/text/quote.h"

namespace pmukit::aie::trace::internal {
namespace {

using pmukit::internal::LoadLittle;

constexpr std::string_view kStreamSection = ".ctrltext";
constexpr size_t kLongestName = 100;

struct Section {
  std::string_view name;
  uint64_t offset;
  std::string_view bytes;
};

std::optional<std::string_view> Piece(std::string_view bytes, uint64_t offset, uint64_t size) {
  if (offset > bytes.size() || size > bytes.size() - offset) return std::nullopt;
  return bytes.substr(offset, size);
}

// Empty if the file does not hold what its headers say.
template <typename FileHeader, typename SectionHeader, typename Offset>
std::optional<std::vector<Section>> SectionsOf(std::string_view bytes) {
  if (bytes.size() < sizeof(FileHeader)) return std::nullopt;
  const size_t count = LoadLittle<uint16_t>(&bytes[offsetof(FileHeader, e_shnum)]);
  const size_t of_names = LoadLittle<uint16_t>(&bytes[offsetof(FileHeader, e_shstrndx)]);
  const std::optional<std::string_view> table =
      Piece(bytes, LoadLittle<Offset>(&bytes[offsetof(FileHeader, e_shoff)]),
            count * sizeof(SectionHeader));
  if (!table || of_names >= count) return std::nullopt;
  std::vector<Section> sections;
  std::vector<size_t> name_offsets;
  for (size_t i = 0; i < count; ++i) {
    const char* const header = &(*table)[i * sizeof(SectionHeader)];
    const uint64_t offset = LoadLittle<Offset>(header + offsetof(SectionHeader, sh_offset));
    const bool is_empty =
        LoadLittle<uint32_t>(header + offsetof(SectionHeader, sh_type)) == SHT_NOBITS;
    const std::optional<std::string_view> contents =
        is_empty
            ? ""
            : Piece(bytes, offset, LoadLittle<Offset>(header + offsetof(SectionHeader, sh_size)));
    if (!contents) return std::nullopt;
    sections.push_back({"", offset, *contents});
    name_offsets.push_back(LoadLittle<uint32_t>(header + offsetof(SectionHeader, sh_name)));
  }
  const std::string_view names = sections[of_names].bytes;
  for (size_t i = 0; i < count; ++i) {
    const std::string_view name =
        names.substr(std::min(name_offsets[i], names.size()), kLongestName);
    sections[i].name = name.substr(0, name.find('\0'));
  }
  return sections;
}

}  // namespace

absl::StatusOr<std::vector<Configuration>> ReadElf(const std::string& name, std::string_view bytes,
                                                   const GivenDevice& given) {
  const auto error = [&](std::string_view cause) {
    return absl::InvalidArgumentError(absl::StrCat(name, ": ", cause));
  };
  std::optional<std::vector<Section>> sections;
  if (bytes.size() > EI_DATA && bytes[EI_DATA] == ELFDATA2LSB) {
    sections = bytes[EI_CLASS] == ELFCLASS64 ? SectionsOf<Elf64_Ehdr, Elf64_Shdr, uint64_t>(bytes)
                                             : SectionsOf<Elf32_Ehdr, Elf32_Shdr, uint32_t>(bytes);
  }
  if (!sections) return error("this ELF file is cut off, damaged or big-endian");
  std::erase_if(*sections, [](const Section& section) {
    return !section.name.starts_with(kStreamSection) || section.bytes.empty();
  });
  if (sections->empty()) {
    return error(
        "this ELF file has no section .ctrltext, so it holds no instruction stream; a core's "
        "program is no design");
  }
  std::vector<Configuration> all;
  size_t read = 0;
  for (const Section& section : *sections) {
    if ((read += section.bytes.size()) > bytes.size())
      return error("the sections of this ELF file overlap");
    const std::string place =
        absl::StrCat(name, ": section ", pmukit::internal::Quoted(section.name));
    PMUKIT_ASSIGN_OR_RETURN(const Buffer buffer,
                            Buffer::Open(Input::FromView(place, section.bytes)));
    PMUKIT_ASSIGN_OR_RETURN(std::vector<Configuration> some,
                            ReadInstructions(buffer, given, section.offset));
    for (Configuration& configuration : some) {
      if (configuration.units().empty() && configuration.slices.empty()) continue;
      if (sections->size() > 1) configuration.device_name = section.name;
      for (SliceOwner& slice : configuration.slices) slice.device_name = configuration.device_name;
      all.push_back(std::move(configuration));
    }
  }
  return all;
}

}  // namespace pmukit::aie::trace::internal
