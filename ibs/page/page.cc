#include "pmukit/ibs/page/page.h"

#include <algorithm>
#include <cstddef>
#include <functional>
#include <iterator>
#include <memory>
#include <new>
#include <optional>
#include <span>
#include <utility>
#include <variant>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "pmukit/common/base/load_cache.h"
#include "pmukit/common/base/pipeline.h"
#include "pmukit/common/document/document.h"
#include "pmukit/common/web/page.h"
#include "pmukit/ibs/advice/advice.h"
#include "pmukit/ibs/advice/spot.h"
#include "pmukit/ibs/layout/layout.h"
#include "pmukit/ibs/layout/tables.h"
#include "pmukit/ibs/layout/wording.h"
#include "pmukit/ibs/page/call_tree.h"
#include "pmukit/ibs/page/chooser.h"
#include "pmukit/ibs/page/code_sections.h"
#include "pmukit/ibs/page/flame_graph.h"
#include "pmukit/ibs/page/picks.h"
#include "pmukit/ibs/page/time_bars.h"
#include "pmukit/ibs/page/verdict.h"
#include "pmukit/ibs/page/view_sections.h"
#include "pmukit/ibs/report/view_tables.h"
#include "pmukit/ibs/tally/data_reach.h"

namespace pmukit::ibs {
namespace internal {
namespace {

using pmukit::internal::Document;
using pmukit::internal::Paragraph;
using pmukit::internal::Part;
using pmukit::internal::Phrase;
using pmukit::internal::Prose;
using pmukit::internal::Section;

constexpr size_t kMostLayouts = 20;
constexpr size_t kMostServedLayouts = 3;  // Any other is a click away.
constexpr size_t kMostCapturesNamed = 8;

// Only the first is open.
void AddLayouts(std::span<const TypeLayout> types, std::vector<Part>& parts) {
  AddTypes(types, parts);
  for (size_t i = 1; i < types.size(); ++i)
    std::get<Section>(parts.end()[-i]).layout = Section::Layout::kClosed;
}

Section RankedLayouts(const PageInput& input, LazyWaiting& waiting) {
  const bool is_served = input.served != nullptr;
  size_t count = 0;
  const std::vector<TypeLayout> types =
      RankLayouts(waiting, is_served ? input.top : kMostLayouts, count)
          .value_or(std::vector<TypeLayout>());
  if (types.empty()) return {};
  Section section = {.heading = "Layouts", .id = "layouts"};
  // There, --type is no filter.
  if (!input.filters.contains("type")) input.AddCommand("layout", {}, {}, section.parts);
  AddRanking(types, section.parts);
  AddCut(types.size(), count, section.parts);
  const size_t shown = is_served ? std::min(types.size(), kMostServedLayouts) : types.size();
  if (shown < types.size()) {
    section.parts.emplace_back(
        Prose(absl::StrCat("The first ", shown, " follow; choose any other to see its layout.")));
  }
  AddLayouts(std::span(types).first(shown), section.parts);
  FitTablesToPage(input, section.parts);
  return section;
}

Section ChosenLayout(const PageInput& input) {
  const absl::StatusOr<std::vector<TypeLayout>>& types = *input.served->layouts;
  Section section = {.heading = "Layout", .id = kIdOfChosenLayout};
  if (!types.ok()) {
    section.parts.emplace_back(Prose(absl::StrCat("It has no layout: ", types.status().message())));
    return section;
  }
  const std::string name = input.filters.at("type");
  input.AddCommand("layout", {{"type", NameIn(name).value_or(name)}}, {}, section.parts);
  AddLayouts(*types, section.parts);
  FitTablesToPage(input, section.parts);
  return section;
}

// Lost records bias every figure, so they stay in view. The rest takes one line until it is opened.
void AddCautions(const Analysis& analysis, const std::vector<std::string>& warnings,
                 std::vector<Part>& parts) {
  pmukit::internal::Diagnostics lost;
  pmukit::internal::Diagnostics others;
  for (const pmukit::internal::Diagnostic& one : analysis.diagnostics().All())
    (one.kind.name == "lost" ? lost : others).Add(one);
  for (const std::string& note : lost.Messages(pmukit::internal::Severity::kNote)) {
    parts.emplace_back(
        Paragraph{{{"Note: ", Phrase::Style::kStrong}, {note}}, Paragraph::Kind::kWarning});
  }
  const std::vector<std::string> notes = others.Messages(pmukit::internal::Severity::kNote);
  if (warnings.empty() && notes.empty()) return;
  Section section = {
      .heading = absl::StrCat(warnings.empty() ? "" : Counted(warnings.size(), "warning"),
                              warnings.empty() || notes.empty() ? "" : " and ",
                              notes.empty() ? "" : Counted(notes.size(), "note")),
      .id = "warnings",
      .layout = Section::Layout::kClosed,
      .aside = warnings.empty() ? notes.front() : warnings.front()};
  for (const std::string& warning : warnings)
    section.parts.emplace_back(pmukit::internal::Warning(warning));
  for (const std::string& note : notes)
    section.parts.emplace_back(Paragraph{{{"Note: ", Phrase::Style::kStrong}, {note}}});
  parts.emplace_back(std::move(section));
}

std::string CapturesInWords(std::span<const Origin> origins) {
  const size_t named = std::min(origins.size(), kMostCapturesNamed);
  return absl::StrCat(
      absl::StrJoin(origins.first(named), "; ", AppendInWords),
      named < origins.size() ? absl::StrCat("; and ", origins.size() - named, " more") : "");
}

// The sections of the results, by where they go.
struct Views {
  Views(const PageInput& input, LineRanker rank_lines) {
    for (const ViewResult& result : input.analysis.results()) {
      const Query query = result.query();
      if (query.listings) continue;
      if (std::string why = WhyEmpty(input.analysis, result); !why.empty()) {
        if (&result != ResultOf(input.analysis, {query.view})) continue;
        absl::StrAppend(&empty.aside, empty.aside.empty() ? "" : ", ", NameOf(query.view));
        empty.parts.emplace_back(Prose(std::move(why)));
        continue;
      }
      const bool is_main = IsOfMemory(query.view) || query.view == View::kSamples;
      std::vector<Section>& some = !is_main                       ? others
                                   : query.view == View::kSamples ? samples
                                                                  : memory;
      Section& section = some.emplace_back(ViewSection(input, result, rank_lines));
      if (is_main) continue;
      section.layout = Section::Layout::kClosed;
      section.aside = Counted(result.total().samples(), "sample");
    }
    std::ranges::stable_partition(
        memory, [](const Section& one) { return one.id != NameOf(View::kSharing); });
  }

