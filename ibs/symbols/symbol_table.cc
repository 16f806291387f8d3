#include "pmukit/ibs/symbols/symbol_table.h"

#include <algorithm>
#include <iterator>
#include <tuple>
#include <utility>

namespace pmukit::ibs::internal {

SymbolTable::SymbolTable(std::vector<Symbol> symbols) : symbols_(std::move(symbols)) {
  std::ranges::stable_sort(symbols_, [](const Symbol& a, const Symbol& b) {
    const auto rank = [](const Symbol& one) {
      return std::tuple(one.size == 0, one.binding, one.name.find_first_not_of('_'),
                        ~one.name.size());
    };
    return a.start != b.start ? a.start < b.start : rank(a) < rank(b);
  });
  symbols_.erase(std::ranges::unique(symbols_, {}, &Symbol::start).begin(), symbols_.end());
  // A label inside a function does not end it.
  uint64_t covered = 0;
  std::erase_if(symbols_, [&](const Symbol& one) {
    if (one.size != 0) covered = one.start + one.size;
    return one.size == 0 && one.start < covered;
  });
}

std::string_view SymbolTable::Find(uint64_t address) const {
  const auto after = std::ranges::upper_bound(symbols_, address, {}, &Symbol::start);
  if (after == symbols_.begin()) return {};
  const Symbol& symbol = *std::prev(after);
  return (symbol.size != 0 ? address - symbol.start < symbol.size : address < symbol.limit)
             ? symbol.name
             : "";
}

}  // namespace pmukit::ibs::internal
