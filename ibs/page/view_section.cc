#include "pmukit/ibs/page/view_section.h"

#include <string_view>
#include <utility>

#include "absl/strings/str_cat.h"
#include "pmukit/ibs/page/charts.h"
#include "pmukit/ibs/report/report_tables.h"
#include "pmukit/ibs/report/view_tables.h"

namespace pmukit::ibs::internal {
namespace {

using pmukit::internal::Prose;
using pmukit::internal::Section;
using pmukit::internal::Table;

Section ChartsOf(const ViewResult& result) {
  const View view = result.query().view;
  if (view == View::kBranches || view == View::kSharing) return {};
  Section charts = {.layout = Section::Layout::kSideBySide};
  if (view == View::kMemory) AddLevelChart(result, charts);
  for (const Latency latency : LatenciesOf(view)) {
    AddDistributionChart(latency, result.total().histogram(latency), charts);
  }
  return charts;
}

void AddCutNote(size_t top, size_t all, std::string_view things, std::string_view measure,
                Section& section) {
  if (top >= all) return;
  section.parts.emplace_back(Prose(absl::StrCat(
      "This table has the first ", top, " of ", all, " ", things, ", by ", measure,
      ". Sorting reorders only these, so the worst by another column may be missing.")));
}

}  // namespace

Section ViewSection(const Analysis& analysis, const ViewResult& result, size_t top) {
  const Query query = result.query();
  // A second result of one view has the same totals.
  const bool is_first = &result == ResultOf(analysis, {query.view});
  if (query.listings || (!is_first && result.total().samples() == 0)) return {};
  Section section = {Heading(NameOf(query.view))};
  if (!is_first) section.heading += " by member";
  if (std::string why = WhyEmpty(analysis, result); !why.empty()) {
    section.parts.emplace_back(Prose(std::move(why)));
    return section;
  }
  if (is_first) section.parts.emplace_back(ChartsOf(result));
  size_t line_count = 0;
  for (Table& table : TablesOf(analysis, result, top, /*for_people=*/true, &line_count)) {
    if (table.key == "groups") {
      AddCutNote(top, result.group_count(), "groups",
                 NameOf(query.view, query.measure.value_or(OwnMeasureOf(query.view))), section);
    } else if (table.key == "cache_lines") {
      AddCutNote(top, line_count, "cache lines", "hitm", section);
    } else if (!is_first && table.key != "attribution") {
      continue;
    }
    section.parts.emplace_back(std::move(table));
  }
  return section;
}

}  // namespace pmukit::ibs::internal
