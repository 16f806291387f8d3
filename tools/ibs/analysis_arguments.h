#ifndef PMUKIT_TOOLS_IBS_ANALYSIS_ARGUMENTS_H_
#define PMUKIT_TOOLS_IBS_ANALYSIS_ARGUMENTS_H_

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "pmukit/ibs/annotate/source_files.h"
#include "pmukit/ibs/page/page_input.h"
#include "pmukit/ibs/report/report.h"
#include "pmukit/ibs/tally/analysis.h"
#include "pmukit/tools/cli/command.h"
#include "pmukit/tools/ibs/capture_arguments.h"
#include "pmukit/tools/ibs/selection_arguments.h"

namespace pmukit::cli {

inline constexpr size_t kTopOfPage = 1000;

// What the commands that add captures up take.
struct AnalysisArguments {
  struct Way {
    bool with_timeline = false;
    bool keeps_apart = false;       // Each capture gets an analysis of its own.
    ibs::Capture* first = nullptr;  // If the first capture has been opened already.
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

  // For a page that shows the commands that give its figures. It must not outlive this.
  ibs::internal::CommandLine CommandLine() const;
  bool HasHeapLogs() const;
  // For Way::first, when the queries depend on it.
  absl::StatusOr<ibs::Capture> OpenFirst(bool sorts, Console& console);
  // Whether listings need the data of every sample. See TellsOfData.
  bool NeedsData(const ibs::Capture& first) const;  // Beside all the captures.

  CaptureArguments captures;
  SelectionArguments selection;
};

// What the commands that show source code take.
class SourceArguments {
 public:
  void Declare(Arguments& arguments) {
    arguments.Add({"--source-dir", "Where sources that have moved are now; can repeat", "DIR"},
                  folders_);
    arguments.Add({"--no-source", "Show code without the text of its source lines"}, shows_none_);
  }

  // Null if no source is to be shown. It lives as long as this does.
  ibs::SourceFiles* Open() { return shows_none_ ? nullptr : &sources_.emplace(folders_); }

  // After the work.
  internal::Diagnostics diagnostics() const {
    return sources_ ? sources_->diagnostics() : internal::Diagnostics();
  }
  absl::Status RefuseToReplace(Console& console) const {
    return sources_ ? console.RefuseToReplace(sources_->files_read()) : absl::OkStatus();
  }

 private:
  std::vector<std::string> folders_;
  bool shows_none_ = false;
  std::optional<ibs::SourceFiles> sources_;
};

}  // namespace pmukit::cli

#endif  // PMUKIT_TOOLS_IBS_ANALYSIS_ARGUMENTS_H_
