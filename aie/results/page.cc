#include "pmukit/aie/results/page.h"

#include <algorithm>
#include <functional>
#include <utility>
#include <variant>
#include <vector>

#include "absl/strings/str_cat.h"
#include "pmukit/aie/results/charts.h"
#include "pmukit/aie/results/report.h"
#include "pmukit/common/web/page.h"

namespace pmukit::aie::results {
namespace {

using pmukit::internal::Document;
using pmukit::internal::Paragraph;
using pmukit::internal::Part;
using pmukit::internal::Phrase;
using pmukit::internal::Prose;
using pmukit::internal::Section;

constexpr size_t kMostUnits = 256;

Section Verdict(const Analysis& analysis) {
  Section section = {.id = "verdict"};
  for (const pmukit::internal::Fact& fact : internal::VerdictsOf(analysis)) {
    const auto* const text = std::get_if<std::string>(&fact.value.value);
    if (fact.label.empty() || text == nullptr) continue;
    section.parts.emplace_back(Paragraph{{{fact.label + ": ", Phrase::Style::kStrong}, {*text}}});
  }
  return section;
}

void AddSums(const Analysis& analysis, std::vector<Part>& parts) {
  for (const Module module : {Module::kInterface, Module::kMemoryTile}) {
    std::vector<internal::SideTotal> totals = internal::TotalsOf(analysis);
    std::erase_if(totals, [&](const auto& total) { return total.side.first != module; });
    if (totals.empty()) continue;
    const bool is_interface = module == Module::kInterface;
    parts.emplace_back(
        Section{is_interface ? "Bandwidth at the interface" : "Bandwidth of the memory tiles",
                {Prose("A sum is drawn only where all its channels were measured."),
                 internal::SumChart(analysis, totals,
                                    is_interface ? "timeline" : "memory-tile-timeline")}});
  }
}

// Those with the highest peaks, in the order of the tables.
std::vector<Unit> UnitsToDraw(const Analysis& analysis) {
  std::vector<std::pair<double, Unit>> peaks;
  for (const auto& [unit, tracks] : internal::HistoryOf(analysis).tracks()) {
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

Section EachUnit(const Analysis& analysis, const std::vector<Unit>& units) {
  Section section = {"Each channel and tile"};
  if (const size_t all = internal::HistoryOf(analysis).tracks().size(); all > units.size()) {
    section.parts.emplace_back(
        Prose(absl::StrCat("Of ", all, ", these are the ", units.size(),
                           " with the highest peaks. The figures below have them all.")));
  }
  section.parts.emplace_back(internal::HeatMap(analysis, units));
  section.parts.emplace_back(
      Prose("Below, percentages are of the time. Where there are too many intervals to draw, "
            "a thick line is their mean, and a thin line their peak."));
  section.parts.emplace_back(internal::UnitCharts(analysis, units));
  return section;
}

void AddCharts(const Analysis& analysis, std::vector<Part>& parts) {
  const std::vector<Unit> units = UnitsToDraw(analysis);
  parts.emplace_back(Prose(units.empty()
                               ? "No counter was read at two times, so there is nothing to draw."
                               : "Any time that was not measured is hatched."));
  if (units.empty()) return;
  if (analysis.runs() > 1) {
    parts.emplace_back(
        Prose(absl::StrCat("The ", analysis.runs(),
                           " runs are drawn one after another, with dashed lines between them.")));
  }
  AddSums(analysis, parts);
  parts.emplace_back(EachUnit(analysis, units));
}

}  // namespace

Document internal::PageOf(const Analysis& analysis, std::string title, Part figures) {
  Document page = {
      .parts = {Verdict(analysis)}, .warnings = analysis.warnings(), .title = std::move(title)};
  AddCharts(analysis, page.parts);
  Section last = {.heading = "Figures", .layout = Section::Layout::kAsText};
  last.parts.push_back(std::move(figures));
  page.parts.emplace_back(std::move(last));
  return page;
}

std::string HtmlPage(const Analysis& analysis, std::string_view title, std::string_view summary) {
  return RenderPage(
      internal::PageOf(analysis, std::string(title), pmukit::internal::Verbatim(summary)));
}

}  // namespace pmukit::aie::results
