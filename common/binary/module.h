#ifndef PMUKIT_COMMON_BINARY_MODULE_H_
#define PMUKIT_COMMON_BINARY_MODULE_H_

#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "pmukit/common/binary/debug_info.h"
#include "pmukit/common/binary/demangled_names.h"
#include "pmukit/common/binary/elf_file.h"
#include "pmukit/common/binary/source_line.h"
#include "pmukit/common/binary/symbol_table.h"

namespace pmukit::internal {

// One program or library, with its debug file. It answers by offset in the file, and reads DWARF
// only once that is needed. Any thread may use it.
class Module {
 public:
  // `debug_file` may be null.
  Module(std::unique_ptr<ElfFile> file, std::unique_ptr<ElfFile> debug_file);

  bool has_functions() const { return has_functions_; }

  // Demangled, or "". A stub is "NAME@plt".
  std::string FunctionAt(uint64_t offset);
  SourceLine LineAt(uint64_t offset);

 private:
  const std::unique_ptr<ElfFile> file_;
  const std::unique_ptr<ElfFile> debug_file_;
  bool has_functions_;
  SymbolTable symbols_;
  DemangledNames names_;

  std::mutex debug_info_mutex_;
  std::optional<DebugInfo> debug_info_;
};

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_BINARY_MODULE_H_
