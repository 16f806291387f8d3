#include <memory>

#include "pmukit/common/base/status_macros.h"
#include "pmukit/ibs/dump.h"
#include "pmukit/tools/ibs/capture_arguments.h"
#include "pmukit/tools/ibs/commands.h"

namespace pmukit::cli {
namespace {

class DumpCommand final : public Command {
  void Declare(Arguments& arguments) override {
    capture_.Declare(arguments);
    arguments.AddChoice({"--perf-version", "Whose wording to use"}, {"6.1", "6.12", "2026"},
                        version_);
    capture_.DeclareWork(arguments);
  }

  absl::Status Run(Console& console) override {
    PMUKIT_ASSIGN_OR_RETURN(ibs::Capture capture, capture_.Open(console, {}));
    const ibs::DumpOptions options = {static_cast<ibs::PerfVersion>(version_), capture_.jobs()};
    absl::Status status =
        ibs::Dump(capture, options, [&](std::string_view text) { return console.Write(text); });
    console.Warn(WarningsOf(capture).Messages());
    return status;
  }

  CaptureArguments capture_;
  size_t version_ = static_cast<size_t>(ibs::DumpOptions().version);
};

}  // namespace

Verb IbsDumpVerb() {
  return {"dump", "Print the IBS lines and sample lines of 'perf report -D'", "perf.data",
          std::make_shared<DumpCommand>()};
}

}  // namespace pmukit::cli
