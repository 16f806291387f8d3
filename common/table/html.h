#ifndef PMUKIT_COMMON_TABLE_HTML_H_
#define PMUKIT_COMMON_TABLE_HTML_H_

#include <string>
#include <string_view>

#include "pmukit/common/table/report.h"

namespace pmukit::internal {

// For between tags, not for an attribute.
std::string HtmlText(std::string_view text);

// What text would show, as tables that sort when a heading is clicked.
std::string RenderHtml(const Report& report);

// A whole page that loads nothing else. `body` is HTML.
std::string HtmlDocument(std::string_view title, std::string_view body);

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_TABLE_HTML_H_
