#include "pmukit/ibs/report/report.h"

#include <algorithm>
#include <iterator>
#include <memory>
#include <optional>
#include <set>
#include <string_view>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/common/document/writer.h"
#include "pmukit/ibs/report/group_tables.h"
#include "pmukit/ibs/report/sharing_tables.h"
#include "pmukit/ibs/report/view_tables.h"

namespace pmukit::ibs {
namespace {

Query QueryOf(View view, ReportOptions options) {
  // Fetches and branches are not about data.
  if (view == View::kFetch || view == View::kBranches) {
    options.by = internal::KeysThatNeed(options.by, internal::Stage::kData, /*need=*/false);
  }
  if (view != options.view.value_or(View::kMemory)) options.measure = std::nullopt;
  if (options.by.empty()) {
    if (view == View::kSharing && !options.measure && !options.callers && !options.children)
      return {view};
    options.by = view == View::kBranches && !options.children ? Key::kAddress : Key::kSymbol;
  }
  return {.view = view,
          .by = options.by,
          .callers = options.callers,
          .children = options.children,
          .measure = options.measure};
}

}  // namespace

std::vector<Query> ReportQueries(const ReportOptions& options) {
  if (options.view) return {QueryOf(*options.view, options)};
  return {QueryOf(View::kMemory, options),
          {View::kTlb},
          {View::kBranches},
          {View::kFetch},
          QueryOf(View::kSamples, options)};
}

std::vector<Query> PageQueries(const ReportOptions& options) {
  std::vector<Query> queries;
  for (int view = 0; view <= static_cast<int>(View::kSamples); ++view) {
    queries.push_back(QueryOf(static_cast<View>(view), options));
  }
  queries.back().call_tree = true;
  Query& memory = queries.front();
  memory.layouts = memory.by.Meets(internal::kTypeKeys) && !memory.children;
  if (!memory.layouts)
    queries.push_back({.view = View::kMemory, .by = Key::kMember, .layouts = true});
  for (Query& query : queries) {
    query.finds_lines_later = query.view == View::kBranches && options.view != query.view &&
                              query.by == KeySet{Key::kAddress} && options.by.empty() &&
                              !query.callers;
  }
  // The first two tell which functions get a listing.
  for (const Query& more : {Query{View::kMemory, Key::kSymbol}, Query{View::kSamples, Key::kSymbol},
                            Query{View::kSamples, Key::kThread}}) {
    const auto is_like = [&](const Query& one) {
      return one.view == more.view && one.by == more.by && !one.children && !one.measure;
    };
    if (std::ranges::none_of(queries, is_like)) queries.push_back(more);
  }
  std::ranges::copy(internal::kListingQueries, std::back_inserter(queries));
  return queries;
}

absl::StatusOr<std::string> RenderReport(const Analysis& analysis, const ReportOptions& options,
                                         ReportFormat format) {
  PMUKIT_ASSIGN_OR_RETURN(const pmukit::internal::Document document,
                          internal::DocumentOf(analysis, options, format));
  return Render(document, format);
}

namespace internal {
namespace {

using pmukit::internal::Cell;
using pmukit::internal::Document;
using pmukit::internal::Facts;
using pmukit::internal::RowBuilder;
using pmukit::internal::Table;

constexpr size_t kTopOfOverview = 5;
constexpr size_t kTopOfText = 20;

// It comes first, since it tells whether memory matters at all.
void AddTimeShare(const ViewResult& result, Document& document) {
  document.facts.insert(document.facts.begin(),
                        {"", "Memory", Cell::UnlessEmpty(WaitingInWords(result))});
  document.facts.push_back({"time_share", "", result.time_share()});
}

Document OverviewOf(const Analysis& analysis, Query query, size_t top, bool is_text) {
  Document document = SummaryOf(analysis);
  for (const Headline& headline : Headlines()) {
    const std::optional<double> rate =
        ResultOf(analysis, {headline.view})->total().rate(headline.flag);
    document.facts.push_back({absl::StrCat(NameOf(headline.flag), "_rate"), "", rate});
    document.facts.push_back({"", headline.label,
                              rate ? absl::StrFormat("%.1f%%", 100 * *rate) : Cell(),
                              headline.unit});
  }
  const ViewResult& memory = *ResultOf(analysis, query);
  AddTimeShare(memory, document);
  query.view = View::kSamples;
  query.measure = std::nullopt;
  if (Need(query.by, Stage::kData)) {
    const ViewResult& covered = memory.total().samples() != 0 ? memory : *ResultOf(analysis, query);
    document.facts.push_back(AttributedShare(covered));
    document.parts.emplace_back(CoverageTable(covered));
  }
  document.csv = memory.total().samples() != 0 && !memory.event().is_clock ? "levels" : "hottest";
  document.parts.emplace_back(LevelTable(memory, "levels"));
  document.parts.emplace_back(GroupTable(memory, top, "slowest", is_text));
  document.parts.emplace_back(GroupTable(*ResultOf(analysis, query), top, "hottest", is_text));
  document.parts.emplace_back(
      Facts{{"", "Result", WhyEmpty(analysis, *ResultOf(analysis, query))}});
  if (memory.total().samples() != 0) {
    document.parts.emplace_back(
        pmukit::internal::Prose("`pmukit ibs advise` says what is worth changing."));
  }
  return document;
}

Document ViewReport(const Analysis& analysis, const ViewResult& result, size_t top, bool is_text) {
  Document document = SummaryOf(analysis);
  document.facts.push_back({"view_samples",
                            result.query().view == View::kSamples ? "" : "In this view",
                            result.total().samples()});
  document.facts.push_back(
      {"group_count", "Groups", !result.query().by.empty() ? result.group_count() : Cell()});
  if (Need(result.query().by, Stage::kData)) document.facts.push_back(AttributedShare(result));
  document.facts.push_back({"view_event", "", Cell::UnlessEmpty(result.event().name)});
  if (IsOfMemory(result.query().view)) AddTimeShare(result, document);
  for (Table& table : TablesOf(analysis, result, top, is_text)) {
    document.csv = table.key;
    document.parts.emplace_back(std::move(table));
  }
  document.parts.emplace_back(Facts{{"", "Result", WhyEmpty(analysis, result)}});
  return document;
}

}  // namespace

std::string WhyEmpty(const Analysis& analysis, const ViewResult& result) {
  const View view = result.query().view;
  if (std::string why = analysis.WhyNoSamples(); !why.empty()) {
    why.front() = absl::ascii_toupper(why.front());
    return why + ".";
  }
  if (result.clock_time() != nullptr && result.event().is_clock) {
    if (result.total().samples() != 0) return "";
    if (!result.time_share())
      return "A clock's samples tell of memory only where their code can be read, and keeps its "
             "addresses.";
    return view == View::kSharing ? "No cache line was contended: no two threads of a process used "
                                    "one at once, and wrote it."
                                  : "No sample waited for memory beyond the core's own caches.";
  }
  if (result.total().samples() == 0) {
    const char* const what =
        view == View::kFetch      ? "instruction fetches, from the event ibs_fetch"
        : view == View::kBranches ? "branches, from the event ibs_op"
        : view == View::kOps      ? "ops, from the event ibs_op"
        : view == View::kTlb      ? "loads or stores, from the event ibs_op"
                             : "loads or stores, from the event ibs_op or a clock with registers";
    return absl::StrCat("No sample has what the ", NameOf(view), " view needs: ", what, ".");
  }
  if (view == View::kSharing && result.total().count(Flag::kHitModified) == 0) {
    return "No cache line was contended: no sampled load took a line that another core had "
           "modified.";
  }
  return "";
}

const ViewResult* ResultOf(const Analysis& analysis, Query query) {
  const auto found = std::ranges::find_if(analysis.results(), [&](const ViewResult& one) {
    const Query own = one.query();
    return own.view == query.view && own.listings == query.listings &&
           (query.by.empty() || (own.by == query.by && own.callers == query.callers &&
                                 own.children == query.children && own.measure == query.measure));
  });
  return found != analysis.results().end() ? &*found : nullptr;
}

bool NeedsSymbols(Query query) {
  return IsOfMemory(query.view) || Need(query.by, Stage::kFunction | Stage::kData) ||
         NeedsStacks(query) || (!query.by.empty() && query.view == View::kBranches);
}

Document SummaryOf(const Analysis& analysis) {
  uint64_t samples = 0;
  RowBuilder events("events");
  for (const auto& [name, count] : analysis.samples_by_event()) {
    samples += count;
    events.Next().Add("name", "", name).Add("samples", "", count);
  }
  const auto times = analysis.times();
  const auto seconds = [](uint64_t time) {
    return absl::StrFormat("%d.%06d", time / 1'000'000'000, time % 1'000'000'000 / 1000);
  };
  Table notes = {"notes", {{"message", "Note"}}};
  for (const std::string& note : analysis.notes()) notes.rows.push_back({note});
  const std::string of_events =
      absl::StrJoin(analysis.samples_by_event(), ", ", absl::PairFormatter(" "));
  return {
      {{"samples", "Samples", samples, samples == 0 ? "" : absl::StrCat("(", of_events, ")")},
       {"lost", "", analysis.lost()},
       {"first_time_ns", "", times ? times->first : Cell()},
       {"last_time_ns", "", times ? times->second : Cell()},
       {"", "Time",
        times ? absl::StrCat(seconds(times->first), " to ", seconds(times->second + 999)) : Cell(),
        "s"}},
      {events.Take(), std::move(notes)},
      "",
      analysis.warnings()};
}

std::vector<Table> TablesOf(const Analysis& analysis, const ViewResult& result, size_t top,
                            bool for_people) {
  if (result.query().view != View::kSharing)
    return TablesWithLines(result, nullptr, top, for_people);
  auto lines = analysis.RankContendedLines(top);
  return TablesWithLines(result, std::move(lines), top, for_people);
}

std::vector<Table> TablesWithLines(const ViewResult& result,
                                   std::shared_ptr<const RankedLines> lines, size_t top,
                                   bool for_people) {
  std::vector<Table> tables = TotalTables(result);
  if (result.query().view == View::kSharing) {
    tables.push_back(SharingTable(std::move(lines), top, !for_people, result.event().is_clock));
  }
  if (Need(result.query().by, Stage::kData)) tables.push_back(CoverageTable(result));
  if (!result.query().by.empty()) tables.push_back(GroupTable(result, top, "groups", for_people));
  return tables;
}

absl::StatusOr<Document> DocumentOf(const Analysis& analysis, const ReportOptions& options,
                                    ReportFormat format) {
  const std::vector<Query> queries = ReportQueries(options);
  for (const Query& query : queries) {
    if (ResultOf(analysis, query) != nullptr) continue;
    return absl::FailedPreconditionError(
        absl::StrCat("the analysis lacks this report's query of the ", NameOf(query.view),
                     " view; see ReportQueries"));
  }
  const bool is_text = format == ReportFormat::kText;
  if (!options.view) {
    return OverviewOf(analysis, queries.front(), options.top.value_or(kTopOfOverview), is_text);
  }
  return ViewReport(analysis, *ResultOf(analysis, queries.front()),
                    options.top.value_or(is_text ? kTopOfText : SIZE_MAX), is_text);
}

Document BeginPage(const PageText& text, std::span<const std::string> more_warnings) {
  using pmukit::internal::Paragraph;
  using Style = pmukit::internal::Phrase::Style;
  Document page = {.warnings = text.warnings, .title = text.title};
  std::set<std::string_view> seen(text.warnings.begin(), text.warnings.end());
  for (const std::string& warning : more_warnings) {
    if (seen.insert(warning).second) page.warnings.push_back(warning);
  }
  if (text.filters.empty()) return page;
  page.parts.emplace_back(Paragraph{{{"Filtered: ", Style::kStrong},
                                     {"this page has only the samples that pass "},
                                     {absl::StrJoin(text.filters, " "), Style::kCode},
                                     {", and every share is of those."}},
                                    Paragraph::Kind::kWarning});
  return page;
}

}  // namespace internal
}  // namespace pmukit::ibs
