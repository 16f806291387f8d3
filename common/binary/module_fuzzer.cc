#include <sys/mman.h>

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "pmukit/common/binary/elf_symbols.h"
#include "pmukit/common/binary/module.h"
#include "pmukit/common/io/descriptor.h"

namespace pmukit::internal {

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  const Descriptor memory(memfd_create("binary", 0));
  if (!memory.WriteAll(bytes, "binary").ok()) std::abort();
  std::unique_ptr<ElfFile> file = ElfFile::Open(absl::StrCat("/proc/self/fd/", memory.number()));
  if (file == nullptr) return 0;
  if (file->build_id().size() > 2 * size || file->debug_link().first.size() > size) std::abort();

  std::vector<SymbolTable::Symbol> symbols;
  AddFunctions(*file, symbols);
  AddStubs(*file, symbols);
  Module module(std::move(file), nullptr);
  for (const SymbolTable::Symbol& symbol : symbols) {
    if (Demangled(symbol.name).empty() != symbol.name.empty()) std::abort();
    // In a library, addresses and offsets mostly agree.
    module.FunctionAt(symbol.start);
    module.LineAt(symbol.start);
  }
  return 0;
}

}  // namespace pmukit::internal
