#include "pmukit/ibs/page/page.h"

#include <algorithm>
#include <cstddef>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "pmukit/common/document/document.h"
#include "pmukit/common/text/short_name.h"
#include "pmukit/common/web/page.h"
#include "pmukit/ibs/layout/layout.h"
#include "pmukit/ibs/layout/tables.h"
#include "pmukit/ibs/page/charts.h"
#include "pmukit/ibs/page/code_sections.h"
#include "pmukit/ibs/page/flame_graph.h"
#include "pmukit/ibs/profile/page_ids.h"
#include "pmukit/ibs/report/report.h"
#include "pmukit/ibs/report/view_tables.h"
#include "pmukit/ibs/tally/analysis.h"

namespace pmukit::ibs {
namespace internal {
namespace {

using pmukit::internal::Document;
using pmukit::internal::Paragraph;
using pmukit::internal::Part;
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

// One result's charts and tables, with up to `top` groups. It says what it leaves out.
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
                 NameOf(query.view, query.measure.value_or(OwnMeasureOf(
                                        result.event().is_clock ? View::kSamples : query.view))),
                 section);
    } else if (table.key == "cache_lines") {
      AddCutNote(top, line_count, "cache lines", result.event().is_clock ? "waits" : "hitm",
                 section);
    } else if (!is_first && table.key != "attribution") {
      continue;
    }
    section.parts.emplace_back(std::move(table));
  }
  return section;
}

constexpr size_t kMostLayouts = 20;
constexpr size_t kMostTimelines = 8;

// The costliest of a result's groups in a sentence, if its keys name one.
void AddForemost(const ViewResult& result, std::vector<Part>& parts) {
  const Query query = result.query();
  const bool is_memory = query.view == View::kMemory;
  if ((!is_memory && query.view != View::kSamples) || query.children || query.measure) return;
  const std::vector<const Group*> top = result.Top(1);
  if (top.empty() || result.CostOf(result.total()) == 0) return;
  const Group& group = *top.front();
  const DataNames data = group.data();
  std::string name;
  std::string id;
  if (query.by == KeySet{Key::kSymbol}) {
    name = *group.site->function->name;
    id = PageIdOf(*group.site->function);
  } else if (query.by == KeySet{Key::kMember} && data.member != nullptr) {
    name = absl::StrCat(*data.type, ".", *data.member);
    id = PageIdOfMember(group.data_site->type->fingerprint, *data.member);
  } else {
    return;
  }
  parts.emplace_back(Paragraph{
      {{absl::StrCat("The ", data.member != nullptr ? "member" : "function", " with the most ",
                     !is_memory                ? "samples"
                     : result.event().is_clock ? "waiting"
                                               : "miss latency",
                     " is ")},
       {.text = pmukit::internal::ShortName(name), .link = id},
       {absl::StrFormat(", with %.1f%%%s.",
                        100 * result.CostOf(group.tally) / result.CostOf(result.total()),
                        is_memory && result.event().is_clock ? " of that" : "")}},
      Paragraph::Kind::kItem});
}

void AddSummary(const Analysis& analysis, std::vector<Part>& parts) {
  const std::span<const Origin> origins = analysis.origins();
  if (std::ranges::none_of(origins, &Origin::has_ibs) && !analysis.samples_by_event().empty()) {
    parts.emplace_back(
        Prose("No sample is from AMD's Instruction-Based Sampling (IBS), so the views that need it "
              "are empty."));
  }
  parts.emplace_back(Prose(
      absl::StrJoin(origins.first(std::min(origins.size(), kMostTimelines)), "; ", AppendInWords)));
  Section findings = {.id = "summary"};
  if (const ViewResult* const memory = ResultOf(analysis, {View::kMemory});
      memory != nullptr && memory->clock_time() != nullptr) {
    findings.parts.emplace_back(
        Paragraph{{{WaitingInWords(*memory) + "."}}, Paragraph::Kind::kItem});
  }
  for (const ViewResult& result : analysis.results()) AddForemost(result, findings.parts);
  parts.emplace_back(std::move(findings));
  parts.emplace_back(AsSection(SummaryOf(analysis)));
}

// Captures did not run side by side, so each has its own.
Section Timelines(std::span<const Origin> origins) {
  Section charts = {.layout = Section::Layout::kSideBySide};
  for (const Origin& origin : origins.first(std::min(origins.size(), kMostTimelines))) {
    AddTimelineCharts(origin.timeline, origins.size() > 1 ? origin.name : "", charts);
  }
  if (charts.parts.empty()) return {};
  Section section = {"Timeline"};
  if (origins.size() > kMostTimelines) {
    section.parts.emplace_back(Prose(absl::StrCat("These are the first ", kMostTimelines, " of ",
                                                  origins.size(), " captures.")));
  }
  section.parts.emplace_back(std::move(charts));
  return section;
}

Section Layouts(const Analysis& analysis) {
  const std::vector<TypeLayout> types =
      RankLayouts(analysis, kMostLayouts).value_or(std::vector<TypeLayout>());
  if (types.empty()) return {};
  Section section = {"Layouts"};
  if (types.size() == kMostLayouts) {
    section.parts.emplace_back(
        Prose(absl::StrCat("These are the ", kMostLayouts, " types that were waited for most.")));
  }
  AddRanking(types, section.parts);
  AddTypes(types, section.parts);
  return section;
}

}  // namespace

Document PageOf(const Analysis& analysis, const PageText& text, size_t top, SourceFiles* sources) {
  Document page = BeginPage(text, analysis.warnings());
  AddSummary(analysis, page.parts);
  const size_t contents = page.parts.size();
  page.parts.emplace_back(Paragraph{{}, Paragraph::Kind::kContents});
  const auto add = [&](Section section) {
    if (section.parts.empty()) return;
    section.id = absl::StrCat("section-", page.parts.size() - contents);
    std::get<Paragraph>(page.parts[contents])
        .phrases.push_back({.text = section.heading, .link = section.id});
    page.parts.emplace_back(std::move(section));
  };
  const CodeSections code(analysis);
  add(FlameGraph(CallTree(analysis), code.Listed()));
  for (const ViewResult& result : analysis.results()) add(ViewSection(analysis, result, top));
  add(Timelines(analysis.origins()));
  add(code.Levels());
  add(code.Listings(sources));
  add(Layouts(analysis));
  return page;
}

}  // namespace internal

std::string HtmlPage(const Analysis& analysis, const PageText& text, size_t top,
                     SourceFiles* sources) {
  return RenderPage(internal::PageOf(analysis, text, top, sources));
}

}  // namespace pmukit::ibs
