#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <string_view>
#include <utility>
#include <vector>

#include "pmukit/common/binary/module.h"
#include "pmukit/common/binary/symbol_table.h"
#include "pmukit/common/binary/test_fuzz_input.h"

namespace pmukit::internal {

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  std::unique_ptr<ElfFile> file = test::BinaryIn(bytes);
  if (file == nullptr) return 0;
  if (file->build_id().size() > 2 * size || file->debug_link().first.size() > size) std::abort();

  const std::vector<SymbolTable::Symbol> symbols = test::FunctionsOf(*file, SIZE_MAX);
  Module module = test::ModuleOf(std::move(file), bytes);
  for (const SymbolTable::Symbol& symbol : symbols) {
    for (const uint64_t offset :
         {symbol.start, symbol.start + (symbol.size / 2), symbol.start + symbol.size}) {
      module.Calls(offset, module.AliasesAt(offset));
      module.FunctionAt(offset);
      module.LineAt(offset);
      module.InlinedAt(offset);
      Registers registers;
      if (const auto rule = module.UnwindRuleAt(offset)) rule->Apply(registers, {0, bytes});
    }
  }
  return 0;
}

}  // namespace pmukit::internal
