#include <algorithm>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/ibs/analysis/analysis.h"
#include "pmukit/ibs/analysis/page.h"
#include "pmukit/ibs/analysis/tables.h"
#include "pmukit/tools/ibs/capture_arguments.h"
#include "pmukit/tools/ibs/commands.h"
#include "pmukit/tools/ibs/selection_arguments.h"

namespace pmukit::cli {
namespace {

using ibs::Key;
using ibs::View;
using internal::Report;

constexpr size_t kViews = static_cast<size_t>(View::kSamples) + 1;
constexpr size_t kKeys = static_cast<size_t>(Key::kPage) + 1;

// The names of an enumeration, and then one for the default.
template <typename Enum>
std::vector<std::string> Choices(size_t count, const char* last) {
  std::vector<std::string> names(count + 1, last);
  for (size_t i = 0; i < count; ++i) names[i] = NameOf(static_cast<Enum>(i));
  return names;
}

class AnalysisCommand final : public ReportCommand {
  void DeclareOwn(Arguments& arguments) override {
    captures_.DeclareMany(arguments);
    arguments.AddChoice({"--view", "What to look into"}, Choices<View>(kViews, "overview"), view_);
    arguments.AddChoice(
        {"--by", "What to group by; auto is address for branches, and otherwise symbol"},
        Choices<Key>(kKeys, "auto"), by_);
    arguments.Add(
        {"--top",
         "Groups to show, or 0 for all (default: 20; 5 in the overview; all in JSON and CSV)", "N"},
        top_);
    arguments.AddPage({"--html", "Also write a page with every view, and charts", "FILE"}, html_);
    selection_.Declare(arguments);
    captures_.DeclareWork(arguments);
  }

  ibs::Query QueryOf(View view) const {
    if (by_ != kKeys) return {view, static_cast<Key>(by_)};
    if (view == View::kSharing) return {view};
    return {view, view == View::kBranches ? Key::kAddress : Key::kSymbol};
  }

  std::vector<ibs::Query> Queries() const {
    if (!html_ && view_ != kViews) return {QueryOf(static_cast<View>(view_))};
    if (!html_) return ibs::internal::OverviewQueries(*QueryOf(View::kMemory).by);
    std::vector<ibs::Query> queries;
    for (size_t view = 0; view < kViews; ++view) {
      queries.push_back(QueryOf(static_cast<View>(view)));
    }
    return queries;
  }

  size_t Top(size_t usual) const { return top_ == 0U ? SIZE_MAX : top_.value_or(usual); }

  absl::StatusOr<Report> MakeReport(Console& console) override {
    if (static_cast<View>(view_) == View::kFetch && static_cast<Key>(by_) == Key::kPage) {
      return WrongUsage("--by page groups by data, which a fetch does not have");
    }
    PMUKIT_ASSIGN_OR_RETURN(ibs::Selection selection, selection_.Parse());
    selection.jobs = captures_.jobs();
    ibs::Analysis analysis(Queries(), std::move(selection), html_);
    for (size_t i = 0; i < captures_.paths().size(); ++i) {
      PMUKIT_ASSIGN_OR_RETURN(ibs::Capture capture,
                              captures_.Open(console, {.sort_samples = html_}, i));
      const absl::Status status = analysis.Add(capture);
      console.Warn(capture.warnings());
      PMUKIT_RETURN_IF_ERROR(status);
    }
    selection_.WarnOfSymbols(console);
    if (analysis.samples_by_event().empty()) {
      console.Warn({"there are no samples, or none passes the filters"});
    }
    if (is_csv()) console.Warn(analysis.notes());
    PMUKIT_ASSIGN_OR_RETURN(Report report, view_ == kViews
                                               ? ibs::internal::OverviewOf(analysis, Top(5))
                                               : ViewReport(analysis));
    const std::string title = absl::StrCat("IBS report: ", captures_.paths().front(),
                                           captures_.paths().size() > 1 ? " and more" : "");
    PMUKIT_RETURN_IF_ERROR(html_ ? console.WritePage(HtmlPage(analysis, title, Top(20)))
                                 : absl::OkStatus());
    return report;
  }

  absl::StatusOr<Report> ViewReport(const ibs::Analysis& analysis) const {
    const auto view = static_cast<View>(view_);
    const ibs::ViewResult& result = analysis.results()[html_ ? view_ : 0];
    if (result.total().samples() == 0 && !analysis.samples_by_event().empty() &&
        !selection_.filters()) {
      return absl::FailedPreconditionError(absl::StrCat(
          "no sample has what the ", NameOf(view), " view needs; record with\n  perf record -a -e ",
          view == View::kFetch ? "ibs_fetch" : "ibs_op",
          "// --raw-samples -- sleep 1\nor use --view samples"));
    }
    Report report = ibs::internal::SummaryOf(analysis);
    report.facts.push_back(
        {"view_samples", view == View::kSamples ? "" : "In this view", result.total().samples()});
    report.facts.push_back(
        {"group_count", "Groups", result.query().by ? result.group_count() : internal::Cell()});
    for (internal::Table& table :
         ibs::internal::TablesOf(analysis, result, Top(is_text() ? 20 : SIZE_MAX), !is_text())) {
      if (!table.inside_previous) report.csv_table = report.tables.size();
      report.tables.push_back(std::move(table));
    }
    return report;
  }

  CaptureArguments captures_;
  SelectionArguments selection_;
  size_t view_ = kViews;
  size_t by_ = kKeys;
  std::optional<uint64_t> top_;
  bool html_ = false;
};

}  // namespace

Verb IbsReportVerb() {
  return {"report", "Say where a program waits, and why", "perf.data --view memory --by line",
          std::make_shared<AnalysisCommand>()};
}

}  // namespace pmukit::cli
