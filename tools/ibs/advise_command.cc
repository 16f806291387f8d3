#include <memory>
#include <vector>

#include "absl/status/statusor.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/common/document/document.h"
#include "pmukit/ibs/advice/advice.h"
#include "pmukit/ibs/advice/report.h"
#include "pmukit/tools/ibs/analysis_arguments.h"
#include "pmukit/tools/ibs/commands.h"

namespace pmukit::cli {
namespace {

class AdviseCommand final : public ReportCommand {
  void DeclareOwn(Arguments& arguments) override {
    inputs_.captures.DeclareMany(arguments);
    inputs_.selection.Declare(arguments);
    inputs_.captures.DeclareWork(arguments);
  }

  absl::StatusOr<internal::Document> MakeDocument(Console& console) override {
    PMUKIT_ASSIGN_OR_RETURN(const std::vector<ibs::Analysis> analyses,
                            inputs_.Read(ibs::kAdviceQueries, {}, console));
    const ibs::Analysis& analysis = analyses.front();
    // Advice reads more of the binaries, which can bring warnings.
    PMUKIT_ASSIGN_OR_RETURN(const ibs::Advice advice, AdviceFor(analysis));
    PMUKIT_RETURN_IF_ERROR(inputs_.Finish(analyses, console));
    PMUKIT_RETURN_IF_ERROR(inputs_.CheckHasSamples(analysis, ibs::View::kMemory,
                                                   "use 'ibs report' to see where the time goes"));
    console.Warn(analysis.notes());
    return ibs::internal::DocumentOf(advice);
  }

  AnalysisArguments inputs_;
};

}  // namespace

Verb IbsAdviseVerb() {
  return {"advise", "Say what is worth changing to make a program wait less for memory",
          "perf.data", std::make_shared<AdviseCommand>()};
}

}  // namespace pmukit::cli
