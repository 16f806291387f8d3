#include "pmukit/tools/ibs/analysis_arguments.h"

#include <algorithm>
#include <optional>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "pmukit/common/base/pipeline.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/ibs/heap/log_path.h"
#include "pmukit/ibs/report/report.h"
#include "pmukit/ibs/tally/data_reach.h"
#include "pmukit/tools/cli/child.h"

namespace pmukit::cli {
namespace {

// Several at once, since each ends with work that few threads can share.
absl::StatusOr<std::vector<ibs::Analysis>> ReadApart(const CaptureArguments& captures,
                                                     std::span<const ibs::Query> queries,
                                                     ibs::Selection chosen, bool sorts,
                                                     Console& console) {
  constexpr size_t kMostAtOnce = 16;  // Each may hold all of --sort-memory.
  const size_t count = captures.paths().size();
  const size_t jobs = std::min(chosen.jobs, internal::kMostJobs);
  const size_t at_once = std::min({jobs, count, kMostAtOnce});
  chosen.jobs = jobs / at_once;
  std::vector<ibs::Analysis> analyses;
  while (analyses.size() < count) analyses.emplace_back(queries, chosen);
  if (chosen.symbols != nullptr) chosen.symbols->SetJobs(jobs);

  struct Task {
    size_t number = 0;
    std::optional<ibs::Capture> capture = {};
    absl::Status status = {};
  };
  std::vector<Task> tasks(at_once);
  size_t next = 0;
  const auto take = [&](size_t worker) -> absl::StatusOr<bool> {
    if (next == count) return false;
    ibs::perfdata::ReaderOptions options = {.sort_samples = sorts};
    // The console serves one thread, so the first worker alone shows its progress.
    if (worker != 0) options.progress = [](uint64_t, std::optional<uint64_t>) {};
    PMUKIT_ASSIGN_OR_RETURN(tasks[worker].capture, captures.Open(console, options, next));
    tasks[worker].number = next++;
    return true;
  };
  const auto work = [&](size_t worker) {
    tasks[worker].status = analyses[tasks[worker].number].Add(*tasks[worker].capture);
    return absl::OkStatus();
  };
  std::vector<std::string> warnings;
  const auto check = [&](size_t worker) {
    if (!tasks[worker].status.ok()) warnings = tasks[worker].capture->warnings();
    return tasks[worker].status;
  };
  absl::Status status = internal::RunPipeline(at_once, {.take = take, .work = work, .emit = check});
  console.Warn(warnings);
  if (!status.ok()) return status;
  return analyses;
}

}  // namespace

absl::StatusOr<std::vector<ibs::Analysis>> AnalysisArguments::Read(
    std::span<const ibs::Query> queries, Way way, Console& console) {
  PMUKIT_ASSIGN_OR_RETURN(ibs::Selection chosen, selection.Parse());
  chosen.jobs = captures.jobs();
  if (!chosen.filter.symbol && !chosen.filter.on_stack && !chosen.filter.type &&
      !chosen.filter.allocation && std::ranges::none_of(queries, ibs::internal::NeedsSymbols)) {
    chosen.symbols = nullptr;
  }
  const bool sorts = way.with_timeline || selection.needs_sorted_samples();
  if (way.keeps_apart) return ReadApart(captures, queries, chosen, sorts, console);
  std::vector<ibs::Analysis> analyses;
  analyses.emplace_back(queries, chosen, way.with_timeline);
  for (size_t i = 0; i < captures.paths().size(); ++i) {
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

absl::StatusOr<ibs::Capture> AnalysisArguments::OpenFirst(bool sorts, Console& console) {
  // Wrong usage comes first.
  PMUKIT_RETURN_IF_ERROR(selection.FilterWith(selection.Choices()).status());
  return captures.Open(console, {.sort_samples = sorts || selection.needs_sorted_samples()});
}

bool AnalysisArguments::NeedsData(const ibs::Capture& first) const {
  // The instruction that a clock's sample waited for can lie in another inlined function.
  return captures.paths().size() > 1 || selection.is_inlined() ||
         selection.Choices().contains("type") || ibs::internal::TellsOfData(first.header());
}

bool AnalysisArguments::HasHeapLogs() const {
  return std::ranges::all_of(captures.paths(), [](const std::string& path) {
    return ibs::internal::heap::FindLog(path == "-" ? "standard input" : path).has_value();
  });
}

}  // namespace pmukit::cli
