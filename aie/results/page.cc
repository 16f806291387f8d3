#include "pmukit/aie/results/page.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "absl/strings/str_cat.h"
#include "pmukit/aie/results/charts.h"
#include "pmukit/aie/results/heat_map.h"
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

// By the key of the fact that names each.
std::map<std::string, const Unit*> UnitsOfVerdict(const Analysis& analysis) {
  return {{"busiest.summary", analysis.BusiestChannel()},
          {"most_stalled.summary", analysis.MostStalledChannel()},
          {"most_stalled_core.summary", analysis.MostStalledCore()}};
}

Section Verdict(const Analysis& analysis) {
  std::map<std::string, const Unit*> units = UnitsOfVerdict(analysis);
  Section section = {.id = "verdict", .layout = Section::Layout::kPanel};
  for (const pmukit::internal::Fact& fact : internal::VerdictsOf(analysis)) {
    const auto* const text = std::get_if<std::string>(&fact.value.value);
    if (fact.label.empty() || text == nullptr) continue;
    const Unit* const unit = units[fact.key];
    section.parts.emplace_back(
        Paragraph{{{fact.label + ": ", Phrase::Style::kStrong},
                   {.text = *text, .link = unit != nullptr ? internal::IdOf(*unit) : ""}}});
  }
  return section;
}

void AddSums(const Analysis& analysis, std::vector<Part>& parts) {
  for (const Module module : {Module::kInterface, Module::kMemoryTile}) {
    std::vector<internal::SideTotal> totals = internal::TotalsOf(analysis);
    std::erase_if(totals, [&](const auto& total) { return total.side.first != module; });
    if (totals.empty()) continue;
    const bool is_interface = module == Module::kInterface;
    parts.emplace_back(Section{
        is_interface ? "Bandwidth at the interface" : "Bandwidth of the memory tiles",
        {Prose("A sum is drawn only where all its channels were measured."),
         internal::SumChart(analysis, totals, is_interface ? "timeline" : "memory-tile-timeline")},
        is_interface ? "interface" : "memory-tiles"});
  }
}

// Those that the verdict names and those with the highest peaks, in the order of the tables.
std::vector<Unit> UnitsToDraw(const Analysis& analysis) {
  const std::map<std::string, const Unit*> named = UnitsOfVerdict(analysis);
  std::vector<std::pair<double, Unit>> peaks;
  for (const auto& [unit, tracks] : internal::HistoryOf(analysis).tracks()) {
    double peak = 0;
    for (const auto& [signal, track] : tracks) peak = std::max(peak, track.peak());
    const auto is_this = [&own = unit](const auto& entry) {
      return entry.second != nullptr && *entry.second == own;
    };
    peaks.emplace_back(std::ranges::any_of(named, is_this) ? INFINITY : peak, unit);
  }
  std::ranges::stable_sort(peaks, std::greater(), &std::pair<double, Unit>::first);
  std::vector<Unit> units;
  for (size_t i = 0; i < std::min(peaks.size(), kMostUnits); ++i) units.push_back(peaks[i].second);
  std::ranges::sort(units);
  return units;
}

void AddUnits(const Analysis& analysis, const std::vector<Unit>& units, std::vector<Part>& parts) {
  Section strips = {.heading = "Work and stalls over time", .id = "over-time"};
  if (const size_t all = internal::HistoryOf(analysis).tracks().size(); all > units.size()) {
    strips.parts.emplace_back(
        Prose(absl::StrCat("Of ", all, " channels and tiles, ", units.size(),
                           " are drawn: those of the verdict, and those with the highest peaks. "
                           "The figures below have them all.")));
  }
  strips.parts.emplace_back(internal::HeatMap(analysis, units));
  parts.emplace_back(std::move(strips));
  parts.emplace_back(
      Section{"Each channel and tile",
              {Prose("Percentages are of the time. Where there are too many intervals to draw, "
                     "a thick line is their mean, and a thin line their peak."),
               internal::UnitCharts(analysis, units)},
              "each-unit"});
}

Section Figures(const Analysis& analysis) {
  const std::map<std::string, std::string> headings = {
      {"channels", "Channels"},
      {"cores", "Cores"},
      {"other_counters", "Other counters"},
      {"intervals", "Intervals of the channels"},
      {"core_intervals", "Intervals of the cores"},
      {"other_intervals", "Intervals of the other counters"}};
  Section figures = {.heading = "Figures", .id = "figures"};
  for (Part& part : internal::DocumentOf(analysis).parts) {
    const auto* const table = std::get_if<pmukit::internal::Table>(&part);
    if (table == nullptr || table->rows.empty() || !headings.contains(table->key)) continue;
    Section section = {headings.at(table->key)};
    section.parts.push_back(std::move(part));
    figures.parts.emplace_back(std::move(section));
  }
  return figures;
}

Paragraph ContentsOf(const std::vector<Part>& parts) {
  Paragraph contents = {.phrases = {}, .kind = Paragraph::Kind::kContents};
  for (const Part& part : parts) {
    const auto* const section = std::get_if<Section>(&part);
    if (section != nullptr && !section->heading.empty())
      contents.phrases.push_back({.text = section->heading, .link = section->id});
  }
  return contents;
}

void AddCharts(const Analysis& analysis, std::vector<Part>& parts) {
  const std::vector<Unit> units = UnitsToDraw(analysis);
  parts.emplace_back(Prose(units.empty()
                               ? "No counter was read at two times, so there is nothing to draw."
                               : "Any time that was not measured is hatched."));
  if (units.empty()) return;
  if (analysis.runs() > 1) {
    const size_t step = internal::RunsPerDivider(analysis);
    parts.emplace_back(
        Prose(absl::StrCat("The ", analysis.runs(),
                           " runs are drawn one after another, with a dashed line after every ",
                           step == 1 ? "run" : absl::StrCat(step, " runs"), ".")));
  }
  AddSums(analysis, parts);
  AddUnits(analysis, units, parts);
}

}  // namespace

Document internal::PageOf(const Analysis& analysis, std::string title) {
  Document page = {.parts = {Verdict(analysis), FactsOf(analysis)},
                   .warnings = analysis.warnings(),
                   .title = std::move(title)};
  AddCharts(analysis, page.parts);
  page.parts.emplace_back(Figures(analysis));
  page.parts.insert(page.parts.begin() + 1, ContentsOf(page.parts));
  return page;
}

std::string HtmlPage(const Analysis& analysis, std::string_view title, std::string_view summary) {
  Document page = internal::PageOf(analysis, std::string(title));
  if (!summary.empty() && summary != RenderReport(analysis, ReportFormat::kText)) {
    page.parts.emplace_back(Section{"Summary", {pmukit::internal::Verbatim(summary)}});
  }
  return RenderPage(page);
}

}  // namespace pmukit::aie::results
