#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "pmukit/common/base/status_macros.h"
#include "pmukit/ibs/annotate/annotate.h"
#include "pmukit/ibs/annotate/tables.h"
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
    arguments.Add({"--source-dir", "Where sources that have moved are now", "DIR"},
                  source_folders_);
    inputs_.selection.Declare(arguments);
    inputs_.captures.DeclareWork(arguments);
  }

  absl::StatusOr<internal::Report> MakeReport(Console& console) override {
    PMUKIT_ASSIGN_OR_RETURN(const ibs::Analysis analysis,
                            inputs_.Analyse(ibs::kAnnotationQueries, false, console));
    const uint64_t top = top_.value_or(inputs_.selection.filters_symbols() ? 0 : kUsualTop);
    ibs::SourceFiles sources(source_folders_);
    PMUKIT_ASSIGN_OR_RETURN(const std::vector<ibs::AnnotatedFunction> functions,
                            Annotate(analysis, &sources, top == 0 ? SIZE_MAX : top));
    console.Warn(sources.warnings());
    if (is_csv()) console.Warn(analysis.notes());
    PMUKIT_RETURN_IF_ERROR(inputs_.selection.FinishSymbols(console));
    PMUKIT_RETURN_IF_ERROR(console.RefuseToReplace(sources.files_read()));
    return ibs::internal::ReportOf(analysis, functions, format());
  }

  AnalysisArguments inputs_;
  std::optional<uint64_t> top_;
  std::vector<std::string> source_folders_;
};

}  // namespace

Verb IbsAnnotateVerb() {
  return {"annotate", "Show a function's source lines and instructions, with their samples",
          "perf.data --symbol .", std::make_shared<AnnotateCommand>()};
}

}  // namespace pmukit::cli
