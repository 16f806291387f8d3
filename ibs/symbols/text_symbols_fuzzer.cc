#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <string_view>

#include "pmukit/ibs/symbols/text_symbols.h"

namespace pmukit::ibs::internal {

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  const absl::StatusOr<JitMap> map = JitMap::Read(Input::FromView("in", text));
  const absl::StatusOr<Kallsyms> kernel = Kallsyms::Read(Input::FromView("in", text));
  for (const absl::Status& status : {map.status(), kernel.status()}) {
    if (!status.ok() && !status.message().starts_with("in:")) std::abort();
  }
  const uint64_t anchor = kernel.ok() ? kernel->AddressOf("_text").value_or(0) : 0;
  for (const uint64_t address : {anchor, anchor + size, uint64_t{0x401000} + size, UINT64_MAX}) {
    for (const std::string_view name :
         {map.ok() ? map->Find(address) : "", kernel.ok() ? kernel->Find(address, "") : "",
          kernel.ok() ? kernel->Find(address, "kvm") : ""}) {
      if (text.find(name) == std::string_view::npos) std::abort();
    }
  }
  return 0;
}

}  // namespace pmukit::ibs::internal