  std::vector<Section> memory;
  std::vector<Section> samples;
  std::vector<Section> others;
  Section empty = {.heading = "Empty views", .id = "empty", .layout = Section::Layout::kClosed};
};

// Whether its tables have few columns.
bool IsNarrow(const PageInput& input, const Section& section) {
  const ViewResult* const memory = ResultOf(input.analysis, {View::kMemory});
  return section.id.starts_with(NameOf(View::kSamples)) ||
         (section.id.starts_with(NameOf(View::kMemory)) && memory->event().is_clock);
}

// Narrow ones go in pairs.
void AddSections(const PageInput& input, std::vector<Section> sections, std::vector<Part>& parts) {
  for (size_t i = 0; i < sections.size(); ++i) {
    if (i + 1 == sections.size() || !IsNarrow(input, sections[i]) ||
        !IsNarrow(input, sections[i + 1])) {
      parts.emplace_back(std::move(sections[i]));
      continue;
    }
    Section pair = {.layout = Section::Layout::kSideBySide};
    for (Section& one : std::span(sections).subspan(i++, 2)) {
      Section box = {.id = one.id + "-box"};
      box.parts.emplace_back(std::move(one));
      pair.parts.emplace_back(std::move(box));
    }
    parts.emplace_back(std::move(pair));
  }
}

// It also makes the `verdict`, which stands apart from them.
std::vector<Section> SectionsOf(const PageInput& input, Section& verdict) {
  const Served* const served = input.served;
  const std::vector<const Function*> listed =
      served != nullptr ? served->listed : FunctionsOfFile(input.analysis);
  CodeSection code(input, listed);
  const CallTree tree(input.analysis);
  Section flame_graph;
  Section layouts;
  std::optional<Views> made_views;
  // The verdict and the sharing view use one ranking.
  pmukit::internal::LoadCache<size_t, std::shared_ptr<const RankedLines>> rankings(1);
  const auto rank_lines = [&] {
    const size_t top = std::max(input.top, kLinesForAdvice);
    return rankings.Get(top, [&] { return input.analysis.RankContendedLines(top); });
  };
  LazyWaiting waiting(input.analysis);  // For the verdict and the layouts.
  // In a large binary, each of these reads much of the code.
  const std::function<void()> tasks[] = {
      [&] { verdict = Verdict(input, waiting, rank_lines); },
      [&] { made_views.emplace(input, rank_lines); },
      [&] {
        flame_graph = FlameGraph(input, tree,
                                 served != nullptr ? Aliases() : AliasesOf(input.analysis), listed);
      },
      [&] {
        layouts = served != nullptr && served->layouts ? ChosenLayout(input)
                                                       : RankedLayouts(input, waiting);
      },
  };
  const absl::Status status =
      pmukit::internal::RunInParallel(input.jobs, std::size(tasks) + code.size(), [&](size_t task) {
        task < std::size(tasks) ? tasks[task]() : code.Read(task - std::size(tasks));
      });
  if (!status.ok()) throw std::bad_alloc();
  Section listings = code.Make(tree);
  Views& views = *made_views;

  std::vector<Section> sections;
  const auto add = [&](Section& section) { sections.push_back(std::exchange(section, {})); };
  // What is chosen comes first.
  if (served != nullptr && (input.filters.contains("symbol") || input.filters.contains("on-stack")))
    add(listings);
  if (served != nullptr && input.filters.contains("type")) add(layouts);
  sections.push_back(TimelineSection(input));
  add(flame_graph);
  std::ranges::for_each(views.memory, add);
  std::ranges::for_each(views.samples, add);
  add(listings);
  add(layouts);
  sections.push_back(LevelSections(input));
  std::ranges::for_each(views.others, add);
  add(views.empty);
  std::erase_if(sections, [](const Section& one) { return one.parts.empty(); });
  return sections;
}

void AddWhatViewCanDo(const PageInput& input, std::vector<Part>& parts) {
  Section section = {.id = "view", .layout = Section::Layout::kPanel};
  section.parts.emplace_back(
      Paragraph{{{"This file is a snapshot. ", Phrase::Style::kStrong},
                 {"Only "},
                 {"pmukit ibs view", Phrase::Style::kCode},
                 {" can narrow the page to some threads, a stretch of time, a function, a type, a "
                  "level or an allocation, "
                  "and show every instruction of any function and the layout of any type. It needs "
                  "the capture and its binaries."}}});
  input.AddCommand("view", {}, {}, section.parts);
  parts.emplace_back(std::move(section));
}

}  // namespace

Document PageOf(const PageInput& input) {
  Document page = BeginPage(input.text, input.analysis.warnings());
  const std::vector<Part> filters = std::exchange(page.parts, {});
  Section verdict;
  std::vector<Section> sections = SectionsOf(input, verdict);
  page.parts.emplace_back(Prose(CapturesInWords(input.analysis.origins())));
  if (input.served != nullptr) {
    if (Paragraph buttons = ChoiceButtons(input.served->choice); !buttons.phrases.empty())
      page.parts.emplace_back(std::move(buttons));
  }
  Paragraph contents = {{{.text = "Verdict", .link = "summary"}}, Paragraph::Kind::kContents};
  for (const Section& section : sections) {
    if (section.id != "empty" && section.id != "levels")
      contents.phrases.push_back({.text = section.heading, .link = section.id});
  }
  page.parts.emplace_back(std::move(contents));
  if (input.served != nullptr) {
    page.parts.emplace_back(Chooser(*input.served));
    input.AddCommand("report", {}, {}, page.parts);
  }
  page.parts.insert(page.parts.end(), filters.begin(), filters.end());
  std::vector<Part> cautions;
  AddCautions(input.analysis, std::exchange(page.warnings, {}), cautions);
  // The note of lost records comes before the findings, which may fill the first screen.
  const bool has_lost = !cautions.empty() && std::holds_alternative<Paragraph>(cautions.front());
  page.parts.insert(page.parts.end(), cautions.begin(), cautions.begin() + has_lost);
  page.parts.emplace_back(std::move(verdict));
  page.parts.emplace_back(Totals(input.analysis));
  page.parts.insert(page.parts.end(), cautions.begin() + has_lost, cautions.end());
  AddSections(input, std::move(sections), page.parts);
  if (input.served == nullptr) AddWhatViewCanDo(input, page.parts);
  return page;
}

std::string TitleOf(const Analysis& analysis, std::string_view captures) {
  const bool has_ibs = std::ranges::any_of(analysis.origins(), &Origin::has_ibs);
  return absl::StrCat(has_ibs ? "IBS report: " : "Profile without IBS: ", captures);
}

std::vector<Query> QueriesOfPage(const ReportOptions& options, PageReach reach) {
  std::vector<Query> queries = PageQueries(options);
  if (reach.has_heap_logs && options.by != KeySet{Key::kAllocation})
    queries.push_back({View::kMemory, Key::kAllocation});
  if (reach.tells_of_data || Need(options.by, Stage::kData)) return queries;
  return WithoutData(std::move(queries));
}

}  // namespace internal

std::string HtmlPage(const Analysis& analysis, const PageText& text, size_t top,
                     SourceFiles* sources) {
  const internal::PageInput input = {analysis, text, top, sources};
  return RenderPage(internal::PageOf(input));
}

}  // namespace pmukit::ibs
