#include "pmukit/common/binary/elf_file.h"

#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <zlib.h>

#include <cerrno>
#include <filesystem>
#include <new>
#include <system_error>

#include "absl/strings/escaping.h"
#include "pmukit/common/io/descriptor.h"

namespace pmukit::internal {

std::unique_ptr<ElfFile> ElfFile::Open(const std::string& path) {
  if (std::error_code ignored; !std::filesystem::is_regular_file(path, ignored)) return nullptr;
  [[maybe_unused]] static const unsigned kVersion = elf_version(EV_CURRENT);
  std::unique_ptr<ElfFile> file(new ElfFile());
  const Descriptor descriptor(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  errno = 0;
  file->elf_.reset(elf_begin(descriptor.number(), ELF_C_READ_MMAP, nullptr));
  // A file that could not be mapped must not pass for a missing one.
  if (errno == ENOMEM) throw std::bad_alloc();
  if (elf_kind(file->handle()) != ELF_K_ELF || elf_cntl(file->handle(), ELF_C_FDREAD) != 0) {
    return nullptr;
  }
  GElf_Phdr segment;
  for (int i = 0; gelf_getphdr(file->handle(), i, &segment) != nullptr; ++i) {
    if (segment.p_type == PT_LOAD) file->segments_.push_back(segment);
  }
  return file;
}

std::string_view ElfFile::bytes() const {
  size_t size = 0;
  const char* const start = elf_rawfile(handle(), &size);
  return {start, size};
}

std::string ElfFile::build_id() const {
  const void* id = nullptr;
  const ssize_t size = dwelf_elf_gnu_build_id(handle(), &id);
  return size > 0
             ? absl::BytesToHexString({static_cast<const char*>(id), static_cast<size_t>(size)})
             : "";
}

std::pair<std::string_view, uint32_t> ElfFile::debug_link() const {
  GElf_Word checksum = 0;
  const char* const name = dwelf_elf_gnu_debuglink(handle(), &checksum);
  return {name != nullptr ? name : "", checksum};
}

uint32_t ElfFile::Checksum() const {
  return crc32_z(0, reinterpret_cast<const Bytef*>(bytes().data()), bytes().size());
}

std::optional<uint64_t> ElfFile::AddressOf(uint64_t file_offset) const {
  for (const GElf_Phdr& segment : segments_) {
    if (file_offset - segment.p_offset < segment.p_filesz) {
      return file_offset - segment.p_offset + segment.p_vaddr;
    }
  }
  return std::nullopt;
}

std::vector<ElfFile::Section> ElfFile::Sections() const {
  size_t names = 0;
  elf_getshdrstrndx(handle(), &names);
  std::vector<Section> sections(1);
  for (Elf_Scn* next = nullptr; (next = elf_nextscn(handle(), next)) != nullptr;) {
    Section& section = sections.emplace_back();
    if (gelf_getshdr(next, &section.header) == nullptr) continue;
    section.name = TextAt(names, section.header.sh_name);
    section.handle = next;
  }
  return sections;
}

std::string_view ElfFile::TextAt(size_t section, size_t offset) const {
  const char* const text = elf_strptr(handle(), section, offset);
  return text != nullptr ? text : "";
}

}  // namespace pmukit::internal
