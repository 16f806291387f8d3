#include "pmukit/ibs/advice/patterns.h"

#include <algorithm>
#include <iterator>

namespace pmukit::ibs::internal {
namespace {

constexpr Pattern kPatterns[] = {
    {.name = "contention",
     .fits = IsContention,
     .diagnose = DiagnoseContention,
     .stalls_others = true},
    {.name = "indirect",
     .fits = IsGoCollector,
     .diagnose = DiagnoseGoCollector,
     .is_one_trouble = true},
    {.name = "stream", .fits = IsGoCopy, .diagnose = DiagnoseGoCopy, .is_one_trouble = true},
    {.name = "chain",
     .fits = IsChain,
     .diagnose = DiagnoseChain,
     .members_miss_together = true,
     .may_need_huge_pages = true},
    {.name = "stride", .fits = IsStride, .diagnose = DiagnoseStride, .may_need_huge_pages = true},
    {.name = "stream", .fits = IsStream, .diagnose = DiagnoseStream},
    {.name = "indirect",
     .fits = IsIndirect,
     .diagnose = DiagnoseIndirect,
     .members_miss_together = true,
     .may_need_huge_pages = true},
};

}  // namespace

const Pattern* PatternOf(const Spot& spot) {
  const Pattern* const found =
      std::ranges::find_if(kPatterns, [&](const Pattern& one) { return one.fits(spot); });
  return found != std::end(kPatterns) ? found : nullptr;
}

}  // namespace pmukit::ibs::internal
