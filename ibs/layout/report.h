#ifndef PMUKIT_IBS_LAYOUT_REPORT_H_
#define PMUKIT_IBS_LAYOUT_REPORT_H_

#include <cstddef>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "pmukit/common/document/document.h"
#include "pmukit/common/document/report_format.h"
#include "pmukit/ibs/layout/layout.h"
#include "pmukit/ibs/report/report.h"

// What `ibs layout` prints. These fail as the functions of layout.h do.
namespace pmukit::ibs {

// Whatever is left empty is as in the command.
struct LayoutOptions {
  std::optional<std::string> type = {};  // Without one, it is the ranking.
  std::optional<size_t> top = {};        // The most types to rank.
};

absl::StatusOr<std::string> RenderLayouts(const Analysis& analysis, const LayoutOptions& options,
                                          ReportFormat format);

namespace internal {

// What that writes, and the same as a page.
absl::StatusOr<pmukit::internal::Document> DocumentOf(const Analysis& analysis,
                                                      const LayoutOptions& options,
                                                      bool for_people);
absl::StatusOr<pmukit::internal::Document> PageOf(const Analysis& analysis,
                                                  const LayoutOptions& options,
                                                  const PageText& text);

}  // namespace internal
}  // namespace pmukit::ibs

#endif  // PMUKIT_IBS_LAYOUT_REPORT_H_
