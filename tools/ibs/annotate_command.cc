#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "pmukit/common/base/status_macros.h"
#include "pmukit/ibs/annotate/annotate.h"
#include "pmukit/ibs/annotate/report.h"
#include "pmukit/ibs/tally/data_reach.h"
#include "pmukit/tools/ibs/analysis_arguments.h"
#include "pmukit/tools/ibs/commands.h"

namespace pmukit::cli {
namespace {

constexpr uint64_t kUsualTop = 10;

class AnnotateCommand final : public ReportCommand {
  void DeclareOwn(Arguments& arguments) override {
    inputs_.captures.Declare(arguments);
    arguments.Add(
        {"--top", "Functions to show, or 0 for all (default: 10, or all that match --symbol)", "N"},
        top_);
    arguments.Add({"--no-fold", "Show every instruction, and not cold stretches as one row"},
                  shows_all_);
    sources_.Declare(arguments);
    inputs_.selection.Declare(arguments);
    inputs_.captures.DeclareWork(arguments);
  }

  absl::StatusOr<internal::Document> MakeDocument(Console& console) override {
    PMUKIT_ASSIGN_OR_RETURN(analyses_, Read(console));
    const ibs::Analysis& analysis = analyses_.front();
    const uint64_t top = top_.value_or(inputs_.selection.filters_symbols() ? 0 : kUsualTop);
    PMUKIT_ASSIGN_OR_RETURN(
        functions_,
        Annotate(analysis, sources_.Open(), top == 0 ? SIZE_MAX : top, inputs_.captures.jobs()));
    if (is_csv()) console.Warn(analysis.notes());
    PMUKIT_RETURN_IF_ERROR(inputs_.Finish(analyses_, console, sources_.diagnostics()));
    PMUKIT_RETURN_IF_ERROR(sources_.RefuseToReplace(console));
    return ibs::internal::DocumentOf(analysis, functions_, is_text(), /*folds=*/!shows_all_);
  }

  absl::StatusOr<std::vector<ibs::Analysis>> Read(Console& console) {
    PMUKIT_ASSIGN_OR_RETURN(ibs::Capture first, inputs_.OpenFirst(/*sorts=*/false, console));
    std::vector<ibs::Query> queries(ibs::kAnnotationQueries.begin(), ibs::kAnnotationQueries.end());
    // The functions of --symbol are few, and so are better analysed while the capture is read.
    if (!inputs_.NeedsData(first) && !inputs_.selection.filters_symbols()) {
      queries = ibs::internal::WithoutData(std::move(queries));
    }
    return inputs_.Read(queries, {.first = &first}, console);
  }

  AnalysisArguments inputs_;
  std::vector<ibs::Analysis> analyses_;
  std::optional<uint64_t> top_;
  bool shows_all_ = false;
  std::vector<ibs::AnnotatedFunction> functions_;  // The document reads them while it is written.
  SourceArguments sources_;
};

}  // namespace

Verb IbsAnnotateVerb() {
  return {"annotate", "Show a function's source lines and instructions, with their samples",
          "perf.data --symbol .", std::make_shared<AnnotateCommand>()};
}

}  // namespace pmukit::cli
