#include "pmukit/ibs/page/view_sections.h"

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "pmukit/ibs/page/charts.h"
#include "pmukit/ibs/page/picks.h"
#include "pmukit/ibs/report/sharing_tables.h"
#include "pmukit/ibs/report/view_tables.h"
#include "pmukit/ibs/symbols/namer.h"

namespace pmukit::ibs::internal {
namespace {

using pmukit::internal::Cell;
using pmukit::internal::Paragraph;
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

void AddCutNote(const PageInput& input, size_t all, std::string_view things,
                std::string_view measure, Section& section) {
  if (input.top >= all) return;
  Paragraph note = pmukit::internal::Prose(absl::StrCat(
      "This table has the first ", input.top, " of ", all, " ", things, ", by ", measure,
      ". Sorting reorders only these, so the worst by another column may be missing. "));
  if (input.served != nullptr) {
    const size_t more = std::min(all, 10 * input.top);
    note.phrases.push_back(
        {.text = absl::StrCat("Show ", more),
         .link = absl::StrCat(input.served->choice.LinkWith({{Choice::kTop, absl::StrCat(more)}}),
                              "#", section.id)});
  }
  section.parts.emplace_back(std::move(note));
}

std::string KeysOf(Query query, std::string_view separator) {
  std::vector<std::string_view> names;
  for (const KeyRow& row : AllKeys()) {
    if (query.by.Has(row.key)) names.push_back(row.name);
  }
  return absl::StrJoin(names, separator);
}

std::vector<std::string> OptionsOf(Query query) {
  std::vector<std::string> words = {"--view", std::string(NameOf(query.view))};
  if (!query.by.empty()) words.insert(words.end(), {"--by", KeysOf(query, ",")});
  if (query.measure) words.insert(words.end(), {"--measure", NameOf(query.view, *query.measure)});
  if (query.children) words.emplace_back("--children");
  if (query.callers) words.emplace_back("--callers");
  return words;
}

// For Query::finds_lines_later.
void FindLines(const PageInput& input, const ViewResult& result, Table& table) {
  const size_t column = std::ranges::find(table.columns, "line", &pmukit::internal::Column::key) -
                        table.columns.begin();
  std::vector<Cell> lines;
  for (const Group* const group : result.Top(input.top)) {
    lines.push_back(Cell::UnlessEmpty(SourceLineOf(*group->site, input.analysis.symbols()).Text()));
  }
  table.lazy_rows = [column, lines,
                     rows = std::move(table.lazy_rows)](pmukit::internal::RowSink sink) {
    auto line = lines.begin();
    return rows([&](std::vector<Cell> row) {
      row[column] = *line++;
      return sink(row);
    });
  };
}

}  // namespace

Section ViewSection(const PageInput& input, const ViewResult& result, LineRanker rank_lines) {
  const Query query = result.query();
  // A second result of one view has the same totals.
  const bool is_first = &result == ResultOf(input.analysis, {query.view});
  Section section = {.heading = Heading(NameOf(query.view)), .id = std::string(NameOf(query.view))};
  if (!is_first) {
    const bool is_of_threads = query.view == View::kSamples && query.by == KeySet{Key::kThread};
    section.heading =
        is_of_threads ? "Threads" : absl::StrCat(section.heading, " by ", KeysOf(query, " and "));
    absl::StrAppend(&section.id, "-by-", KeysOf(query, "-"));
  }
  input.AddCommand("report", {}, OptionsOf(query), section.parts);
  const auto ranked = query.view == View::kSharing ? rank_lines() : nullptr;
  std::vector<pmukit::internal::Part> totals;
  for (Table& table : TablesWithLines(result, ranked, input.top, /*for_people=*/true)) {
    if (table.key == "groups") {
      if (query.finds_lines_later) FindLines(input, result, table);
      const View ranking = result.event().is_clock ? View::kSamples : query.view;
      section.parts.emplace_back(std::move(table));
      AddCutNote(input, result.group_count(), "groups",
                 NameOf(query.view, query.measure.value_or(OwnMeasureOf(ranking))), section);
    } else if (table.key == "cache_lines") {
      section.parts.emplace_back(std::move(table));
      AddCutNote(input, ranked->count(), "cache lines", result.event().is_clock ? "waits" : "hitm",
                 section);
    } else if (is_first || table.key == "attribution") {
      totals.emplace_back(std::move(table));
    }
  }
  if (is_first) section.parts.emplace_back(ChartsOf(result));
  std::ranges::move(totals, std::back_inserter(section.parts));
  FitTablesToPage(input, section.parts);
  return section;
}

}  // namespace pmukit::ibs::internal
