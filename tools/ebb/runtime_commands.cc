// `preload` and `probe`.

#include <memory>
#include <optional>
#include <string>

#include "pmukit/common/base/status_macros.h"
#include "pmukit/common/text/numbers.h"
#include "pmukit/ebb/catalog.h"
#include "pmukit/ebb/family.h"
#include "pmukit/ebb/runtime/probe.h"
#include "pmukit/tools/ebb/commands.h"

namespace pmukit::cli {
namespace {

using internal::Cell;
using internal::Document;

class PreloadCommand final : public ReportCommand {
  void DeclareOwn(Arguments& arguments) override {
    arguments.Add({"PERIOD", "Events from one overflow to the next: 1 to 2^31", "", true}, events_);
  }

  absl::StatusOr<Document> MakeDocument(Console& /*console*/) override {
    PMUKIT_ASSIGN_OR_RETURN(const ebb::Period period, ebb::CheckedPeriod(*events_));
    const std::string preload = internal::Hex(period.preload(), 32);
    return Document{.facts = {{"period", "", period.events()}, {"preload", "", preload}},
                    .parts = {internal::Preformatted{{preload}}}};
  }

  std::optional<uint64_t> events_;
};

class ProbeCommand final : public ReportCommand {
  void DeclareOwn(Arguments& /*arguments*/) override {}

  absl::StatusOr<Document> MakeDocument(Console& console) override {
    const absl::StatusOr<ebb::Cpu> cpu = ebb::Probe();
    if (!cpu.ok()) console.MarkFailed();
    return Document{{{"supported", "Supported", cpu.ok()},
                     {"cpu", "CPU", cpu.ok() ? NameOf(*cpu) : Cell()},
                     {"reason", "Reason", Cell::UnlessEmpty(cpu.status().message())}}};
  }
};

}  // namespace

Verb EbbPreloadVerb() {
  return {"preload", "Give the counter's starting value for a period", "1000000",
          std::make_shared<PreloadCommand>()};
}

Verb EbbProbeVerb() {
  return {"probe", "Say whether event-based branches work on this machine, and if not, why",
          "--format json", std::make_shared<ProbeCommand>()};
}

}  // namespace pmukit::cli
