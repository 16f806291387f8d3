#include "pmukit/tools/ibs/analysis_arguments.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/ibs/heap/log_path.h"
#include "pmukit/ibs/report/report.h"
#include "pmukit/tools/cli/child.h"

namespace pmukit::cli {

absl::StatusOr<std::vector<ibs::Analysis>> AnalysisArguments::Read(
    std::span<const ibs::Query> queries, Way way, Console& console) {
  PMUKIT_ASSIGN_OR_RETURN(ibs::Selection chosen, selection.Parse());
  chosen.jobs = captures.jobs();
  if (!chosen.filter.symbol && !chosen.filter.on_stack && !chosen.filter.type &&
      !chosen.filter.allocation && std::ranges::none_of(queries, ibs::internal::NeedsSymbols)) {
    chosen.symbols = nullptr;
  }
  const bool sorts = way.with_timeline || selection.needs_sorted_samples();
  std::vector<ibs::Analysis> analyses;
  for (size_t i = 0; i < captures.paths().size(); ++i) {
    if (i == 0 || way.keeps_apart) analyses.emplace_back(queries, chosen, way.with_timeline);
    PMUKIT_ASSIGN_OR_RETURN(ibs::Capture capture,
                            i == 0 && way.first != nullptr
                                ? absl::StatusOr<ibs::Capture>(std::move(*way.first))
                                : captures.Open(console, {.sort_samples = sorts}, i));
    if (absl::Status status = analyses.back().Add(capture); !status.ok()) {
      console.Warn(capture.warnings());
      return status;
    }
  }
  return analyses;
}

absl::Status AnalysisArguments::Finish(std::span<const ibs::Analysis> analyses, Console& console,
                                       internal::Diagnostics diagnostics) const {
  for (const ibs::Analysis& analysis : analyses) diagnostics.Merge(analysis.diagnostics());
  if (const std::string why = analyses.front().WhyNoSamples(); !why.empty()) {
    diagnostics.Add(internal::Diagnostic::Warning(why));
  }
  return selection.Finish(diagnostics, console);
}

absl::StatusOr<ibs::Analysis> AnalysisArguments::Analyse(std::span<const ibs::Query> queries,
                                                         bool with_timeline, Console& console) {
  PMUKIT_ASSIGN_OR_RETURN(std::vector<ibs::Analysis> analyses,
                          Read(queries, {.with_timeline = with_timeline}, console));
  PMUKIT_RETURN_IF_ERROR(Finish(analyses, console));
  return std::move(analyses.front());
}

absl::Status AnalysisArguments::CheckHasSamples(const ibs::Analysis& analysis, ibs::View view,
                                                std::string_view otherwise) const {
  const ibs::ViewResult& result = *ibs::internal::ResultOf(analysis, {view});
  if (result.total().samples() != 0 || result.clock_time() != nullptr ||
      analysis.samples_by_event().empty() || !selection.Filters().empty()) {
    return absl::OkStatus();
  }
  return absl::FailedPreconditionError(absl::StrCat(
      "no sample has what the ", NameOf(view), " view needs; record with\n  perf record -a -d -e ",
      view == ibs::View::kFetch ? "ibs_fetch" : "ibs_op", "// --raw-samples -- sleep 1\nor ",
      ibs::internal::IsOfMemory(view)
          ? "on any machine with\n  pmukit ibs record --software-clock -- PROGRAM\nor "
          : "",
      otherwise));
}

ibs::PageText AnalysisArguments::PageTextOf(std::string_view lead, const Console& console) const {
  const size_t others = captures.paths().size() - 1;
  return {absl::StrCat(lead, captures.paths().front(),
                       others > 0 ? absl::StrCat(" and ", others, " more") : ""),
          selection.Filters(), console.warnings()};
}

ibs::internal::CommandLine AnalysisArguments::CommandLine() const {
  return [this](std::string_view verb, const ibs::internal::Choice::Values& filters,
                const std::vector<std::string>& more) {
    std::vector<std::string> words = {"pmukit", "ibs", std::string(verb)};
    for (const std::vector<std::string>& some : {captures.Words(), more, selection.FixedWords()}) {
      words.insert(words.end(), some.begin(), some.end());
    }
    for (const auto& [name, value] : filters) words.insert(words.end(), {"--" + name, value});
    return ShellLine(words);
  };
}

bool AnalysisArguments::HasHeapLogs() const {
  return std::ranges::all_of(captures.paths(), [](const std::string& path) {
    return ibs::internal::heap::FindLog(path == "-" ? "standard input" : path).has_value();
  });
}

}  // namespace pmukit::cli
