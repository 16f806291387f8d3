#include "pmukit/common/binary/symbol_table.h"

#include <algorithm>
#include <iterator>
#include <tuple>
#include <utility>

namespace pmukit::internal {

SymbolTable::SymbolTable(std::vector<Symbol> symbols)
    : symbols_(std::move(symbols)), entries_(symbols_.size()) {
  for (size_t i = 0; i < symbols_.size(); ++i) entries_[i] = {symbols_[i].start, i};
  if (!std::ranges::is_sorted(entries_, {}, &Entry::start)) {
    std::ranges::sort(entries_, {}, &Entry::start);
  }
  const auto rank = [&](const Entry& entry) {
    const Symbol& one = symbols_[entry.index];
    return std::tuple(one.size == 0, one.binding, one.name.find_first_not_of('_'), ~one.name.size(),
                      entry.index);
  };
  auto kept = entries_.begin();
  uint64_t covered = 0;
  for (auto next = entries_.begin(); next != entries_.end();) {
    Entry best = *next;
    while (++next != entries_.end() && next->start == best.start) {
      if (rank(*next) < rank(best)) best = *next;
    }
    // A label inside a function does not end it.
    const uint64_t size = symbols_[best.index].size;
    if (size != 0) covered = best.start + size;
    if (size != 0 || best.start >= covered) *kept++ = best;
  }
  entries_.erase(kept, entries_.end());
}

const SymbolTable::Symbol* SymbolTable::Find(uint64_t address) const {
  const auto after = std::ranges::upper_bound(entries_, address, {}, &Entry::start);
  if (after == entries_.begin()) return nullptr;
  const Symbol& symbol = symbols_[std::prev(after)->index];
  return (symbol.size != 0 ? address - symbol.start < symbol.size : address < symbol.limit)
             ? &symbol
             : nullptr;
}

}  // namespace pmukit::internal
