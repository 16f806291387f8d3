#ifndef PMUKIT_TOOLS_IBS_ANALYSIS_ARGUMENTS_H_
#define PMUKIT_TOOLS_IBS_ANALYSIS_ARGUMENTS_H_

#include <span>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "pmukit/ibs/analysis/analysis.h"
#include "pmukit/tools/ibs/capture_arguments.h"
#include "pmukit/tools/ibs/selection_arguments.h"

namespace pmukit::cli {

// What the commands that add captures up take.
struct AnalysisArguments {
  // Reads all the captures, and gives their warnings. The result must not outlive this.
  absl::StatusOr<ibs::Analysis> Analyse(std::span<const ibs::Query> queries, bool with_timeline,
                                        Console& console);

  // Fails if the captures have samples, but none for `view`. The user could do `otherwise`.
  absl::Status CheckHasSamples(const ibs::Analysis& analysis, ibs::View view,
                               std::string_view otherwise) const;

  // The captures, for a page's title.
  std::string Title() const;

  CaptureArguments captures;
  SelectionArguments selection;
};

}  // namespace pmukit::cli

#endif  // PMUKIT_TOOLS_IBS_ANALYSIS_ARGUMENTS_H_
