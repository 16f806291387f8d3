#include <array>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/ibs/diff/report.h"
#include "pmukit/tools/ibs/analysis_arguments.h"
#include "pmukit/tools/ibs/commands.h"
#include "pmukit/tools/ibs/grouping_arguments.h"

namespace pmukit::cli {
namespace {

class DiffCommand final : public ReportCommand {
  void DeclareOwn(Arguments& arguments) override {
    arguments.AddInput({"OLD", "A perf.data file from before the change"}, pair_[0]);
    arguments.AddInput({"NEW", "One from after it"}, pair_[1]);
    arguments.AddInputs({"--before", "In place of OLD: several runs from before", "FILE"},
                        runs_[0]);
    arguments.AddInputs({"--after", "In place of NEW: several runs from after", "FILE"}, runs_[1]);
    inputs_.captures.DeclareCpu(arguments);
    grouping_.Declare(arguments, "auto", "What to group by (auto is symbol)");
    arguments.Add({"--fail-above",
                   "Exit with 1 if the total or a group surely grew by more than this share of the "
                   "total, or if the captures cannot be compared",
                   "PERCENT"},
                  limit_);
    arguments.Add(
        {"--top", "Groups to show, or 0 for all (default: 20; 1000 on a page; all in JSON and CSV)",
         "N"},
        top_);
    arguments.AddPage({"--html", "Also write a page with a chart", "FILE"}, html_);
    inputs_.selection.Declare(arguments);
    inputs_.captures.DeclareWork(arguments);
  }

  absl::Status TakeCaptures() {
    if (pair_[1] && runs_[0].empty() && runs_[1].empty()) {
      runs_ = {{{*pair_[0]}, {*pair_[1]}}};
    } else if (pair_[0] || runs_[0].empty() || runs_[1].empty()) {
      return WrongUsage("give OLD and NEW, or else --before FILE... --after FILE...");
    }
    std::vector<std::string> paths;
    for (const std::vector<std::string>& side : runs_) {
      // A run that counted twice would hide the spread.
      if (std::set(side.begin(), side.end()).size() != side.size()) {
        return WrongUsage("each run may be given only once on its side");
      }
      paths.insert(paths.end(), side.begin(), side.end());
    }
    inputs_.captures.SetPaths(std::move(paths));
    return absl::OkStatus();
  }

  static void Judge(const ibs::Diff& diff, double percent, Console& console) {
    const ibs::Change* const worst = diff.RegressionAbove(percent / 100);
    if (diff.is_comparable && worst == nullptr) return;
    console.MarkFailed();
    PrintMessage(
        "error",
        worst == nullptr
            ? "--fail-above cannot judge captures that are not comparable"
            : absl::StrCat(worst == &diff.total ? "the total" : ibs::internal::LabelOf(*worst),
                           " grew significantly, by more than ", percent, "% of the total"));
  }

  absl::StatusOr<internal::Document> MakeDocument(Console& console) override {
    PMUKIT_RETURN_IF_ERROR(TakeCaptures());
    PMUKIT_ASSIGN_OR_RETURN(const std::optional<double> percent, ParseLimit(limit_));
    PMUKIT_ASSIGN_OR_RETURN(const ibs::DiffOptions options, grouping_.ParseForDiff());
    PMUKIT_ASSIGN_OR_RETURN(const std::vector<ibs::Analysis> runs,
                            inputs_.Read(DiffQueries(options), {.keeps_apart = true}, console));
    PMUKIT_RETURN_IF_ERROR(inputs_.Finish(runs, console));
    PMUKIT_ASSIGN_OR_RETURN(const ibs::Diff diff,
                            Compare(std::span(runs).first(runs_[0].size()),
                                    std::span(runs).last(runs_[1].size()), options));
    console.Warn(diff.warnings);
    if (is_csv()) console.Warn(diff.notes);
    const std::optional<size_t> top = top_ == 0 ? SIZE_MAX : top_;
    if (html_) {
      ibs::PageText text = inputs_.PageTextOf("", console);
      text.title = absl::StrCat("Changes from ", absl::StrJoin(runs_[0], ", "), " to ",
                                absl::StrJoin(runs_[1], ", "));
      PMUKIT_RETURN_IF_ERROR(
          console.WritePage(ibs::internal::PageOf(diff, text, top.value_or(kTopOfPage))));
    }
    if (percent) Judge(diff, *percent, console);
    return ibs::internal::DocumentOf(diff, top, is_text());
  }

  std::array<std::optional<std::string>, 2> pair_;
  std::array<std::vector<std::string>, 2> runs_;
  AnalysisArguments inputs_;
  GroupingArguments grouping_;
  std::optional<std::string> limit_;
  std::optional<uint64_t> top_;
  bool html_ = false;
};

}  // namespace

Verb IbsDiffVerb() {
  return {"diff", "Say what changed between two captures, and whether that is more than chance",
          "--before before*.data --after perf*.data --by member --fail-above 5",
          std::make_shared<DiffCommand>()};
}

}  // namespace pmukit::cli
