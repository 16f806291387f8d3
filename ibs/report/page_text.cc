#include "pmukit/ibs/report/page_text.h"

#include <set>
#include <string_view>

#include "absl/strings/str_join.h"

namespace pmukit::ibs {

using pmukit::internal::Document;
using pmukit::internal::Paragraph;
using Style = pmukit::internal::Phrase::Style;

Document internal::BeginPage(const PageText& text, std::span<const std::string> more_warnings) {
  Document page = {.warnings = text.warnings, .title = text.title};
  std::set<std::string_view> seen(text.warnings.begin(), text.warnings.end());
  for (const std::string& warning : more_warnings) {
    if (seen.insert(warning).second) page.warnings.push_back(warning);
  }
  if (text.filters.empty()) return page;
  page.parts.emplace_back(Paragraph{{{"Filtered: ", Style::kStrong},
                                     {"this page has only the samples that pass "},
                                     {absl::StrJoin(text.filters, " "), Style::kCode},
                                     {", and every share is of those."}},
                                    Paragraph::Kind::kWarning});
  return page;
}

}  // namespace pmukit::ibs
