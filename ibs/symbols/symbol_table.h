#ifndef PMUKIT_IBS_SYMBOLS_SYMBOL_TABLE_H_
#define PMUKIT_IBS_SYMBOLS_SYMBOL_TABLE_H_

#include <cstdint>
#include <string_view>
#include <vector>

namespace pmukit::ibs::internal {

// Named ranges of addresses. The names must outlive it.
class SymbolTable {
 public:
  enum class Binding : uint8_t { kGlobal, kLocal, kWeak };
  struct Symbol {
    uint64_t start;
    uint64_t size;  // With 0, it reaches to the next symbol, or to `limit`.
    std::string_view name;
    Binding binding = Binding::kGlobal;
    uint64_t limit = UINT64_MAX;
  };

  SymbolTable() = default;
  // Of several names for one address, it takes the one that perf would.
  explicit SymbolTable(std::vector<Symbol> symbols);

  // Empty if there is none.
  std::string_view Find(uint64_t address) const;

 private:
  std::vector<Symbol> symbols_;
};

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_SYMBOLS_SYMBOL_TABLE_H_
