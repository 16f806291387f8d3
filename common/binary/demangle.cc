#include "pmukit/common/binary/demangle.h"

#include "pmukit/common/binary/demanglers.h"

namespace pmukit::internal {

std::string Demangled(std::string_view symbol) {
  if (!symbol.starts_with("_Z") || symbol.size() > kPmukitLongestSymbol) return std::string(symbol);
  char terminated[kPmukitLongestSymbol + 1];
  terminated[symbol.copy(terminated, symbol.size())] = '\0';
  char name[kPmukitLongestName];
  const size_t size = PmukitDemangleCxx(terminated, name);
  return size == 0 ? std::string(symbol) : std::string(name, size);
}

}  // namespace pmukit::internal
