#ifndef PMUKIT_IBS_ANNOTATE_REPORT_H_
#define PMUKIT_IBS_ANNOTATE_REPORT_H_

#include <span>
#include <string>

#include "pmukit/common/document/document.h"
#include "pmukit/common/document/report_format.h"
#include "pmukit/common/document/row_builder.h"
#include "pmukit/ibs/annotate/annotate.h"

namespace pmukit::ibs {

// What `ibs annotate` prints, for functions that Annotate gave for this analysis.
std::string RenderAnnotation(const Analysis& analysis, std::span<const AnnotatedFunction> functions,
                             ReportFormat format);

namespace internal {

// What that writes. The functions must outlive it. If it `folds`, people see each cold stretch as
// one row.
pmukit::internal::Document DocumentOf(const Analysis& analysis,
                                      std::span<const AnnotatedFunction> functions, bool for_people,
                                      bool folds = true);

// A listing's columns for people: how much of its function a row has, and why.
void AddShares(pmukit::internal::RowBuilder& rows, const AnnotatedFunction& function,
               const AnnotatedInstruction& one);
void AddCauses(pmukit::internal::RowBuilder& rows, const AnnotatedInstruction& one);

// Such as "120 samples, in /bin/app".
std::string CaptionOf(const AnnotatedFunction& function);

}  // namespace internal
}  // namespace pmukit::ibs

#endif  // PMUKIT_IBS_ANNOTATE_REPORT_H_
