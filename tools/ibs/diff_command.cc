#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/strip.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/ibs/diff/page.h"
#include "pmukit/ibs/diff/tables.h"
#include "pmukit/tools/ibs/analysis_arguments.h"
#include "pmukit/tools/ibs/commands.h"
#include "pmukit/tools/ibs/grouping_arguments.h"

namespace pmukit::cli {
namespace {

constexpr size_t kTopOfText = 20;

class DiffCommand final : public ReportCommand {
  void DeclareOwn(Arguments& arguments) override {
    inputs_.captures.DeclarePair(arguments);
    grouping_.Declare(arguments, "auto", "What to group by (auto is symbol)");
    arguments.Add(
        {"--fail-above",
         "Exit with 1 if the total or a group grew significantly, by more than this", "PERCENT"},
        limit_);
    arguments.Add(
        {"--top", "Groups to show, or 0 for all (default: 20; 1000 on a page; all in JSON and CSV)",
         "N"},
        top_);
    arguments.AddPage({"--html", "Also write a page with a chart", "FILE"}, html_);
    inputs_.selection.Declare(arguments);
    inputs_.captures.DeclareWork(arguments);
  }

  absl::StatusOr<internal::Report> MakeReport(Console& console) override {
    double percent = 0;
    if (limit_ && !(absl::SimpleAtod(absl::StripSuffix(*limit_, "%"), &percent) && percent >= 0)) {
      return WrongUsage("--fail-above must be a percentage of 0 or more, such as 5");
    }
    PMUKIT_ASSIGN_OR_RETURN(const ibs::ReportOptions chosen, grouping_.Parse());
    const bool takes_all = chosen.measure && chosen.measure->kind <= ibs::Measure::Kind::kPeriod;
    const ibs::DiffOptions options = {
        chosen.view.value_or(takes_all ? ibs::View::kSamples : ibs::View::kMemory),
        chosen.by.value_or(ibs::Key::kSymbol), chosen.also_by, chosen.measure, chosen.children};
    PMUKIT_ASSIGN_OR_RETURN(const std::vector<ibs::Analysis> sides,
                            inputs_.AnalyseEach(DiffQueries(options), console));
    PMUKIT_ASSIGN_OR_RETURN(const ibs::Diff diff, Compare(sides[0], sides[1], options));
    console.Warn(diff.warnings);
    if (is_csv()) console.Warn(diff.notes);
    const auto top_or = [&](size_t usual) { return top_ == 0 ? SIZE_MAX : top_.value_or(usual); };
    if (html_) {
      ibs::PageText text = inputs_.PageTextOf("", console);
      text.title = "Changes from " + absl::StrJoin(inputs_.captures.paths(), " to ");
      PMUKIT_RETURN_IF_ERROR(console.WritePage(DiffPage(diff, text, top_or(kTopOfPage))));
    }
    internal::Report report =
        ibs::internal::ReportOf(diff, top_or(is_text() ? kTopOfText : SIZE_MAX), is_text());
    if (const ibs::Change* const worst = limit_ ? diff.RegressionAbove(percent / 100) : nullptr) {
      console.MarkFailed();
      PrintMessage("error",
                   absl::StrCat(worst == &diff.total ? "the total" : ibs::internal::LabelOf(*worst),
                                " grew significantly, by more than ", percent, "%"));
    }
    return report;
  }

  AnalysisArguments inputs_;
  GroupingArguments grouping_;
  std::optional<std::string> limit_;
  std::optional<uint64_t> top_;
  bool html_ = false;
};

}  // namespace

Verb IbsDiffVerb() {
  return {"diff", "Say what changed between two captures, and whether that is more than chance",
          "before.data perf.data --by member --fail-above 5", std::make_shared<DiffCommand>()};
}

}  // namespace pmukit::cli
