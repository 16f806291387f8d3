#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "pmukit/common/base/status_macros.h"
#include "pmukit/ibs/layout/report.h"
#include "pmukit/tools/ibs/analysis_arguments.h"
#include "pmukit/tools/ibs/commands.h"

namespace pmukit::cli {
namespace {

class LayoutCommand final : public ReportCommand {
  void DeclareOwn(Arguments& arguments) override {
    inputs_.captures.DeclareMany(arguments);
    arguments.Add({"--type", "The struct, class or union to show (default: rank them)", "NAME"},
                  type_);
    arguments.Add({"--top", "Types to rank, or 0 for all (default: 20; all in JSON and CSV)", "N"},
                  top_);
    arguments.AddPage({"--html", "Also write a page with the layout of each type", "FILE"}, html_);
    inputs_.selection.DeclareAllButType(arguments);
    inputs_.captures.DeclareWork(arguments);
  }

  absl::StatusOr<internal::Document> MakeDocument(Console& console) override {
    if (type_ && top_) return WrongUsage("--top is for the ranking, which --type replaces");
    ibs::LayoutOptions options = {.type = type_};
    if (top_) options.top = *top_ == 0 ? SIZE_MAX : *top_;
    PMUKIT_ASSIGN_OR_RETURN(const ibs::Analysis analysis,
                            inputs_.Analyse({&ibs::kLayoutQuery, 1}, false, console));
    if (!type_) {
      PMUKIT_RETURN_IF_ERROR(inputs_.CheckHasSamples(analysis, ibs::View::kMemory,
                                                     "name a --type to see its layout alone"));
    }
    absl::StatusOr<internal::Document> document =
        ibs::internal::DocumentOf(analysis, options, is_text());
    // A note may tell why a type was not found.
    if (is_csv() || !document.ok()) console.Warn(analysis.notes());
    if (html_ && document.ok()) {
      PMUKIT_ASSIGN_OR_RETURN(
          const internal::Document page,
          ibs::internal::PageOf(analysis, options, inputs_.PageTextOf("IBS layout: ", console)));
      PMUKIT_RETURN_IF_ERROR(console.WritePage(page));
    }
    return document;
  }

  AnalysisArguments inputs_;
  std::optional<std::string> type_;
  std::optional<uint64_t> top_;
  bool html_ = false;
};

}  // namespace

Verb IbsLayoutVerb() {
  return {"layout", "Show how a struct's members are used, and advise on their order",
          "perf.data --html layouts.html", std::make_shared<LayoutCommand>()};
}

}  // namespace pmukit::cli
