#include <algorithm>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/ibs/analysis/analysis.h"
#include "pmukit/ibs/analysis/page.h"
#include "pmukit/ibs/analysis/report_tables.h"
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
    arguments.AddChoices(
        {"--by", "What to group by (auto is address for branches, and otherwise symbol)"},
        Choices<Key>(kKeys, "auto"), by_);
    arguments.Add({"--callers", "Show under each group who called it"}, callers_);
    arguments.Add({"--children", "Count in each group also the samples of all that it called"},
                  children_);
    arguments.Add(
        {"--top",
         "Groups to show, or 0 for all (default: 20; 5 in the overview; all in JSON and CSV)", "N"},
        top_);
    arguments.AddPage({"--html", "Also write a page with every view, and charts", "FILE"}, html_);
    selection_.Declare(arguments);
    captures_.DeclareWork(arguments);
  }

  ibs::ReportOptions Options() const {
    ibs::ReportOptions options = {.callers = callers_, .children = children_};
    if (view_ != kViews) options.view = static_cast<View>(view_);
    for (const Key key : ibs::internal::kAllKeys) {
      if (!by_.contains(std::string(NameOf(key)))) continue;
      options.by ? options.also_by.Add(key) : void(options.by = key);
    }
    if (top_) options.top = *top_ == 0 ? SIZE_MAX : *top_;
    return options;
  }

  absl::Status Analyse(const std::vector<ibs::Query>& queries, Console& console) {
    PMUKIT_ASSIGN_OR_RETURN(ibs::Selection selection, selection_.Parse());
    selection.jobs = captures_.jobs();
    if (!selection.filter.symbol && !selection.filter.on_stack &&
        std::ranges::none_of(queries, ibs::internal::ShowsFunctions)) {
      selection.symbols = nullptr;
    }
    analysis_.emplace(queries, std::move(selection), html_);
    for (size_t i = 0; i < captures_.paths().size(); ++i) {
      PMUKIT_ASSIGN_OR_RETURN(
          ibs::Capture capture,
          captures_.Open(console, {.sort_samples = html_ || selection_.needs_sorted_samples()}, i));
      const absl::Status status = analysis_->Add(capture);
      console.Warn(capture.warnings());
      PMUKIT_RETURN_IF_ERROR(status);
    }
    return selection_.FinishSymbols(console);
  }

  absl::Status CheckHasSamples(View view) const {
    if (ibs::internal::ResultOf(*analysis_, {view})->total().samples() != 0 ||
        analysis_->samples_by_event().empty() || selection_.filters()) {
      return absl::OkStatus();
    }
    return absl::FailedPreconditionError(absl::StrCat(
        "no sample has what the ", NameOf(view), " view needs; record with\n  perf record -a -e ",
        view == View::kFetch ? "ibs_fetch" : "ibs_op",
        "// --raw-samples -- sleep 1\nor use --view samples"));
  }

  absl::StatusOr<Report> MakeReport(Console& console) override {
    const ibs::ReportOptions options = Options();
    if (by_.contains("auto") && options.by) return WrongUsage("--by auto takes no other key");
    if (children_ && options.by > Key::kBinary) {
      return WrongUsage(
          "--children needs a key that tells code apart: symbol, line, address or binary");
    }
    if (options.view == View::kFetch && by_.contains("page")) {
      return WrongUsage("--by page groups by data, which a fetch does not have");
    }
    PMUKIT_RETURN_IF_ERROR(Analyse(html_ ? PageQueries(options) : ReportQueries(options), console));
    if (analysis_->samples_by_event().empty()) {
      console.Warn({"there are no samples, or none passes the filters"});
    }
    if (is_csv()) console.Warn(analysis_->notes());
    PMUKIT_RETURN_IF_ERROR(options.view ? CheckHasSamples(*options.view) : absl::OkStatus());
    if (html_) {
      const std::string title = absl::StrCat("IBS report: ", captures_.paths().front(),
                                             captures_.paths().size() > 1 ? " and more" : "");
      PMUKIT_RETURN_IF_ERROR(
          console.WritePage(HtmlPage(*analysis_, title, options.top.value_or(20))));
    }
    return ibs::internal::ReportOf(*analysis_, options, format());
  }

  CaptureArguments captures_;
  SelectionArguments selection_;
  size_t view_ = kViews;
  std::set<std::string> by_ = {"auto"};
  bool callers_ = false;
  bool children_ = false;
  std::optional<uint64_t> top_;
  bool html_ = false;
  std::optional<ibs::Analysis> analysis_;  // The report reads it while it is written.
};

}  // namespace

Verb IbsReportVerb() {
  return {"report", "Say where a program waits, and why", "perf.data --view memory --by line",
          std::make_shared<AnalysisCommand>()};
}

}  // namespace pmukit::cli
