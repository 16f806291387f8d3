// A program cannot change the loops of Go's runtime, but only how much work it gives them.

#include <algorithm>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "pmukit/ibs/advice/patterns.h"
#include "pmukit/ibs/advice/words.h"

namespace pmukit::ibs::internal {

bool IsGoCollector(const Spot& spot) {
  constexpr std::string_view kCollector[] = {
      "runtime.scan",    "runtime.greyobject",         "runtime.findObject",
      "runtime.gcDrain", "runtime.tryDeferToSpanScan", "internal/runtime/gc/"};
  return std::ranges::any_of(kCollector, [&](std::string_view one) {
    return spot.code->function->name->starts_with(one);
  });
}

Diagnosis DiagnoseGoCollector(const Trouble& /*trouble*/) {
  return {"This is Go's garbage collector, which follows every pointer of the live objects.",
          {{"pool",
            "Keep many small objects in one slice, linked by indexes in place of pointers, since "
            "the collector passes over data without pointers. Or raise GOGC, so that it runs less "
            "often."}}};
}

// Where the capture tells who called it, the spot is that call.
bool IsGoCopy(const Spot& spot) {
  return spot.code->function->name->starts_with("runtime.duffcopy");
}

Diagnosis DiagnoseGoCopy(const Trouble& trouble) {
  return {absl::StrCat("Go copies whole structs here", RangeInWords(trouble, trouble.lead()),
                       ", for a caller that the capture does not tell."),
          {CopyLess(Language::kGo)}};
}

}  // namespace pmukit::ibs::internal
