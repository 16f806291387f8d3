#include "pmukit/common/binary/demangle.h"

#include "pmukit/common/binary/demanglers.h"

namespace pmukit::internal {

std::string Demangled(std::string_view symbol) {
  // Rust's older mangling is a C++ name whose last part is a hash.
  const bool maybe_rust =
      symbol.starts_with("_R") ||
      (symbol.starts_with("_ZN") && symbol.find("17h") != std::string_view::npos);
  const bool maybe_cxx = symbol.starts_with("_Z");
  if (!(maybe_rust || maybe_cxx) || symbol.size() > kPmukitLongestSymbol)
    return std::string(symbol);
  char terminated[kPmukitLongestSymbol + 1];
  terminated[symbol.copy(terminated, symbol.find('@'))] = '\0';  // Without its version.
  char name[kPmukitLongestName];
  size_t size = maybe_rust ? PmukitDemangleRust(terminated, name) : 0;
  if (size == 0 && maybe_cxx) size = PmukitDemangleCxx(terminated, name);
  return size == 0 ? std::string(symbol) : std::string(name, size);
}

}  // namespace pmukit::internal
