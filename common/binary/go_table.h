#ifndef PMUKIT_COMMON_BINARY_GO_TABLE_H_
#define PMUKIT_COMMON_BINARY_GO_TABLE_H_

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "pmukit/common/binary/elf_file.h"
#include "pmukit/common/binary/source_line.h"
#include "pmukit/common/binary/symbol_table.h"

namespace pmukit::internal {

// The names and lines of a Go program's functions, from the table that its runtime reads, and that
// stripping therefore leaves (.gopclntab). It knows the forms of Go 1.16 and later, and is empty
// for any other file. It never changes.
class GoTable {
 public:
  // `file` must outlive it.
  explicit GoTable(const ElfFile& file);

  bool Has(uint64_t address) const { return FunctionAt(address).has_value(); }
  // Whether it is sure to pass arguments in registers. Go 1.17 does, but has the table of 1.16.
  bool passes_in_registers() const { return version_ >= 18; }
  // Where the descriptors of its types start, or 0.
  uint64_t types_start() const { return types_start_; }
  // Of the function around the address, or "".
  std::string_view NameAt(uint64_t address) const;
  void AddFunctions(std::vector<SymbolTable::Symbol>& symbols) const;
  // Of the innermost inlined code.
  SourceLine LineAt(uint64_t address) const;
  // From the innermost. Only Go 1.18 and later give any.
  std::vector<InlinedCall> InlinedAt(uint64_t address) const;

 private:
  struct Function {
    uint64_t start;
    std::string_view fields;  // Those after its start.
  };

  bool ReadHeader(std::string_view table);
  // Where the code and the functions' data start, from the runtime's record of the module.
  void ReadModuleRecord(uint64_t table_address);
  std::string_view BytesAt(uint64_t address) const;
  uint64_t StartOf(uint64_t number) const;
  Function FunctionOf(uint64_t number) const;
  std::optional<Function> FunctionAt(uint64_t address) const;
  // It is negative if there is none.
  int64_t ValueAt(const Function& function, uint32_t table, uint64_t address) const;
  SourceLine LineAt(const Function& function, uint64_t address) const;

  const ElfFile& file_;
  int version_ = 0;  // Such as 18 for the form of Go 1.18.
  uint64_t count_ = 0;
  uint64_t quantum_ = 1;  // Of which the lengths of instructions are multiples.
  uint64_t code_start_ = 0;
  uint64_t types_start_ = 0;
  std::string_view names_, units_, files_, values_, functions_, function_data_;
};

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_BINARY_GO_TABLE_H_
