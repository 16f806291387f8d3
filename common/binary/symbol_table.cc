#include "pmukit/common/binary/symbol_table.h"

#include <algorithm>
#include <iterator>
#include <tuple>
#include <utility>

#include "pmukit/common/base/radix_sort.h"

namespace pmukit::internal {
namespace {

// A linker that folds equal functions can give one address thousands of names.
constexpr ptrdiff_t kMostAliases = 256;

}  // namespace

SymbolTable::SymbolTable(std::vector<Symbol> symbols) : symbols_(std::move(symbols)) {
  RadixSort<Symbol>(symbols_, &Symbol::start);
  // A label inside a function does not end it.
  uint64_t start = 0;
  uint64_t end = 0;
  std::erase_if(symbols_, [&](const Symbol& one) {
    if (!one.is_label) std::tie(start, end) = std::pair(one.start, one.start + one.size);
    return one.is_label && one.start > start && one.start < end;
  });
}

SymbolTable::Match SymbolTable::Find(uint64_t address) const {
  const auto after = std::ranges::upper_bound(symbols_, address, {}, &Symbol::start);
  const uint64_t next = after != symbols_.end() ? after->start : UINT64_MAX;
  if (after == symbols_.begin()) return {.end = next};
  const auto first = std::ranges::lower_bound(symbols_.begin(), after, std::prev(after)->start, {},
                                              &Symbol::start);
  const std::span aliases(first, std::min(after - first, kMostAliases));
  const Symbol& best = *std::ranges::min_element(
      aliases, {}, [](const Symbol& one) { return std::pair(one.is_label, one.binding); });
  if (address - best.start >= best.size) return {.end = next};
  return {&best, aliases, std::min(best.start + best.size, next)};
}

}  // namespace pmukit::internal
