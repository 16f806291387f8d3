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
  struct Way {
    bool with_timeline = false;
    bool keeps_apart = false;  // Each capture gets an analysis of its own.
  };

  // The results must not outlive this.
  absl::StatusOr<std::vector<ibs::Analysis>> Read(std::span<const ibs::Query> queries, Way way,
                                                  Console& console);
  // Once no more names are needed: gives all the warnings, the weightiest first.
  absl::Status Finish(std::span<const ibs::Analysis> analyses, Console& console,
                      internal::Diagnostics diagnostics = {}) const;
  // Both of those, for one analysis of all the captures.
  absl::StatusOr<ibs::Analysis> Analyse(std::span<const ibs::Query> queries, bool with_timeline,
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
};

}  // namespace pmukit::cli

#endif  // PMUKIT_TOOLS_IBS_ANALYSIS_ARGUMENTS_H_
