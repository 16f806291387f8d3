#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <string>
#include <string_view>

#include "pmukit/common/binary/demangle.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::string_view symbol(reinterpret_cast<const char*>(data), size);
  const std::string name = pmukit::internal::Demangled(symbol);
  if (name.empty() != symbol.empty()) std::abort();
  if (name != symbol && name.size() > (64 << 10)) std::abort();
  return 0;
}
