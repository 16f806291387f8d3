#include "pmukit/tools/ibs/analysis_arguments.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/ibs/report/report_tables.h"

namespace pmukit::cli {

absl::StatusOr<ibs::Selection> AnalysisArguments::SelectionFor(
    std::span<const ibs::Query> queries) {
  PMUKIT_ASSIGN_OR_RETURN(ibs::Selection chosen, selection.Parse());
  chosen.jobs = captures.jobs();
  if (!chosen.filter.symbol && !chosen.filter.on_stack && !chosen.filter.type &&
      std::ranges::none_of(queries, ibs::internal::NeedsSymbols)) {
    chosen.symbols = nullptr;
  }
  return chosen;
}

absl::Status AnalysisArguments::Add(size_t capture, bool with_timeline, ibs::Analysis& analysis,
                                    Console& console) const {
  const bool sorts = with_timeline || selection.needs_sorted_samples();
  PMUKIT_ASSIGN_OR_RETURN(ibs::Capture opened,
                          captures.Open(console, {.sort_samples = sorts}, capture));
  absl::Status status = analysis.Add(opened);
  console.Warn(opened.warnings());
  return status;
}

absl::StatusOr<std::vector<ibs::Analysis>> AnalysisArguments::AnalyseEach(
    std::span<const ibs::Query> queries, Console& console) {
  PMUKIT_ASSIGN_OR_RETURN(const ibs::Selection chosen, SelectionFor(queries));
  std::vector<ibs::Analysis> analyses;
  for (size_t i = 0; i < captures.paths().size(); ++i) {
    PMUKIT_RETURN_IF_ERROR(Add(i, false, analyses.emplace_back(queries, chosen), console));
  }
  PMUKIT_RETURN_IF_ERROR(selection.FinishSymbols(console));
  return analyses;
}

absl::StatusOr<ibs::Analysis> AnalysisArguments::Analyse(std::span<const ibs::Query> queries,
                                                         bool with_timeline, Console& console) {
  PMUKIT_ASSIGN_OR_RETURN(ibs::Analysis analysis, Read(queries, with_timeline, console));
  PMUKIT_RETURN_IF_ERROR(selection.FinishSymbols(console));
  return analysis;
}

absl::StatusOr<ibs::Analysis> AnalysisArguments::Read(std::span<const ibs::Query> queries,
                                                      bool with_timeline, Console& console) {
  PMUKIT_ASSIGN_OR_RETURN(ibs::Selection chosen, SelectionFor(queries));
  ibs::Analysis analysis(queries, std::move(chosen), with_timeline);
  for (size_t i = 0; i < captures.paths().size(); ++i)
    PMUKIT_RETURN_IF_ERROR(Add(i, with_timeline, analysis, console));
  if (analysis.samples_by_event().empty()) {
    console.Warn({analysis.WhyNoSamples()});
  }
  return analysis;
}

absl::Status AnalysisArguments::CheckHasSamples(const ibs::Analysis& analysis, ibs::View view,
                                                std::string_view otherwise) const {
  if (ibs::internal::ResultOf(analysis, {view})->total().samples() != 0 ||
      analysis.samples_by_event().empty() || !selection.Filters().empty()) {
    return absl::OkStatus();
  }
  return absl::FailedPreconditionError(absl::StrCat(
      "no sample has what the ", NameOf(view), " view needs; record with\n  perf record -a -d -e ",
      view == ibs::View::kFetch ? "ibs_fetch" : "ibs_op", "// --raw-samples -- sleep 1\nor ",
      otherwise));
}

ibs::PageText AnalysisArguments::PageTextOf(std::string_view lead, const Console& console) const {
  const size_t others = captures.paths().size() - 1;
  return {absl::StrCat(lead, captures.paths().front(),
                       others > 0 ? absl::StrCat(" and ", others, " more") : ""),
          selection.Filters(), console.warnings()};
}

}  // namespace pmukit::cli
