#include "pmukit/ibs/report/page_text.h"

#include <set>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "pmukit/common/table/html.h"
#include "pmukit/common/text/quote.h"

namespace pmukit::ibs {

std::string internal::HeadOf(const PageText& text, std::span<const std::string> more_warnings) {
  std::vector<std::string> warnings = text.warnings;
  std::set<std::string_view> seen(text.warnings.begin(), text.warnings.end());
  for (const std::string& warning : more_warnings) {
    if (seen.insert(warning).second) warnings.push_back(warning);
  }
  const std::string filters = pmukit::internal::Printable(absl::StrJoin(text.filters, " "));
  return absl::StrCat(
      filters.empty()
          ? ""
          : absl::StrCat(
                "<p class=warning><b>Filtered:</b> this page has only the samples that pass <code>",
                pmukit::internal::HtmlText(filters), "</code>, and every share is of those.</p>\n"),
      pmukit::internal::HtmlWarnings(warnings));
}

}  // namespace pmukit::ibs
