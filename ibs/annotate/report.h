#ifndef PMUKIT_IBS_ANNOTATE_REPORT_H_
#define PMUKIT_IBS_ANNOTATE_REPORT_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

#include "pmukit/common/document/document.h"
#include "pmukit/common/document/report_format.h"
#include "pmukit/ibs/annotate/annotate.h"

namespace pmukit::ibs {

// What `ibs annotate` prints, for functions that Annotate gave for this analysis.
std::string RenderAnnotation(const Analysis& analysis, std::span<const AnnotatedFunction> functions,
                             ReportFormat format);

namespace internal {

// What that writes. The functions must outlive it.
pmukit::internal::Document DocumentOf(const Analysis& analysis,
                                      std::span<const AnnotatedFunction> functions,
                                      bool for_people);

// A function for people: each source line, and under it the instructions that came from it. It
// leaves out those that are further than `reach` from any sample.
pmukit::internal::Table ListingTable(const AnnotatedFunction& function, size_t reach = SIZE_MAX);

// Such as "120 samples, with 35.0% of the miss latency, in /bin/app".
std::string CaptionOf(const AnnotatedFunction& function, double all_miss_latency);

}  // namespace internal
}  // namespace pmukit::ibs

#endif  // PMUKIT_IBS_ANNOTATE_REPORT_H_
