#ifndef PMUKIT_COMMON_BINARY_ELF_FILE_H_
#define PMUKIT_COMMON_BINARY_ELF_FILE_H_

#include <gelf.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace pmukit::internal {

// The container of a program, a library or a debug file. It holds no descriptor open. Views live as
// long as it does. It is for one thread at a time, but any may call AddressOf.
class ElfFile {
 public:
  struct Section {
    std::string_view name;
    GElf_Shdr header;
    Elf_Scn* handle;
  };

  // Null unless `path` is a regular file in ELF format.
  static std::unique_ptr<ElfFile> Open(const std::string& path);

  std::string_view bytes() const;
  std::string build_id() const;  // In hex.
  // The name of its debug file, which is empty if it has none, and that file's checksum.
  std::pair<std::string_view, uint32_t> debug_link() const;
  uint32_t Checksum() const;

  // The address that the linker gave to a byte of the file, if it is loaded.
  std::optional<uint64_t> AddressOf(uint64_t file_offset) const;

  // By their numbers. A damaged one is of type SHT_NULL.
  std::vector<Section> Sections() const;
  // From a section of strings. Empty if it is not there.
  std::string_view TextAt(size_t section, size_t offset) const;
  Elf* handle() const { return elf_.get(); }

 private:
  ElfFile() = default;

  std::unique_ptr<Elf, int (*)(Elf*)> elf_{nullptr, elf_end};
  std::vector<GElf_Phdr> segments_;
};

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_BINARY_ELF_FILE_H_
