#include <sys/mman.h>

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <string_view>
#include <vector>

#include "absl/strings/str_cat.h"
#include "pmukit/common/binary/demangle.h"
#include "pmukit/common/io/descriptor.h"
#include "pmukit/ibs/symbols/elf_file.h"
#include "pmukit/ibs/symbols/symbol_table.h"

namespace pmukit::ibs::internal {

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  const pmukit::internal::Descriptor memory(memfd_create("binary", 0));
  if (!memory.WriteAll(bytes, "binary").ok()) std::abort();
  const std::unique_ptr<ElfFile> file =
      ElfFile::Open(absl::StrCat("/proc/self/fd/", memory.number()));
  if (file == nullptr) return 0;
  if (file->build_id().size() > 2 * size || file->debug_link().first.size() > size) std::abort();

  std::vector<SymbolTable::Symbol> symbols;
  file->AddFunctions(symbols);
  file->AddStubs(symbols);
  const SymbolTable table(symbols);
  for (const SymbolTable::Symbol& symbol : symbols) {
    const uint64_t address = file->AddressOf(symbol.start).value_or(symbol.start);
    const std::string_view name = table.Find(address);
    if (pmukit::internal::Demangled(name).empty() != name.empty()) std::abort();
    file->LineAt(address);
  }
  return 0;
}

}  // namespace pmukit::ibs::internal
