#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "pmukit/common/binary/module.h"
#include "pmukit/common/binary/symbol_table.h"

namespace pmukit::internal {

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  auto file = ElfFile::FromBytes(std::string(bytes));
  if (!file.ok()) return 0;
  if ((*file)->build_id().size() > 2 * size || (*file)->debug_link().first.size() > size)
    std::abort();

  std::vector<SymbolTable::Symbol> symbols;
  AddFunctions(**file, symbols);
  Module module(*std::move(file), nullptr);
  for (const SymbolTable::Symbol& symbol : symbols) {
    // In a library, addresses and offsets mostly agree.
    for (const uint64_t offset :
         {symbol.start, symbol.start + (symbol.size / 2), symbol.start + symbol.size}) {
      module.Calls(offset, module.AliasesAt(offset));
      module.AliasesAt(offset);
      module.LineAt(offset);
      module.InlinedAt(offset);
      Registers registers;
      if (const auto rule = module.UnwindRuleAt(offset)) rule->Apply(registers, {0, bytes});
    }
  }
  return 0;
}

}  // namespace pmukit::internal
