#include "pmukit/ibs/annotate/annotate.h"

#include <algorithm>

#include "pmukit/common/base/status_macros.h"
#include "pmukit/ibs/annotate/function_samples.h"
#include "pmukit/ibs/annotate/lister.h"

namespace pmukit::ibs {

absl::StatusOr<std::vector<AnnotatedFunction>> Annotate(const Analysis& analysis,
                                                        SourceFiles* sources, size_t most) {
  PMUKIT_ASSIGN_OR_RETURN(const std::vector<internal::FunctionSamples> sampled,
                          internal::SamplesByFunction(analysis));
  std::vector<AnnotatedFunction> functions;
  for (size_t i = 0; i < std::min(most, sampled.size()); ++i)
    functions.push_back(ListingOf(analysis, sampled[i], sources));
  return functions;
}

}  // namespace pmukit::ibs
