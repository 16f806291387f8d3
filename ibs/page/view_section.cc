#include "pmukit/ibs/page/view_section.h"

#include <string_view>
#include <vector>

#include "absl/strings/str_cat.h"
#include "pmukit/common/table/html.h"
#include "pmukit/ibs/page/charts.h"
#include "pmukit/ibs/report/report_tables.h"

namespace pmukit::ibs::internal {
namespace {

using pmukit::internal::HtmlParagraph;
using pmukit::internal::RowLinks;
using pmukit::internal::Table;

std::string ChartsOf(const ViewResult& result) {
  const View view = result.query().view;
  if (view == View::kBranches || view == View::kSharing) return "";
  std::string charts = view == View::kMemory ? LevelChart(result) : "";
  for (const Latency latency : LatenciesOf(view))
    charts += DistributionChart(latency, result.total().histogram(latency));
  return absl::StrCat("<div class=charts>", charts, "</div>\n");
}

std::string CutNote(size_t shown, size_t all, std::string_view things, std::string_view measure) {
  if (shown >= all) return "";
  return HtmlParagraph(absl::StrCat(
      "This table has the first ", shown, " of ", all, " ", things, ", by ", measure,
      ". Sorting reorders only these, so the worst by another column may be missing."));
}

std::string GroupsOf(const ViewResult& result, const Table& table, size_t top,
                     const Anchors& anchors) {
  const Query query = result.query();
  const std::vector<const Group*> groups = result.Top(top);
  const auto target = [&](size_t row, std::string_view heading) -> std::string {
    const DataNames data = groups[row]->data();
    if (heading == "Symbol") return anchors.Of(groups[row]->site->function);
    if ((heading != "Member" && heading != "Type") || data.type == nullptr) return "";
    return anchors.Of(*data.type,
                      heading == "Member" && data.member != nullptr ? *data.member : "");
  };
  // Callers are rows between the groups, so those neither sort nor link.
  return CutNote(groups.size(), result.group_count(), "groups",
                 NameOf(query.view, query.measure.value_or(OwnMeasureOf(query.view)))) +
         RenderHtml(table, query.callers ? RowLinks{.sorts = false} : RowLinks{.target = target});
}

std::string LevelsOf(const ViewResult& memory, const Table& table, const CodeSections& code) {
  std::vector<std::string> ids;
  for (size_t i = 0; i < kLevelCount; ++i) {
    if (memory.OfLevel(static_cast<Level>(i)).samples() != 0)
      ids.push_back(code.IdOf(static_cast<Level>(i)));
  }
  return RenderHtml(table, {.target = [&](size_t row, std::string_view heading) {
                      return heading == "Level" ? ids[row] : "";
                    }});
}

}  // namespace

std::string ViewSection(const Analysis& analysis, const ViewResult& result, size_t top,
                        const Anchors& anchors, const CodeSections& code) {
  if (const std::string why = WhyEmpty(analysis, result); !why.empty()) return HtmlParagraph(why);
  // A second result of one view has the same totals.
  const bool has_totals = &result == ResultOf(analysis, {result.query().view});
  std::string html = has_totals ? ChartsOf(result) : "";
  for (const Table& table : TablesOf(analysis, result, top, true)) {
    if (table.key == "groups") {
      html += GroupsOf(result, table, top, anchors);
    } else if (table.key == "cache_lines") {
      html += CutNote(table.size(), analysis.ContendedLines().size(), "cache lines", "hitm") +
              RenderHtml(table, {});
    } else if (has_totals || table.key == "attribution") {
      html += table.key == "levels" ? LevelsOf(result, table, code) : RenderHtml(table, {});
    }
  }
  return html;
}

}  // namespace pmukit::ibs::internal
