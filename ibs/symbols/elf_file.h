#ifndef PMUKIT_IBS_SYMBOLS_ELF_FILE_H_
#define PMUKIT_IBS_SYMBOLS_ELF_FILE_H_

#include <elfutils/libdw.h>
#include <gelf.h>

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "pmukit/ibs/symbols/address_space.h"
#include "pmukit/ibs/symbols/symbol_table.h"

namespace pmukit::ibs::internal {

// A program, a library or a debug file. Views live as long as it does.
class ElfFile {
 public:
  // Null unless `path` is a regular file in ELF format.
  static std::unique_ptr<ElfFile> Open(const std::string& path);

  std::string build_id() const;  // In hex.
  // The name of its debug file, which is empty if it has none, and that file's checksum.
  std::pair<std::string_view, uint32_t> debug_link() const;
  uint32_t Checksum() const;

  std::optional<uint64_t> AddressOf(uint64_t file_offset) const;
  void AddFunctions(std::vector<SymbolTable::Symbol>& symbols) const;
  // On x86-64: one "NAME@plt" for each stub.
  void AddStubs(std::vector<SymbolTable::Symbol>& symbols);
  // "FILE:LINE", or "".
  std::string LineAt(uint64_t address);

 private:
  ElfFile() = default;
  void ForEachSection(auto visit) const;

  std::unique_ptr<Elf, int (*)(Elf*)> elf_{nullptr, elf_end};
  std::unique_ptr<Dwarf, int (*)(Dwarf*)> dwarf_{nullptr, dwarf_end};
  std::optional<AddressSpace<Dwarf_Die>> units_;
  std::deque<std::string> stub_names_;
};

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_SYMBOLS_ELF_FILE_H_
