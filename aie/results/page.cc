#include "pmukit/aie/results/page.h"

#include <algorithm>
#include <functional>
#include <utility>
#include <variant>
#include <vector>

#include "absl/strings/str_cat.h"
#include "pmukit/aie/results/charts.h"
#include "pmukit/aie/results/tables.h"
#include "pmukit/common/table/html.h"

namespace pmukit::aie::results {
namespace {

using pmukit::internal::HtmlText;

constexpr size_t kMostUnits = 256;

std::string Verdict(const Analysis& analysis) {
  std::string html = R"(<div id="verdict">)";
  for (const pmukit::internal::Fact& fact : internal::VerdictsOf(analysis)) {
    const auto* const text = std::get_if<std::string>(&fact.value.value);
    if (fact.label.empty() || text == nullptr) continue;
    absl::StrAppend(&html, "<p><b>", fact.label, ":</b> ", HtmlText(*text), "</p>\n");
  }
  html += "</div>\n";
  for (const std::string& warning : analysis.warnings()) {
    absl::StrAppend(&html, "<p><b>Warning:</b> ", HtmlText(warning), "</p>\n");
  }
  return html;
}

std::string Sums(const Analysis& analysis) {
  std::string html;
  for (const Module module : {Module::kInterface, Module::kMemoryTile}) {
    std::vector<internal::SideTotal> totals = internal::TotalsOf(analysis);
    std::erase_if(totals, [&](const auto& total) { return total.side.first != module; });
    if (totals.empty()) continue;
    const bool is_interface = module == Module::kInterface;
    absl::StrAppend(
        &html, "<h2>Bandwidth ", is_interface ? "at the interface" : "of the memory tiles",
        "</h2><p>A sum is drawn only where all its channels were measured.</p>",
        internal::SumChart(analysis, totals, is_interface ? "timeline" : "memory-tile-timeline"));
  }
  return html;
}

// Those with the highest peaks, in the order of the tables.
std::vector<Unit> UnitsToDraw(const Analysis& analysis) {
  std::vector<std::pair<double, Unit>> peaks;
  for (const auto& [unit, tracks] : analysis.history().tracks()) {
    double peak = 0;
    for (const auto& [signal, track] : tracks) peak = std::max(peak, track.peak());
    peaks.emplace_back(peak, unit);
  }
  std::ranges::stable_sort(peaks, std::greater(), &std::pair<double, Unit>::first);
  std::vector<Unit> units;
  for (size_t i = 0; i < std::min(peaks.size(), kMostUnits); ++i) units.push_back(peaks[i].second);
  std::ranges::sort(units);
  return units;
}

std::string Charts(const Analysis& analysis) {
  const std::vector<Unit> units = UnitsToDraw(analysis);
  if (units.empty())
    return "<p>No counter was read at two times, so there is nothing to draw.</p>\n";
  std::string html =
      absl::StrCat(internal::HatchPattern(), "<p>Any time that was not measured is hatched.</p>\n");
  if (analysis.runs() > 1) {
    absl::StrAppend(&html, "<p>The ", analysis.runs(),
                    " runs are drawn one after another, with dashed lines between them.</p>\n");
  }
  absl::StrAppend(&html, Sums(analysis), "<h2>Each channel and tile</h2>");
  if (const size_t all = analysis.history().tracks().size(); all > units.size()) {
    absl::StrAppend(&html, "<p>Of ", all, ", these are the ", units.size(),
                    " with the highest peaks. The figures below have them all.</p>");
  }
  absl::StrAppend(
      &html, internal::HeatMap(analysis, units),
      "<p>Below, percentages are of the time. Where there are too many intervals to draw, "
      "a thick line is their mean, and a thin line their peak.</p>",
      internal::UnitCharts(analysis, units));
  return html;
}

}  // namespace

std::string HtmlPage(const Analysis& analysis, std::string_view title, std::string_view summary) {
  return pmukit::internal::HtmlDocument(
      title, absl::StrCat(Verdict(analysis), Charts(analysis), "<h2>Figures</h2><pre>",
                          HtmlText(summary), "</pre>"));
}

}  // namespace pmukit::aie::results
