#include "pmukit/ibs/page/page.h"

#include <algorithm>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "pmukit/common/table/html.h"
#include "pmukit/common/text/short_name.h"
#include "pmukit/ibs/layout/layout.h"
#include "pmukit/ibs/layout/sections.h"
#include "pmukit/ibs/page/charts.h"
#include "pmukit/ibs/page/code_sections.h"
#include "pmukit/ibs/page/flame_graph.h"
#include "pmukit/ibs/page/view_section.h"
#include "pmukit/ibs/report/report_tables.h"
#include "pmukit/ibs/report/view_tables.h"

namespace pmukit::ibs {
namespace {

using pmukit::internal::HtmlParagraph;
using pmukit::internal::HtmlText;

constexpr size_t kMostLayouts = 20;
constexpr size_t kMostTimelines = 8;

// Sections, and the links to them.
struct Body {
  void Add(std::string_view heading, std::string_view html) {
    if (html.empty()) return;
    absl::StrAppend(&links, "<a href=#section-", ++count, ">", heading, "</a>");
    absl::StrAppend(&sections, "<h2 id=section-", count, ">", heading, "</h2>\n", html);
  }

  int count = 0;
  std::string links;
  std::string sections;
};

// The costliest of a result's groups in a sentence, if its keys name one.
std::string Foremost(const ViewResult& result, const internal::Anchors& anchors) {
  const Query query = result.query();
  const bool is_memory = query.view == View::kMemory;
  if ((!is_memory && query.view != View::kSamples) || query.children || query.measure) return "";
  const auto cost = [&](const Tally& tally) {
    return is_memory ? tally.weighted_latency() : tally.weight();
  };
  const std::vector<const Group*> top = result.Top(1);
  if (top.empty() || cost(result.total()) == 0) return "";
  const Group& group = *top.front();
  const DataNames data = group.data();
  std::string name;
  std::string id;
  if (query.by == KeySet{Key::kSymbol}) {
    std::tie(name, id) = std::pair(*group.site->function->name, anchors.Of(group.site->function));
  } else if (query.by == KeySet{Key::kMember} && data.member != nullptr) {
    std::tie(name, id) = std::pair(absl::StrCat(*data.type, ".", *data.member),
                                   anchors.Of(*data.type, *data.member));
  } else {
    return "";
  }
  return absl::StrFormat("<li>The %s with the most %s is <a%s>%s</a>, with %.1f%%.\n",
                         data.member != nullptr ? "member" : "function",
                         is_memory ? "miss latency" : "samples", id.empty() ? "" : " href=#" + id,
                         HtmlText(pmukit::internal::ShortName(name)),
                         100 * cost(group.tally) / cost(result.total()));
}

std::string SummaryOf(const Analysis& analysis, const internal::Anchors& anchors) {
  std::string findings;
  for (const ViewResult& result : analysis.results()) findings += Foremost(result, anchors);
  const std::span<const internal::Origin> origins = analysis.origins();
  const std::string sources = absl::StrJoin(origins.first(std::min(origins.size(), kMostTimelines)),
                                            "; ", internal::AppendInWords);
  const bool has_ibs = std::ranges::any_of(analysis.origins(), &internal::Origin::has_ibs);
  return absl::StrCat(has_ibs || analysis.samples_by_event().empty()
                          ? ""
                          : HtmlParagraph("No sample is from AMD's Instruction-Based Sampling "
                                          "(IBS), so the views that need it are empty."),
                      HtmlParagraph(sources), "<ul id=summary>", findings, "</ul>\n",
                      RenderHtml(internal::SummaryOf(analysis)));
}

// Captures did not run side by side, so each has its own.
std::string Timelines(std::span<const internal::Origin> origins) {
  std::string charts;
  for (const internal::Origin& origin : origins.first(std::min(origins.size(), kMostTimelines))) {
    charts += internal::TimelineCharts(origin.timeline, origins.size() > 1 ? origin.name : "");
  }
  if (charts.empty()) return "";
  return absl::StrCat(origins.size() > kMostTimelines
                          ? HtmlParagraph(absl::StrCat("These are the first ", kMostTimelines,
                                                       " of ", origins.size(), " captures."))
                          : "",
                      "<div class=charts>", charts, "</div>\n");
}

std::string Layouts(std::span<const TypeLayout> types) {
  if (types.empty()) return "";
  return (types.size() == kMostLayouts
              ? HtmlParagraph(absl::StrCat("These are the ", kMostLayouts,
                                           " types with the most miss latency."))
              : "") +
         internal::HtmlOf(internal::PageSections(types));
}

}  // namespace

std::string HtmlPage(const Analysis& analysis, const PageText& text, size_t top,
                     SourceFiles* sources) {
  const std::vector<TypeLayout> types =
      RankLayouts(analysis, kMostLayouts).value_or(std::vector<TypeLayout>());
  internal::Anchors anchors;
  anchors.Add(types);
  const internal::CodeSections code(analysis, anchors);
  Body body;
  body.Add("Flame graph", FlameGraph(internal::CallTree(analysis), anchors));
  for (const ViewResult& result : analysis.results()) {
    const Query query = result.query();
    const bool is_first = &result == internal::ResultOf(analysis, {query.view});
    if (query.listings || (!is_first && result.total().samples() == 0)) continue;
    body.Add(absl::StrCat(internal::Heading(NameOf(query.view)), is_first ? "" : " by member"),
             ViewSection(analysis, result, top, anchors, code));
  }
  body.Add("Timeline", Timelines(analysis.origins()));
  body.Add("Functions by level", code.Levels());
  const std::string listings = code.Listings(sources);
  body.Add(
      "Annotated code",
      (sources != nullptr ? pmukit::internal::HtmlWarnings(sources->warnings()) : "") + listings);
  body.Add("Layouts", Layouts(types));
  return pmukit::internal::HtmlDocument(
      text.title,
      absl::StrCat(internal::HeadOf(text, analysis.warnings()), SummaryOf(analysis, anchors),
                   "<nav>", body.links, "</nav>\n", body.sections));
}

std::string HtmlPage(const Analysis& analysis, std::string_view title, size_t top) {
  return HtmlPage(analysis, {std::string(title)}, top, nullptr);
}

}  // namespace pmukit::ibs
