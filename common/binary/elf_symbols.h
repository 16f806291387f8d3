#ifndef PMUKIT_COMMON_BINARY_ELF_SYMBOLS_H_
#define PMUKIT_COMMON_BINARY_ELF_SYMBOLS_H_

#include <vector>

#include "absl/functional/function_ref.h"
#include "pmukit/common/binary/elf_file.h"
#include "pmukit/common/binary/symbol_table.h"

// The names that an ELF file has for its code. They are mangled, and live as long as the file.
namespace pmukit::internal {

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

#endif  // PMUKIT_COMMON_BINARY_ELF_SYMBOLS_H_
