#ifndef PMUKIT_IBS_DIFF_REPORT_H_
#define PMUKIT_IBS_DIFF_REPORT_H_

#include <cstddef>
#include <optional>
#include <string>

#include "pmukit/common/document/document.h"
#include "pmukit/common/document/report_format.h"
#include "pmukit/ibs/diff/diff.h"
#include "pmukit/ibs/report/report.h"

namespace pmukit::ibs {

// What `ibs diff` prints, with up to `top` groups: by default 20 in text, and otherwise all.
std::string RenderDiff(const Diff& diff, ReportFormat format, std::optional<size_t> top = {});

// One self-contained page, with a chart and a table of up to `top` groups.
std::string DiffPage(const Diff& diff, const PageText& text, size_t top);

namespace internal {

// What those two write. People see no group that is 0 on both sides.
pmukit::internal::Document DocumentOf(const Diff& diff, std::optional<size_t> top, bool for_people);
pmukit::internal::Document PageOf(const Diff& diff, const PageText& text, size_t top);

// A group's key, for people.
std::string LabelOf(const Change& group);

}  // namespace internal
}  // namespace pmukit::ibs

#endif  // PMUKIT_IBS_DIFF_REPORT_H_
