#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "pmukit/common/base/status_macros.h"
#include "pmukit/ibs/page/page.h"
#include "pmukit/ibs/report/report.h"
#include "pmukit/tools/ibs/analysis_arguments.h"
#include "pmukit/tools/ibs/commands.h"
#include "pmukit/tools/ibs/grouping_arguments.h"

namespace pmukit::cli {
namespace {

class AnalysisCommand final : public ReportCommand {
  void DeclareOwn(Arguments& arguments) override {
    inputs_.captures.DeclareMany(arguments);
    grouping_.Declare(arguments, "overview",
                      "What to group by (auto is address for branches, and otherwise symbol)");
    arguments.Add({"--callers", "Show under each group who called it"}, callers_);
    arguments.Add({"--top",
                   "Groups to show, or 0 for all (default: 20; 5 in the overview; 1000 on a page; "
                   "all in JSON and CSV)",
                   "N"},
                  top_);
    arguments.AddPage(
        {"--html", "Also write a page with every view, a flame graph, annotated code and layouts",
         "FILE"},
        html_);
    sources_.Declare(arguments);
    inputs_.selection.Declare(arguments);
    inputs_.captures.DeclareWork(arguments);
  }

  absl::StatusOr<internal::Document> MakeDocument(Console& console) override {
    PMUKIT_ASSIGN_OR_RETURN(ibs::ReportOptions options, grouping_.Parse());
    options.callers = callers_;
    if (top_) options.top = *top_ == 0 ? SIZE_MAX : *top_;
    PMUKIT_ASSIGN_OR_RETURN(
        std::vector<ibs::Analysis> analyses,
        html_ ? ReadForPage(options, console) : inputs_.Read(ReportQueries(options), {}, console));
    analysis_ = std::move(analyses.front());
    // Naming the data of contended lines reads more of the binaries, which can bring warnings.
    auto document = ibs::internal::DocumentOf(*analysis_, options, format());
    PMUKIT_RETURN_IF_ERROR(inputs_.Finish({&*analysis_, 1}, console));
    if (is_csv()) console.Warn(analysis_->notes());
    if (options.view)
      PMUKIT_RETURN_IF_ERROR(
          inputs_.CheckHasSamples(*analysis_, *options.view, "use --view samples"));
    if (html_) PMUKIT_RETURN_IF_ERROR(WritePage(options.top.value_or(kTopOfPage), console));
    return document;
  }

  absl::StatusOr<std::vector<ibs::Analysis>> ReadForPage(const ibs::ReportOptions& options,
                                                         Console& console) {
    PMUKIT_ASSIGN_OR_RETURN(ibs::Capture first, inputs_.OpenFirst(/*sorts=*/true, console));
    return inputs_.Read(
        ibs::internal::QueriesOfPage(options, {.tells_of_data = inputs_.NeedsData(first),
                                               .has_heap_logs = inputs_.HasHeapLogs()}),
        {.with_timeline = true, .first = &first}, console);
  }

  absl::Status WritePage(size_t top, Console& console) {
    ibs::PageText text = inputs_.PageTextOf("", console);
    text.title = ibs::internal::TitleOf(*analysis_, text.title);
    const ibs::internal::PageInput input = {.analysis = *analysis_,
                                            .text = std::move(text),
                                            .top = top,
                                            .sources = sources_.Open(),
                                            .jobs = inputs_.captures.jobs(),
                                            .command_line = inputs_.CommandLine(),
                                            .filters = inputs_.selection.Choices()};
    const internal::Document page = ibs::internal::PageOf(input);
    PMUKIT_RETURN_IF_ERROR(sources_.RefuseToReplace(console));
    return console.WritePage(page);
  }

  AnalysisArguments inputs_;
  GroupingArguments grouping_;
  bool callers_ = false;
  std::optional<uint64_t> top_;
  bool html_ = false;
  SourceArguments sources_;
  std::optional<ibs::Analysis> analysis_;  // The document reads it while it is written.
};

}  // namespace

Verb IbsReportVerb() {
  return {"report", "Say where a program waits, and why", "perf.data --view memory --by line",
          std::make_shared<AnalysisCommand>()};
}

}  // namespace pmukit::cli
