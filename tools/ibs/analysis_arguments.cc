#include "pmukit/tools/ibs/analysis_arguments.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/ibs/analysis/report_tables.h"

namespace pmukit::cli {

absl::StatusOr<ibs::Analysis> AnalysisArguments::Analyse(std::span<const ibs::Query> queries,
                                                         bool with_timeline, Console& console) {
  PMUKIT_ASSIGN_OR_RETURN(ibs::Selection chosen, selection.Parse());
  chosen.jobs = captures.jobs();
  if (!chosen.filter.symbol && !chosen.filter.on_stack && !chosen.filter.type &&
      std::ranges::none_of(queries, ibs::internal::NeedsSymbols)) {
    chosen.symbols = nullptr;
  }
  ibs::Analysis analysis(queries, std::move(chosen), with_timeline);
  const bool sorts = with_timeline || selection.needs_sorted_samples();
  for (size_t i = 0; i < captures.paths().size(); ++i) {
    PMUKIT_ASSIGN_OR_RETURN(ibs::Capture capture,
                            captures.Open(console, {.sort_samples = sorts}, i));
    const absl::Status status = analysis.Add(capture);
    console.Warn(capture.warnings());
    PMUKIT_RETURN_IF_ERROR(status);
  }
  PMUKIT_RETURN_IF_ERROR(selection.FinishSymbols(console));
  if (analysis.samples_by_event().empty()) {
    console.Warn({"there are no samples, or none passes the filters"});
  }
  return analysis;
}

absl::Status AnalysisArguments::CheckHasSamples(const ibs::Analysis& analysis, ibs::View view,
                                                std::string_view otherwise) const {
  if (ibs::internal::ResultOf(analysis, {view})->total().samples() != 0 ||
      analysis.samples_by_event().empty() || selection.filters()) {
    return absl::OkStatus();
  }
  return absl::FailedPreconditionError(absl::StrCat(
      "no sample has what the ", NameOf(view), " view needs; record with\n  perf record -a -d -e ",
      view == ibs::View::kFetch ? "ibs_fetch" : "ibs_op", "// --raw-samples -- sleep 1\nor ",
      otherwise));
}

std::string AnalysisArguments::Title() const {
  return captures.paths().front() + (captures.paths().size() > 1 ? " and more" : "");
}

}  // namespace pmukit::cli
