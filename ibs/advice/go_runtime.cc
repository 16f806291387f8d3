#include "pmukit/ibs/advice/go_runtime.h"

#include <algorithm>
#include <string_view>

namespace pmukit::ibs::internal {

std::optional<Remedy> RemedyInGoRuntime(const Spot& spot) {
  constexpr std::string_view kCollector[] = {
      "runtime.scan",    "runtime.greyobject",         "runtime.findObject",
      "runtime.gcDrain", "runtime.tryDeferToSpanScan", "internal/runtime/gc/"};
  const std::string_view function = *spot.code->function->name;
  if (std::ranges::any_of(kCollector,
                          [&](std::string_view one) { return function.starts_with(one); })) {
    return Remedy{"pool",
                  "This is Go's garbage collector. Keep many small objects in one slice, linked by "
                  "indexes in place of pointers, since it passes over data without pointers. Or "
                  "raise GOGC, so that it runs less often."};
  }
  if (function.starts_with("runtime.duffcopy")) {
    return Remedy{"narrow",
                  "Go copies whole structs here, as `for _, item := range items` does. Write `for "
                  "i := range items`, and read only the members of `items[i]` that are needed."};
  }
  return std::nullopt;
}

}  // namespace pmukit::ibs::internal
