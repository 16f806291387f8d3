#ifndef PMUKIT_COMMON_BINARY_SYMBOL_TABLE_H_
#define PMUKIT_COMMON_BINARY_SYMBOL_TABLE_H_

#include <cstdint>
#include <span>
#include <vector>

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
};

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_BINARY_SYMBOL_TABLE_H_
