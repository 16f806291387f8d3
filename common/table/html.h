#ifndef PMUKIT_COMMON_TABLE_HTML_H_
#define PMUKIT_COMMON_TABLE_HTML_H_

#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "pmukit/common/table/report.h"

namespace pmukit::internal {

// For between tags, not for an attribute.
std::string HtmlText(std::string_view text);

// What text would show, as tables that sort by any heading.
std::string RenderHtml(const Report& report);

// What ties a table's rows, by their numbers from 0, to the rest of a page. All give "" for none.
struct RowLinks {
  std::function<std::string(size_t row)> id = {};
  // The id that the cell under this heading leads to. Ids hold only letters, digits and '-'.
  std::function<std::string(size_t row, std::string_view heading)> target = {};
  bool sorts = true;  // Or else the order of the rows is part of what they say.
};
std::string RenderHtml(const Table& table, const RowLinks& links);

std::string HtmlParagraph(std::string_view text);
std::string HtmlWarnings(std::span<const std::string> warnings);

// A whole page that loads nothing else. `body` is HTML.
std::string HtmlDocument(std::string_view title, std::string_view body);

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_TABLE_HTML_H_
