#ifndef PMUKIT_TOOLS_IBS_ANALYSIS_ARGUMENTS_H_
#define PMUKIT_TOOLS_IBS_ANALYSIS_ARGUMENTS_H_

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "pmukit/ibs/report/page_text.h"
#include "pmukit/ibs/tally/analysis.h"
#include "pmukit/tools/ibs/capture_arguments.h"
#include "pmukit/tools/ibs/selection_arguments.h"

namespace pmukit::cli {

inline constexpr size_t kTopOfPage = 1000;

// What the commands that add captures up take.
struct AnalysisArguments {
  // Reads all the captures, and gives their warnings. The result must not outlive this.
  absl::StatusOr<ibs::Analysis> Analyse(std::span<const ibs::Query> queries, bool with_timeline,
                                        Console& console);

  // Likewise, for work that needs more names afterwards, and then calls FinishSymbols itself.
  absl::StatusOr<ibs::Analysis> Read(std::span<const ibs::Query> queries, bool with_timeline,
                                     Console& console);

  // As Analyse, with one analysis for each capture.
  absl::StatusOr<std::vector<ibs::Analysis>> AnalyseEach(std::span<const ibs::Query> queries,
                                                         Console& console);

  // Fails if the captures have samples, but none for `view`. The user could do `otherwise`.
  absl::Status CheckHasSamples(const ibs::Analysis& analysis, ibs::View view,
                               std::string_view otherwise) const;

  // Its title is `lead`, and then the captures.
  ibs::PageText PageTextOf(std::string_view lead, const Console& console) const;

  CaptureArguments captures;
  SelectionArguments selection;

 private:
  absl::StatusOr<ibs::Selection> SelectionFor(std::span<const ibs::Query> queries);
  absl::Status Add(size_t capture, bool with_timeline, ibs::Analysis& analysis,
                   Console& console) const;
};

}  // namespace pmukit::cli

#endif  // PMUKIT_TOOLS_IBS_ANALYSIS_ARGUMENTS_H_
