#include "pmukit/common/binary/elf_file.h"

#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include <cerrno>
#include <new>

#include "absl/strings/escaping.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/common/io/descriptor.h"

namespace pmukit::internal {
namespace {

void StartLibelf() { [[maybe_unused]] static const unsigned kVersion = elf_version(EV_CURRENT); }

absl::Status CannotRead() {
  if (errno == ENOENT || errno == ENOTDIR) return absl::NotFoundError("it was not found");
  return absl::FailedPreconditionError(absl::ErrnoToStatus(errno, "it cannot be read").message());
}

}  // namespace

absl::StatusOr<std::unique_ptr<ElfFile>> ElfFile::Open(const std::string& path) {
  struct stat status = {};
  if (stat(path.c_str(), &status) != 0) return CannotRead();
  // A capture can name anything, such as a pipe that would never end.
  if (!S_ISREG(status.st_mode)) {
    return absl::FailedPreconditionError(S_ISDIR(status.st_mode) ? "it is a folder"
                                                                 : "it is no regular file");
  }
  const Descriptor descriptor(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!descriptor.is_open() || fstat(descriptor.number(), &status) != 0) return CannotRead();
  StartLibelf();
  std::unique_ptr<ElfFile> file(new ElfFile());
  file->owner_ = status.st_uid;
  errno = 0;
  Elf* const elf = elf_begin(descriptor.number(), ELF_C_READ_MMAP, nullptr);
  // A file that could not be mapped must not pass for a damaged one.
  if (errno == ENOMEM) {
    elf_end(elf);
    throw std::bad_alloc();
  }
  file->is_mapped_ = errno == 0;  // Otherwise libelf may read it into the heap.
  elf_cntl(elf, ELF_C_FDREAD);
  PMUKIT_RETURN_IF_ERROR(file->Start(elf));
  return file;
}

absl::StatusOr<std::unique_ptr<ElfFile>> ElfFile::FromBytes(std::string bytes) {
  StartLibelf();
  std::unique_ptr<ElfFile> file(new ElfFile());
  std::string& kept = file->buffer_ = std::move(bytes);
  PMUKIT_RETURN_IF_ERROR(file->Start(elf_memory(kept.data(), kept.size())));
  return file;
}

absl::Status ElfFile::Start(Elf* elf) {
  elf_.reset(elf);
  if (elf_kind(elf) != ELF_K_ELF) return absl::FailedPreconditionError("it is no ELF file");
  size_t size = 0;
  const char* const start = elf_rawfile(elf, &size);
  bytes_ = {start, size};
  GElf_Phdr segment;
  for (int i = 0; gelf_getphdr(elf, i, &segment) != nullptr; ++i) {
    if (segment.p_type == PT_LOAD) segments_.push_back(segment);
    if (segment.p_type == PT_TLS) thread_segment_ = segment;
  }
  return absl::OkStatus();
}

bool ElfFile::is_x86_64() const {
  GElf_Ehdr header;
  return gelf_getehdr(handle(), &header) != nullptr && header.e_machine == EM_X86_64;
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
  return crc32_z(0, reinterpret_cast<const Bytef*>(bytes_.data()), bytes_.size());
}

std::optional<uint64_t> ElfFile::AddressOf(uint64_t file_offset) const {
  for (const GElf_Phdr& segment : segments_) {
    if (file_offset - segment.p_offset < segment.p_filesz) {
      return file_offset - segment.p_offset + segment.p_vaddr;
    }
  }
  return std::nullopt;
}

std::optional<uint64_t> ElfFile::OffsetOf(uint64_t address) const {
  for (const GElf_Phdr& segment : segments_) {
    if (address - segment.p_vaddr < segment.p_filesz) {
      return address - segment.p_vaddr + segment.p_offset;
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
    const char* const name = elf_strptr(handle(), names, section.header.sh_name);
    section.name = name != nullptr ? name : "";
    section.handle = next;
  }
  return sections;
}

std::optional<ElfFile::Section> ElfFile::FindSection(std::string_view name) const {
  for (const Section& section : Sections()) {
    if (section.name == name && section.header.sh_type != SHT_NOBITS) return section;
  }
  return std::nullopt;
}

std::string_view ElfFile::ContentsOf(const Section& section) {
  const Elf_Data* const data = elf_getdata(section.handle, nullptr);
  if (data == nullptr || data->d_buf == nullptr) return {};
  return {static_cast<const char*>(data->d_buf), data->d_size};
}

void ElfFile::Replace(Section& section, std::string_view contents) {
  // Older versions of libdw read the first, and newer ones the second.
  for (Elf_Data* const data :
       {elf_getdata(section.handle, nullptr), elf_rawdata(section.handle, nullptr)}) {
    if (data == nullptr) return;
    data->d_buf = const_cast<char*>(contents.data());
    data->d_size = contents.size();
    data->d_type = ELF_T_BYTE;
  }
  if ((section.header.sh_flags & SHF_COMPRESSED) == 0) return;
  section.header.sh_flags &= ~SHF_COMPRESSED;
  gelf_update_shdr(section.handle, &section.header);
}

void ElfFile::Release(std::string_view part) const {
  // libelf copies a section that is not aligned.
  const size_t offset =
      reinterpret_cast<uintptr_t>(part.data()) - reinterpret_cast<uintptr_t>(bytes_.data());
  if (!is_mapped_ || offset >= bytes_.size()) return;
  const size_t start = offset - (offset % getpagesize());
  madvise(const_cast<char*>(bytes_.data()) + start, offset + part.size() - start, MADV_DONTNEED);
}

}  // namespace pmukit::internal
