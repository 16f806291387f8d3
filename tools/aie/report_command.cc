#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "pmukit/aie/results/analysis.h"
#include "pmukit/aie/results/page.h"
#include "pmukit/aie/results/report.h"
#include "pmukit/aie/results/tables.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/tools/aie/arguments.h"
#include "pmukit/tools/aie/commands.h"

namespace pmukit::cli {
namespace {

using aie::results::Analysis;

class BandwidthCommand final : public ReportCommand {
  void DeclareOwn(Arguments& arguments) override {
    arguments.AddInputs(
        {"RESULT", "Python, JSON or coalesced JSON results of one script", "", true}, paths_);
    arguments.AddInput({"--ct", "The script, which JSON results need", "FILE"}, script_);
    arguments.Add({"--clock-mhz", "The array's clock (default: 1250)", "MHZ"}, clock_);
    arguments.Add({"--intervals", "Also list each interval between two probes"},
                  options_.keep_intervals);
    arguments.AddPage({"--html", "Also write a page with a timeline and a heat map", "FILE"},
                      html_);
    device_.Declare(arguments);
  }

  absl::StatusOr<internal::Report> MakeReport(Console& console) override {
    if (clock_ && !(absl::SimpleAtod(*clock_, &options_.clock_mhz) && options_.clock_mhz >= 1 &&
                    options_.clock_mhz <= 100000)) {
      return WrongUsage("--clock-mhz must be a number from 1 to 100000");
    }
    std::optional<aie::ct::Script> script;
    if (script_) {
      PMUKIT_ASSIGN_OR_RETURN(script, OpenScript(*script_));
    }
    PMUKIT_ASSIGN_OR_RETURN(options_.array, device_.Array(script ? script->array : std::nullopt));
    Analysis analysis(options_, script ? &*script : nullptr);
    const absl::Status status = AddResults(analysis);
    console.Warn(analysis.warnings());
    PMUKIT_RETURN_IF_ERROR(status);
    PMUKIT_RETURN_IF_ERROR(html_ ? console.WritePage(Page(analysis)) : absl::OkStatus());
    return aie::results::internal::TablesOf(analysis);
  }

  absl::Status AddResults(Analysis& analysis) const {
    for (const std::string& path : paths_) {
      PMUKIT_ASSIGN_OR_RETURN(Input input, Input::Open(path));
      PMUKIT_RETURN_IF_ERROR(analysis.Add(std::move(input)));
    }
    return analysis.totals().empty()
               ? absl::InvalidArgumentError("the results hold nothing to report")
               : absl::OkStatus();
  }

  std::string Page(const Analysis& analysis) const {
    const std::string title =
        absl::StrCat("AI Engine bandwidth: ", paths_.front(), paths_.size() > 1 ? " and more" : "");
    return HtmlPage(analysis, title, RenderReport(analysis, ReportFormat::kText));
  }

  std::vector<std::string> paths_;
  std::optional<std::string> script_;
  std::optional<std::string> clock_;
  bool html_ = false;
  DeviceArguments device_;
  aie::results::AnalysisOptions options_;
};

}  // namespace

Verb AieReportVerb() {
  return {"report", "Turn dtrace results into bandwidth and stalls",
          "--ct script.ct result.json --html report.html", std::make_shared<BandwidthCommand>()};
}

}  // namespace pmukit::cli
