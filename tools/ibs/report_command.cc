#include <iterator>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/ibs/analysis/analysis.h"
#include "pmukit/ibs/analysis/page.h"
#include "pmukit/ibs/analysis/report_tables.h"
#include "pmukit/tools/ibs/analysis_arguments.h"
#include "pmukit/tools/ibs/commands.h"

namespace pmukit::cli {
namespace {

using ibs::Key;
using ibs::View;
using internal::Report;

constexpr size_t kViews = static_cast<size_t>(View::kSamples) + 1;
constexpr size_t kKeys = std::size(ibs::internal::kAllKeys);

// The names of an enumeration, and then one for the default.
template <typename Enum>
std::vector<std::string> Choices(size_t count, const char* last) {
  std::vector<std::string> names(count + 1, last);
  for (size_t i = 0; i < count; ++i) names[i] = NameOf(static_cast<Enum>(i));
  return names;
}

class AnalysisCommand final : public ReportCommand {
  void DeclareOwn(Arguments& arguments) override {
    inputs_.captures.DeclareMany(arguments);
    arguments.AddChoice({"--view", "What to look into"}, Choices<View>(kViews, "overview"), view_);
    arguments.AddChoices(
        {"--by", "What to group by (auto is address for branches, and otherwise symbol)"},
        Choices<Key>(kKeys, "auto"), by_);
    arguments.Add({"--callers", "Show under each group who called it"}, callers_);
    arguments.Add({"--children", "Count in each group also the samples of all that it called"},
                  children_);
    arguments.Add(
        {"--top",
         "Groups to show, or 0 for all (default: 20; 5 in the overview; all in JSON and CSV)", "N"},
        top_);
    arguments.AddPage({"--html", "Also write a page with every view, and charts", "FILE"}, html_);
    inputs_.selection.Declare(arguments);
    inputs_.captures.DeclareWork(arguments);
  }

  ibs::ReportOptions Options() const {
    ibs::ReportOptions options = {.callers = callers_, .children = children_};
    if (view_ != kViews) options.view = static_cast<View>(view_);
    for (const Key key : ibs::internal::kAllKeys) {
      if (!by_.contains(std::string(NameOf(key)))) continue;
      options.by ? options.also_by.Add(key) : void(options.by = key);
    }
    if (top_) options.top = *top_ == 0 ? SIZE_MAX : *top_;
    return options;
  }

  absl::StatusOr<Report> MakeReport(Console& console) override {
    const ibs::ReportOptions options = Options();
    if (by_.contains("auto") && options.by) return WrongUsage("--by auto takes no other key");
    if (children_ && options.by > Key::kBinary) {
      return WrongUsage(
          "--children needs a key that tells code apart: symbol, line, address or binary");
    }
    if (options.view == View::kFetch && by_.contains("page")) {
      return WrongUsage("--by page groups by data, which a fetch does not have");
    }
    if ((options.view == View::kFetch || options.view == View::kBranches) &&
        ibs::internal::KeysOf({*options.view, options.by, options.also_by})
            .Meets(ibs::internal::kDataKeys)) {
      return WrongUsage(
          absl::StrCat("the ", NameOf(*options.view),
                       " view is of code, and has no type, member, variable or mapping"));
    }
    PMUKIT_ASSIGN_OR_RETURN(
        analysis_,
        inputs_.Analyse(html_ ? PageQueries(options) : ReportQueries(options), html_, console));
    if (is_csv()) console.Warn(analysis_->notes());
    if (options.view) {
      PMUKIT_RETURN_IF_ERROR(
          inputs_.CheckHasSamples(*analysis_, *options.view, "use --view samples"));
    }
    if (html_) {
      PMUKIT_RETURN_IF_ERROR(console.WritePage(
          HtmlPage(*analysis_, "IBS report: " + inputs_.Title(), options.top.value_or(20))));
    }
    return ibs::internal::ReportOf(*analysis_, options, format());
  }

  AnalysisArguments inputs_;
  size_t view_ = kViews;
  std::set<std::string> by_ = {"auto"};
  bool callers_ = false;
  bool children_ = false;
  std::optional<uint64_t> top_;
  bool html_ = false;
  std::optional<ibs::Analysis> analysis_;  // The report reads it while it is written.
};

}  // namespace

Verb IbsReportVerb() {
  return {"report", "Say where a program waits, and why", "perf.data --view memory --by line",
          std::make_shared<AnalysisCommand>()};
}

}  // namespace pmukit::cli
