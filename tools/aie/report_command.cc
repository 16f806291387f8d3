// `report` and `compare`.

#include <algorithm>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "pmukit/aie/family.h"
#include "pmukit/aie/results/analysis.h"
#include "pmukit/aie/results/page.h"
#include "pmukit/aie/results/report.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/tools/aie/arguments.h"
#include "pmukit/tools/aie/commands.h"

namespace pmukit::cli {
namespace {

using aie::results::Analysis;
using aie::results::internal::kTableKeys;

// The other formats say it beside the clock.
void WarnOfAssumedClock(const Analysis& analysis, Console& console) {
  if (!aie::results::internal::OriginOf(analysis).clock_is_assumed()) return;
  const std::string warning = aie::internal::AssumedClockWarning(analysis.rates().clock_mhz);
  if (std::ranges::count(console.warnings(), warning) == 0) console.Warn({warning});
}

// What turns results into an analysis.
class ResultArguments {
 public:
  void Declare(Arguments& arguments) {
    clock_.Declare(arguments, "what a CSV records, or else the device's usual one");
    device_.Declare(arguments);
  }

  absl::StatusOr<Analysis> Analyse(std::span<const std::string> paths,
                                   const std::optional<std::string>& script_path,
                                   bool keep_intervals, Console& console) const {
    aie::results::AnalysisOptions options = {.keep_intervals = keep_intervals,
                                             .first_core_row = device_.first_core_row()};
    PMUKIT_ASSIGN_OR_RETURN(options.clock_mhz, clock_.Megahertz());
    std::optional<aie::ct::Script> script;
    if (script_path) {
      PMUKIT_ASSIGN_OR_RETURN(script, OpenScript(*script_path));
    }
    PMUKIT_ASSIGN_OR_RETURN(options.array, device_.Given(script ? script->array : std::nullopt));
    Analysis analysis(options, script ? &*script : nullptr);
    const absl::Status status = AddResults(paths, analysis);
    console.Warn(analysis.warnings());
    PMUKIT_RETURN_IF_ERROR(status);
    return analysis;
  }

 private:
  static absl::Status AddResults(std::span<const std::string> paths, Analysis& analysis) {
    for (const std::string& path : paths) {
      PMUKIT_ASSIGN_OR_RETURN(Input input, Input::Open(path));
      PMUKIT_RETURN_IF_ERROR(analysis.Add(std::move(input)));
    }
    return analysis.totals().empty()
               ? absl::InvalidArgumentError("the results hold nothing to report")
               : absl::OkStatus();
  }

  ClockArgument clock_;
  DeviceArguments device_;
};

class BandwidthCommand final : public ReportCommand {
  void DeclareOwn(Arguments& arguments) override {
    arguments.AddInputs(
        {"RESULT",
         "Python, JSON or coalesced JSON results of one script, or CSV files of aie_profile", "",
         true},
        paths_);
    arguments.AddInput({"--ct", "The script, which JSON results need", "FILE"}, script_);
    arguments.Add({"--intervals", "Also list each interval between two probes or polls"},
                  intervals_);
    std::vector<std::string> tables(kTableKeys.begin(), kTableKeys.end());
    tables.emplace_back("first");
    arguments.AddChoice(
        {"--table", "The table that CSV holds; by default the first that has rows", "NAME"},
        std::move(tables), table_);
    arguments.AddPage({"--html", "Also write a page with bandwidth and stalls over time", "FILE"},
                      html_);
    results_.Declare(arguments);
  }

  absl::StatusOr<internal::Document> MakeDocument(Console& console) override {
    const bool has_table = table_ < kTableKeys.size();
    if (has_table && !is_csv())
      return WrongUsage("--table needs --format csv; the other formats have every table");
    const bool intervals = intervals_ || (has_table && kTableKeys[table_].ends_with("intervals"));
    PMUKIT_ASSIGN_OR_RETURN(const Analysis analysis,
                            results_.Analyse(paths_, script_, intervals, console));
    if (is_csv()) WarnOfAssumedClock(analysis, console);
    PMUKIT_RETURN_IF_ERROR(html_ ? console.WritePage(Page(analysis)) : absl::OkStatus());
    internal::Document document = aie::results::internal::DocumentOf(analysis);
    if (has_table) {
      document.csv = std::string(kTableKeys[table_]);
    } else if (is_csv()) {
      WarnOfOtherTables(document, console);
    }
    return document;
  }

  // Only of those whose counters are missing from the CSV altogether.
  void WarnOfOtherTables(const internal::Document& document, Console& console) const {
    std::vector<std::string_view> keys;
    for (const internal::Part& part : document.parts) {
      const auto* const table = std::get_if<internal::Table>(&part);
      if (table != nullptr && !table->rows.empty() && table->key != "totals" &&
          table->key != "missing_probes" && table->key.ends_with("intervals") == intervals_) {
        keys.emplace_back(table->key);
      }
    }
    if (keys.size() < 2) return;
    console.Warn({absl::StrCat("CSV holds one table, ", keys.front(), "; for more, give --table ",
                               absl::StrJoin(keys.begin() + 1, keys.end(), " or "))});
  }

  internal::Document Page(const Analysis& analysis) const {
    const std::string title =
        absl::StrCat("AI Engine bandwidth: ", paths_.front(), paths_.size() > 1 ? " and more" : "");
    return aie::results::internal::PageOf(analysis, title);
  }

  std::vector<std::string> paths_;
  std::optional<std::string> script_;
  bool intervals_ = false;
  size_t table_ = kTableKeys.size();
  bool html_ = false;
  ResultArguments results_;
};

class CompareCommand final : public ReportCommand {
  void DeclareOwn(Arguments& arguments) override {
    arguments.AddInput({"BEFORE", "A result, in any form that 'report' reads"}, paths_[0]);
    arguments.AddInput({"AFTER", "The result to set against it"}, paths_[1]);
    arguments.AddInput({"--ct", "The script, which JSON results need", "FILE"}, script_);
    arguments.AddInput({"--after-ct", "The script of AFTER, if it is another", "FILE"},
                       after_script_);
    results_.Declare(arguments);
  }

  absl::StatusOr<internal::Document> MakeDocument(Console& console) override {
    PMUKIT_ASSIGN_OR_RETURN(const Analysis before,
                            results_.Analyse({&paths_[0], 1}, script_, false, console));
    PMUKIT_ASSIGN_OR_RETURN(
        const Analysis after,
        results_.Analyse({&paths_[1], 1}, after_script_ ? after_script_ : script_, false, console));
    if (is_csv()) {
      WarnOfAssumedClock(before, console);
      WarnOfAssumedClock(after, console);
    }
    return aie::results::internal::ComparisonOf(before, after);
  }

  std::string paths_[2];
  std::optional<std::string> script_;
  std::optional<std::string> after_script_;
  ResultArguments results_;
};

}  // namespace

Verb AieReportVerb() {
  return {"report", "Turn the results of a script, or of aie_profile, into bandwidth and stalls",
          "--ct script.ct result.json --html report.html", std::make_shared<BandwidthCommand>()};
}

Verb AieCompareVerb() {
  return {"compare", "Show how bandwidth and stalls changed between two results",
          "--ct script.ct result.json later.json", std::make_shared<CompareCommand>()};
}

}  // namespace pmukit::cli
