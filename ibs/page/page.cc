#include "pmukit/ibs/page/page.h"

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "pmukit/common/text/short_name.h"
#include "pmukit/common/web/page.h"
#include "pmukit/ibs/layout/layout.h"
#include "pmukit/ibs/layout/sections.h"
#include "pmukit/ibs/page/charts.h"
#include "pmukit/ibs/page/code_sections.h"
#include "pmukit/ibs/page/flame_graph.h"
#include "pmukit/ibs/page/view_section.h"
#include "pmukit/ibs/profile/page_ids.h"
#include "pmukit/ibs/report/report_tables.h"

namespace pmukit::ibs {
namespace {

using pmukit::internal::Document;
using pmukit::internal::Paragraph;
using pmukit::internal::Part;
using pmukit::internal::Prose;
using pmukit::internal::Section;

constexpr size_t kMostLayouts = 20;
constexpr size_t kMostTimelines = 8;

// The costliest of a result's groups in a sentence, if its keys name one.
void AddForemost(const ViewResult& result, std::vector<Part>& parts) {
  const Query query = result.query();
  const bool is_memory = query.view == View::kMemory;
  if ((!is_memory && query.view != View::kSamples) || query.children || query.measure) return;
  const auto cost = [&](const Tally& tally) {
    return is_memory ? tally.weighted_latency() : tally.weight();
  };
  const std::vector<const Group*> top = result.Top(1);
  if (top.empty() || cost(result.total()) == 0) return;
  const Group& group = *top.front();
  const DataNames data = group.data();
  std::string name;
  std::string id;
  if (query.by == KeySet{Key::kSymbol}) {
    name = *group.site->function->name;
    id = internal::PageIdOf(*group.site->function);
  } else if (query.by == KeySet{Key::kMember} && data.member != nullptr) {
    name = absl::StrCat(*data.type, ".", *data.member);
    id = internal::PageIdOfMember(*data.type, *data.member);
  } else {
    return;
  }
  parts.emplace_back(Paragraph{
      {{absl::StrCat("The ", data.member != nullptr ? "member" : "function", " with the most ",
                     is_memory ? "miss latency" : "samples", " is ")},
       {.text = pmukit::internal::ShortName(name), .link = id},
       {absl::StrFormat(", with %.1f%%.", 100 * cost(group.tally) / cost(result.total()))}},
      Paragraph::Kind::kItem});
}

void AddSummary(const Analysis& analysis, std::vector<Part>& parts) {
  const std::span<const internal::Origin> origins = analysis.origins();
  if (std::ranges::none_of(origins, &internal::Origin::has_ibs) &&
      !analysis.samples_by_event().empty()) {
    parts.emplace_back(
        Prose("No sample is from AMD's Instruction-Based Sampling (IBS), so the views that need it "
              "are empty."));
  }
  parts.emplace_back(Prose(absl::StrJoin(origins.first(std::min(origins.size(), kMostTimelines)),
                                         "; ", internal::AppendInWords)));
  Section findings = {.id = "summary"};
  for (const ViewResult& result : analysis.results()) AddForemost(result, findings.parts);
  parts.emplace_back(std::move(findings));
  parts.emplace_back(AsSection(internal::SummaryOf(analysis)));
}

// Captures did not run side by side, so each has its own.
Section Timelines(std::span<const internal::Origin> origins) {
  Section charts = {.layout = Section::Layout::kSideBySide};
  for (const internal::Origin& origin : origins.first(std::min(origins.size(), kMostTimelines))) {
    internal::AddTimelineCharts(origin.timeline, origins.size() > 1 ? origin.name : "", charts);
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
        Prose(absl::StrCat("These are the ", kMostLayouts, " types with the most miss latency.")));
  }
  internal::AddRanking(types, section.parts);
  internal::AddTypes(types, section.parts);
  return section;
}

}  // namespace

Document internal::PageOf(const Analysis& analysis, const PageText& text, size_t top,
                          SourceFiles* sources) {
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

std::string HtmlPage(const Analysis& analysis, const PageText& text, size_t top,
                     SourceFiles* sources) {
  return RenderPage(internal::PageOf(analysis, text, top, sources));
}

}  // namespace pmukit::ibs
