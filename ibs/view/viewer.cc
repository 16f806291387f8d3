#include "pmukit/ibs/view/viewer.h"

#include <algorithm>
#include <set>

#include "absl/strings/numbers.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/common/web/page.h"
#include "pmukit/ibs/layout/layout.h"
#include "pmukit/ibs/page/code_sections.h"
#include "pmukit/ibs/page/flame_graph.h"
#include "pmukit/ibs/page/page.h"
#include "pmukit/ibs/stream/sample_filter.h"
#include "pmukit/ibs/tally/data_reach.h"

namespace pmukit::ibs::internal {
namespace {

using pmukit::internal::HttpResponse;
using pmukit::internal::RenderPage;

constexpr size_t kMostBytesOfPages = 64 << 20;

// Listings are by instruction, and so are added up apart, for the few functions that are shown.
std::vector<Query> QueriesOf(PageReach reach) {
  std::vector<Query> queries = QueriesOfPage({}, reach);
  std::erase_if(queries, [](const Query& one) { return one.listings; });
  return queries;
}

int StatusCodeOf(const absl::Status& failure) {
  return absl::IsResourceExhausted(failure) ? 500 : 400;
}

std::string RefusalPage(const absl::Status& failure) {
  return RenderPage(
      {.parts = {pmukit::internal::Warning(std::string(failure.message())),
                 pmukit::internal::Paragraph{
                     {{"Go back, or "}, {.text = "start again", .link = "?"}, {"."}}}},
       .title = "That cannot be shown"});
}

}  // namespace

Viewer::Viewer(Options options)
    : options_(std::move(options)),
      captures_(std::make_unique<KeptCaptures>(QueriesOf(options_.reach), options_.selection,
                                               options_.reach.tells_of_data)) {}

absl::Status Viewer::Add(Capture capture) {
  if (!options_.reach.tells_of_data) {
    PMUKIT_ASSIGN_OR_RETURN(Capture again, CaptureAccess::Again(capture));
    unread_.push_back(std::move(again));
  }
  return captures_->Add(std::move(capture));
}

// As for the file, and so whatever was chosen before.
PageReach Viewer::ReachFor(const Choice::Values& filters) const {
  return {.tells_of_data = options_.reach.tells_of_data || filters.contains("type"),
          .has_heap_logs = options_.reach.has_heap_logs};
}

// After a failure, all is as it was.
absl::Status Viewer::FindData() {
  auto captures =
      std::make_unique<KeptCaptures>(QueriesOf(ReachFor({{"type", ""}})), options_.selection);
  for (Capture& unread : unread_) {
    PMUKIT_ASSIGN_OR_RETURN(Capture again, CaptureAccess::Again(unread));
    PMUKIT_RETURN_IF_ERROR(captures->Add(std::move(again)));
  }
  PMUKIT_ASSIGN_OR_RETURN(Filter filter, options_.filter_of({}));
  PMUKIT_ASSIGN_OR_RETURN(Analysis whole,
                          captures->Analyse(QueriesOf(options_.reach), std::move(filter)));
  whole_ = std::make_unique<Narrowed>(Narrowed{{}, std::move(whole)});
  last_ = nullptr;
  aliases_.reset();
  captures_ = std::move(captures);
  unread_.clear();
  return absl::OkStatus();
}

absl::StatusOr<Choice> Viewer::Parse(const Choice::Values& query) {
  PMUKIT_ASSIGN_OR_RETURN(Choice choice, Choice::Parse(options_.given, query));
  if (!unread_.empty() && choice.Filters().contains("type")) {
    PMUKIT_RETURN_IF_ERROR(FindData());
  }
  return choice;
}

absl::StatusOr<Analysis> Viewer::Analyse(std::span<const Query> queries,
                                         const Choice::Values& filters) {
  if (filters.contains("allocation") && !options_.reach.has_heap_logs) {
    return absl::FailedPreconditionError(
        "allocations need a heap log beside each capture; record with --heap");
  }
  PMUKIT_ASSIGN_OR_RETURN(Filter filter, options_.filter_of(filters));
  return captures_->Analyse(queries, std::move(filter));
}

absl::StatusOr<const Analysis*> Viewer::Prepare() {
  PMUKIT_ASSIGN_OR_RETURN(Analysis analysis, Analyse(QueriesOf(options_.reach), {}));
  whole_ = std::make_unique<Narrowed>(Narrowed{{}, std::move(analysis)});
  return &whole_->analysis;
}

absl::StatusOr<Viewer::Narrowed*> Viewer::NarrowTo(const Choice::Values& filters) {
  if (filters.empty()) return whole_.get();
  if (last_ == nullptr || last_->filters != filters) {
    PMUKIT_ASSIGN_OR_RETURN(Analysis analysis, Analyse(QueriesOf(ReachFor(filters)), filters));
    last_ = std::make_unique<Narrowed>(Narrowed{filters, std::move(analysis)});
  }
  return last_.get();
}

absl::StatusOr<Analysis> Viewer::CodeOf(const std::vector<const Function*>& listed,
                                        const Choice::Values& filters) {
  std::vector<Query> queries(std::begin(kListingQueries), std::end(kListingQueries));
  if (!ReachFor(filters).tells_of_data) queries = WithoutData(std::move(queries));
  PMUKIT_ASSIGN_OR_RETURN(Filter filter, options_.filter_of(filters));
  if (filter.symbol) queries.push_back(kCallersQuery);
  std::set<std::string_view> names;
  for (const Function* const function : listed) names.insert(WithoutVersion(*function->name));
  // A pattern may match a function by another of its names, or by that of one around it.
  const auto passes = [&](std::string_view name) { return filter.symbol(name); };
  if (!filter.symbol || (!options_.selection.inlined && std::ranges::all_of(names, passes))) {
    filter.symbol = [names](std::string_view name) { return names.contains(name); };
  }
  return captures_->Analyse(queries, std::move(filter));
}

absl::StatusOr<std::string> Viewer::MakePage(const Choice& choice) {
  size_t top = options_.top;
  if (const std::string text = choice.Of(Choice::kTop);
      !text.empty() && (!absl::SimpleAtoi(text, &top) || top == 0)) {
    return absl::InvalidArgumentError("top must be a number above 0");
  }
  const Choice::Values filters = choice.Filters();
  PMUKIT_ASSIGN_OR_RETURN(const Narrowed* const narrowed, NarrowTo(filters));
  const Analysis& analysis = narrowed->analysis;
  const std::vector<const Function*> listed = FunctionsOfServed(analysis, whole_->analysis, choice);
  PMUKIT_ASSIGN_OR_RETURN(const Analysis code, CodeOf(listed, filters));
  Served served = {choice, whole_->analysis, listed, code};
  // As in `ibs layout --type`, a type also has the samples of its objects that lie inside others.
  const std::string type = choice.Of("type");
  if (const std::optional<std::string> name = NameIn(type);
      name || (!type.empty() && analysis.samples_by_event().empty())) {
    const Choice::Values others = Changed(filters, {{"type", ""}});
    std::optional<Analysis> of_others;
    if (!others.empty() || !options_.reach.tells_of_data) {
      PMUKIT_ASSIGN_OR_RETURN(of_others, Analyse({&kLayoutQuery, 1}, others));
    }
    served.layouts = LayoutsNamed(of_others ? *of_others : whole_->analysis, name.value_or(type));
  }
  // Their warnings count the samples of one page.
  std::optional<SourceFiles> sources;
  if (options_.sources != nullptr) sources = *options_.sources;
  PageText text = text_;
  text.title = TitleOf(analysis, text.title);
  const PageInput input = {.analysis = analysis,
                           .text = std::move(text),
                           .top = top,
                           .sources = sources ? &*sources : nullptr,
                           .jobs = options_.selection.jobs,
                           .command_line = options_.command_line,
                           .filters = filters,
                           .served = &served};
  return RenderPage(PageOf(input));
}

absl::StatusOr<std::string> Viewer::Page(const Choice::Values& query) {
  PMUKIT_ASSIGN_OR_RETURN(const Choice choice, Parse(query));
  const std::string link = choice.LinkWith({});
  const auto found = std::ranges::find(
      pages_, link, [](const auto& one) -> const std::string& { return one.first; });
  if (found != pages_.end()) return found->second;
  PMUKIT_ASSIGN_OR_RETURN(std::string page, MakePage(choice));
  pages_.emplace_back(link, page);
  size_t bytes = 0;
  for (const auto& [own_link, own_page] : pages_) bytes += own_page.size();
  for (; bytes > kMostBytesOfPages; pages_.pop_front()) bytes -= pages_.front().second.size();
  return page;
}

absl::StatusOr<std::string> Viewer::Search(Choice::Values query) {
  const auto find = query.extract("find");
  if (!find || find.mapped().empty())
    return absl::InvalidArgumentError("a search needs something to find");
  PMUKIT_ASSIGN_OR_RETURN(const Filter wanted, options_.filter_of({{"on-stack", find.mapped()}}));
  PMUKIT_ASSIGN_OR_RETURN(const Choice choice, Parse(query));
  PMUKIT_ASSIGN_OR_RETURN(Narrowed* const narrowed, NarrowTo(choice.Filters()));
  if (!narrowed->tree) narrowed->tree.emplace(narrowed->analysis);
  if (!aliases_) aliases_ = AliasesOf(whole_->analysis);
  return SearchResult(*narrowed->tree, narrowed->tree->Matching(wanted.on_stack, *aliases_));
}

HttpResponse Viewer::Answer(const pmukit::internal::HttpRequest& request) {
  const std::lock_guard lock(turn_);
  if (request.path.empty()) {
    absl::StatusOr<std::string> page = Page(request.query);
    if (page.ok()) return {.type = "text/html", .body = *std::move(page)};
    return {StatusCodeOf(page.status()), "text/html", RefusalPage(page.status())};
  }
  if (request.path != "search") return {.status = 404, .body = "There is no such page.\n"};
  absl::StatusOr<std::string> result = Search(request.query);
  if (result.ok()) return {.type = "application/json", .body = *std::move(result)};
  return {.status = StatusCodeOf(result.status()), .body = std::string(result.status().message())};
}

}  // namespace pmukit::ibs::internal
