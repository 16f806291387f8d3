#ifndef PMUKIT_COMMON_BINARY_SYMBOL_TABLE_H_
#define PMUKIT_COMMON_BINARY_SYMBOL_TABLE_H_

#include <cstdint>
#include <string_view>
#include <vector>

namespace pmukit::internal {

// Named ranges of addresses. The names must outlive it.
class SymbolTable {
 public:
  enum class Binding : uint8_t { kGlobal, kLocal, kWeak };
  struct Symbol {
    uint64_t start;
    uint64_t size;  // With 0, it reaches to the next symbol, or to `limit`.
    std::string_view name;
    Binding binding = Binding::kGlobal;
    bool is_stub = false;  // It only leads to the function of that name.
    uint64_t limit = UINT64_MAX;
  };

  SymbolTable() = default;
  // Of several names for one address, it takes the one that perf would.
  explicit SymbolTable(std::vector<Symbol> symbols);

  // Null if there is none.
  const Symbol* Find(uint64_t address) const;

 private:
  struct Entry {
    uint64_t start;
    size_t index;
  };

  std::vector<Symbol> symbols_;
  std::vector<Entry> entries_;  // One for each start, in order.
};

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_BINARY_SYMBOL_TABLE_H_
