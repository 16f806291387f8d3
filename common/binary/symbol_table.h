#ifndef PMUKIT_COMMON_BINARY_SYMBOL_TABLE_H_
#define PMUKIT_COMMON_BINARY_SYMBOL_TABLE_H_

#include <cstdint>
#include <span>
#include <vector>

#include "absl/functional/function_ref.h"
#include "pmukit/common/base/address_directory.h"
#include "pmukit/common/binary/elf_file.h"

namespace pmukit::internal {

// Named ranges of addresses. The names must outlive it, and are not read until they are needed.
class SymbolTable {
 public:
  enum class Binding : uint8_t { kGlobal, kLocal, kWeak };
  struct Symbol {
    uint64_t start;
    const char* name;
    uint32_t size;  // For a label, which ends at the next symbol, it is the most.
    Binding binding = Binding::kGlobal;
    bool is_label = false;
    bool is_stub = false;  // It only leads to the function of that name.
  };
  struct Match {
    const Symbol* symbol =
        nullptr;  // Of several for one address, the first that binds most strongly.
    std::span<const Symbol> aliases = {};  // All of them.
    uint64_t end = UINT64_MAX;             // The next address with another answer.
  };

  SymbolTable() = default;
  explicit SymbolTable(std::vector<Symbol> symbols);

  Match Find(uint64_t address) const;

 private:
  std::vector<Symbol> symbols_;  // By start.
  AddressDirectory<Symbol, &Symbol::start> directory_;
};

// The names that an ELF file has for its code. They are mangled, and live as long as the file.

// Those with names, from all its tables.
void ForEachSymbol(const ElfFile& file,
                   absl::FunctionRef<void(const GElf_Sym&, const char* name)> visit);

// Enough room for what the two below add.
size_t CountSymbols(const ElfFile& file);

// From its symbol tables.
void AddFunctions(const ElfFile& file, std::vector<SymbolTable::Symbol>& symbols);

// On x86-64: each stub of the procedure linkage table, under the name of the function it leads to.
void AddStubs(const ElfFile& file, std::vector<SymbolTable::Symbol>& symbols);

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_BINARY_SYMBOL_TABLE_H_
