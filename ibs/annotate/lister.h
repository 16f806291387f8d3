#ifndef PMUKIT_IBS_ANNOTATE_LISTER_H_
#define PMUKIT_IBS_ANNOTATE_LISTER_H_

#include "pmukit/ibs/annotate/annotate.h"
#include "pmukit/ibs/annotate/function_samples.h"

namespace pmukit::ibs::internal {

// Joins a function's samples with its code. `sources` may be null.
AnnotatedFunction ListingOf(const Analysis& analysis, const FunctionSamples& samples,
                            SourceFiles* sources);

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_ANNOTATE_LISTER_H_
