#include "pmukit/aie/trace/reports/page.h"

#include <algorithm>
#include <cstddef>
#include <functional>
#include <map>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "absl/strings/str_cat.h"
#include "pmukit/aie/trace/reports/bottleneck.h"
#include "pmukit/aie/trace/reports/host_time.h"
#include "pmukit/aie/trace/reports/report.h"
#include "pmukit/aie/trace/reports/timeline_widget.h"
#include "pmukit/common/document/row_builder.h"
#include "pmukit/common/web/page.h"

namespace pmukit::aie::trace {
namespace {

using internal::Verdict;
using pmukit::internal::Document;
using pmukit::internal::Paragraph;
using pmukit::internal::Part;
using pmukit::internal::Phrase;
using pmukit::internal::Preformatted;
using pmukit::internal::Prose;
using pmukit::internal::Section;

// Such as "12 of 16 cores: lock stalls", for each cause, the commonest first.
std::vector<Part> CountCauses(const std::vector<Verdict>& verdicts) {
  std::map<std::string, size_t> counts;
  for (const Verdict& verdict : verdicts)
    ++counts[verdict.words.substr(0, verdict.words.find_first_of(",:."))];
  std::multimap<size_t, std::string, std::greater<>> causes;
  for (const auto& [cause, count] : counts) causes.emplace(count, cause);
  std::vector<Part> lines;
  lines.reserve(causes.size());
  for (const auto& [count, cause] : causes) {
    Paragraph line = {{{absl::StrCat(count, " of ", verdicts.size()), Phrase::Style::kStrong},
                       {" cores: " + cause}}};
    if (verdicts.size() == 1) line.phrases = {{"The core: " + cause}};
    if (lines.empty()) line.kind = Paragraph::Kind::kLead;
    lines.emplace_back(std::move(line));
  }
  return lines;
}

Section VerdictSection(const Trace& trace, const Summary& summary) {
  const std::vector<Verdict> verdicts = internal::VerdictsOf(trace, summary);
  if (verdicts.empty()) return {};
  Section section = {"What holds each core back", CountCauses(verdicts), "verdict",
                     Section::Layout::kPanel};
  pmukit::internal::RowBuilder rows;
  for (const Verdict& verdict : verdicts) {
    rows.Next()
        .Add("", "Core", verdict.core)
        .LinkTo(internal::IdOfUnit(verdict.unit))
        .Add("", "Is held back by", verdict.words);
  }
  section.parts.emplace_back(rows.Take());
  return section;
}

// A terminal's lines become sentences, which wrap on a narrow screen.
Section Wrapped(Section section) {
  for (Part& part : std::exchange(section.parts, {})) {
    const auto* const text = std::get_if<Preformatted>(&part);
    if (text == nullptr) section.parts.push_back(std::move(part));
    for (size_t i = 0; text != nullptr && i < text->lines.size(); ++i)
      section.parts.emplace_back(Prose(text->lines[i] + "."));
  }
  return section;
}

Section Timeline(const Trace& trace, const Summary& summary) {
  Section section = {.heading = "Timeline", .id = "when"};
  if (std::ranges::count(trace.units(), Mode::kEventTime, &Unit::mode) == 0) {
    section.parts.emplace_back(
        Prose("Event-PC mode has no time, so there is no timeline to draw."));
    return section;
  }
  if (trace.units().front().slice != trace.units().back().slice) {
    section.parts.emplace_back(
        Prose("The designs ran one after another. Each one's time counts from its own start."));
  }
  section.parts.emplace_back(internal::TimelineOf(trace, summary));
  return section;
}

Section Figures(const Trace& trace, const Summary& summary) {
  Section figures = {.heading = "Figures", .id = "figures"};
  for (size_t i = 0; i < summary.units.size(); ++i) {
    Section unit = Wrapped(internal::SectionOf(trace, summary, i));
    unit.id = internal::IdOfUnit(i);
    figures.parts.emplace_back(std::move(unit));
  }
  figures.parts.emplace_back(Wrapped(internal::SilentUnits(trace)));
  return figures;
}

}  // namespace

Document internal::PageOf(const Trace& trace, const Summary& summary, std::string title) {
  Section host_time = HostTimeSection(trace, summary);
  if (!host_time.parts.empty()) host_time.id = "host-time";
  Paragraph contents = {.phrases = {}, .kind = Paragraph::Kind::kContents};
  Document page = {.warnings = summary.warnings, .title = std::move(title)};
  std::pair<const char*, Section> sections[] = {{"Verdict", VerdictSection(trace, summary)},
                                                {"The host's time", std::move(host_time)},
                                                {"Timeline", Timeline(trace, summary)},
                                                {"Figures", Figures(trace, summary)}};
  for (auto& [label, section] : sections) {
    if (!section.parts.empty()) contents.phrases.push_back({.text = label, .link = section.id});
    page.parts.emplace_back(std::move(section));
  }
  page.parts.insert(page.parts.begin() + 1, FactsOf(trace));
  page.parts.insert(page.parts.begin(), std::move(contents));
  return page;
}

std::string HtmlPage(const Trace& trace, const Summary& summary, std::string_view title) {
  return RenderPage(internal::PageOf(trace, summary, std::string(title)));
}

}  // namespace pmukit::aie::trace
