#ifndef PMUKIT_COMMON_BINARY_ELF_FILE_H_
#define PMUKIT_COMMON_BINARY_ELF_FILE_H_

#include <gelf.h>
#include <sys/types.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"

namespace pmukit::internal {

// The container of a program, a library or a debug file. It holds no descriptor open. Views live as
// long as it does. It is for one thread at a time, but any may call AddressOf, OffsetOf, Release
// and bytes.
class ElfFile {
 public:
  struct Section {
    std::string_view name;
    GElf_Shdr header;
    Elf_Scn* handle;
  };

  // A failure gives its cause as a clause, such as "it is no ELF file". Its code is kNotFound only
  // if nothing has that path.
  static absl::StatusOr<std::unique_ptr<ElfFile>> Open(const std::string& path);
  static absl::StatusOr<std::unique_ptr<ElfFile>> FromBytes(std::string bytes);

  std::string_view bytes() const { return bytes_; }
  // Of the file that was opened. It is root for bytes.
  uid_t owner() const { return owner_; }
  bool is_x86_64() const;
  std::string build_id() const;  // In hex.
  // The name of its debug file, which is empty if it has none, and that file's checksum.
  std::pair<std::string_view, uint32_t> debug_link() const;
  uint32_t Checksum() const;

  // Between a byte's place in the file and the address that the linker gave it, if it is loaded.
  std::optional<uint64_t> AddressOf(uint64_t file_offset) const;
  std::optional<uint64_t> OffsetOf(uint64_t address) const;

  // That of its thread-local variables. It is all zeros if there is none.
  const GElf_Phdr& thread_segment() const { return thread_segment_; }

  // By their numbers. A damaged one is of type SHT_NULL.
  std::vector<Section> Sections() const;
  // Only one that has contents.
  std::optional<Section> FindSection(std::string_view name) const;
  bool has_dwarf() const { return FindSection(".debug_info") || FindSection(".zdebug_info"); }
  static std::string_view ContentsOf(const Section& section);
  // Gives a section other contents, which are not compressed, and which the caller keeps.
  static void Replace(Section& section, std::string_view contents);
  // Lets a part of the file leave memory. It can still be read.
  void Release(std::string_view part) const;

  Elf* handle() const { return elf_.get(); }

 private:
  ElfFile() = default;
  absl::Status Start(Elf* elf);

  std::string buffer_;
  bool is_mapped_ = false;
  std::unique_ptr<Elf, int (*)(Elf*)> elf_{nullptr, elf_end};
  std::string_view bytes_;
  uid_t owner_ = 0;
  std::vector<GElf_Phdr> segments_;
  GElf_Phdr thread_segment_ = {};
};

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_BINARY_ELF_FILE_H_
