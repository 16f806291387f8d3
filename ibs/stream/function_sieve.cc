#include "pmukit/ibs/stream/function_sieve.h"

#include "pmukit/common/base/status_macros.h"

namespace pmukit::ibs::internal {

absl::Status FunctionSieve::Judge(std::span<const Place> places) {
  functions_.Open();
  numbers_ = functions_.NumbersOf(
      places, [](size_t) { return Moment{.time = 0}; }, [](size_t) { return uint64_t{0}; });
  functions_.Share();
  const std::span<KnownPlace* const> unjudged = functions_.known().subspan(verdicts_.size());
  PMUKIT_RETURN_IF_ERROR(namer_.Name(unjudged, 1));
  for (const KnownPlace* const function : unjudged) verdicts_.push_back(test_.Passes(*function));
  return absl::OkStatus();
}

}  // namespace pmukit::ibs::internal
