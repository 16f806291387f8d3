#include "pmukit/ibs/diff/page.h"

#include <algorithm>
#include <span>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "pmukit/common/table/html.h"
#include "pmukit/common/text/short_name.h"
#include "pmukit/ibs/diff/tables.h"

namespace pmukit::ibs {
namespace {

using pmukit::internal::HtmlParagraph;

constexpr size_t kMostBars = 12;

std::string Bars(std::span<const Change> groups) {
  double largest = 0;
  for (const Change& one : groups)
    largest = std::max({largest, one.before.value_or(0), one.after.value_or(0)});
  if (largest == 0) return "";
  std::string html =
      R"(<style>.bar { height: 9px; margin: 2px 0; background: var(--line) } .after { background: #1f6fb4 } figure p { margin-top: .6em }</style>
<figure><figcaption>The largest differences: before in grey, and after in blue</figcaption>)";
  for (const Change& one : groups) {
    if (one.before.value_or(0) + one.after.value_or(0) == 0) continue;
    const std::string change = one.change ? absl::StrFormat(": %+.1f%%", 100 * *one.change) : "";
    absl::StrAppendFormat(
        &html,
        R"(%s<div class=bar style="width:%.2f%%"></div><div class="bar after" style="width:%.2f%%"></div>)",
        HtmlParagraph(absl::StrCat(pmukit::internal::ShortName(internal::LabelOf(one)), change,
                                   one.significant ? "" : " (not significant)")),
        100 * one.before.value_or(0) / largest, 100 * one.after.value_or(0) / largest);
  }
  return html + "</figure>\n";
}

}  // namespace

std::string DiffPage(const Diff& diff, const PageText& text, size_t top) {
  pmukit::internal::Report report = internal::ReportOf(diff, top, /*for_people=*/true);
  const pmukit::internal::Table groups = std::move(report.tables.back());
  report.tables.pop_back();
  const std::string cut =
      absl::StrCat(" This table has the ", groups.size(), " largest differences of ",
                   diff.groups.size(), ", and sorting reorders only these.");
  return pmukit::internal::HtmlDocument(
      text.title,
      absl::StrCat(
          internal::HeadOf(text, diff.warnings), RenderHtml(report),
          Bars(std::span(diff.groups).first(std::min({top, diff.groups.size(), kMostBars}))),
          "<h2>Groups</h2>\n",
          HtmlParagraph(
              "Each sample stands for its period: so many cycles or ops, or nanoseconds of a "
              "software clock. At least and At most bound the change that the samples allow. "
              "A significant change is larger than chance would explain, given "
              "the number of groups. "
              "Totals are compared, so both captures should cover the same work." +
              (top < diff.groups.size() ? cut : "")),
          RenderHtml(groups, {})));
}

}  // namespace pmukit::ibs
