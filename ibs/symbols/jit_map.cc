#include "pmukit/ibs/symbols/jit_map.h"

#include <utility>

#include "absl/strings/numbers.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/ibs/symbols/symbol_lines.h"

namespace pmukit::ibs::internal {

absl::StatusOr<std::shared_ptr<JitMap>> JitMap::Read(Input input) {
  PMUKIT_ASSIGN_OR_RETURN(const pmukit::internal::TextFile file, OpenSymbolList(std::move(input)));
  auto map = std::make_shared<JitMap>();
  map->text_ = file.owner();
  map->fault_ =
      ForEachSymbolLine(file, "START SIZE NAME, with numbers in hex", [&](const SymbolLine& line) {
        uint64_t size = 0;
        if (!absl::SimpleHexAtoi(line.second, &size)) return false;
        map->symbols_.Map(line.address, size, line.rest);
        return true;
      });
  if (map->symbols_.empty() && !map->fault_.ok()) return map->fault_;
  return map;
}

pmukit::internal::FunctionSpan JitMap::FunctionAt(uint64_t address) {
  const std::string_view* const symbol = symbols_.Find(address);
  return {symbol != nullptr ? names_.Of(*symbol) : "", address, address + 1};
}

}  // namespace pmukit::ibs::internal
