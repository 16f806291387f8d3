#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <string_view>

#include "pmukit/ibs/symbols/kallsyms.h"
#include "pmukit/ibs/symbols/symbol_lists.h"

namespace pmukit::ibs::internal {

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  const auto map = JitMap::Read(Input::FromView("in", text));
  const auto kernel = Kallsyms::Read(Input::FromView("in", text));
  for (const absl::Status& status : {map.status(), kernel.status()}) {
    if (!status.ok() && !status.message().starts_with("in:")) std::abort();
  }
  const auto is_in_text = [&](std::string_view name) { return text.find(name) != text.npos; };
  const uint64_t anchor = kernel.ok() ? (*kernel)->AddressOf("_text").value_or(0) : 0;
  for (const uint64_t address : {anchor, anchor + size, uint64_t{0x401000} + size, UINT64_MAX}) {
    const bool may_be_mangled = is_in_text("_");
    if (map.ok() && !is_in_text((*map)->FunctionAt(address).name) && !may_be_mangled) std::abort();
    if (!kernel.ok()) continue;
    for (const std::string_view name : (*kernel)->Find(address).names) {
      if (!is_in_text(name)) std::abort();
    }
  }
  return 0;
}

}  // namespace pmukit::ibs::internal
