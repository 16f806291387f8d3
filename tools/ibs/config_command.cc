#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/common/text/numbers.h"
#include "pmukit/ibs/config.h"
#include "pmukit/ibs/family.h"
#include "pmukit/ibs/perf_event.h"
#include "pmukit/tools/ibs/commands.h"
#include "pmukit/tools/ibs/request_arguments.h"

namespace pmukit::cli {
namespace {

using internal::Cell;
using internal::Document;
using internal::Hex;

// What the user may not expect of the result.
std::vector<std::string> Notes(const ibs::Config& config, uint64_t asked_period) {
  const ibs::Request& request = config.request;
  std::vector<std::string> notes;
  if (request.period != asked_period) {
    notes.push_back(
        absl::StrCat("The period is rounded down from ", asked_period, " to a multiple of 16"));
  }
  if (config.max_count != request.period) {
    notes.push_back(absl::StrCat("The counter holds at most ", config.max_count,
                                 ", so the kernel takes several interrupts for each sample"));
  }
  if (request.ldlat.value_or(request.fetchlat.value_or(0)) % ibs::internal::kLatencyStep != 0) {
    notes.emplace_back(
        "The register holds the latency rounded down to a multiple of 128; the kernel filters the "
        "rest");
  }
  if (request.ldlat && !request.l3missonly && ibs::OpCtl(config.control).Get<"L3MissOnly">()) {
    notes.emplace_back("On this CPU, ldlat keeps only loads that also miss L3");
  }
  if (request.l3missonly || request.ldlat || request.fetchlat || request.strmst) {
    notes.emplace_back(
        "The hardware restarts after each sample that a filter drops, which skews the periods");
  }
  if (config.config2 != 0) {
    notes.emplace_back("swfilt needs Linux 6.14 or later");
  } else if (request.exclude_user || request.exclude_kernel) {
    notes.push_back(
        absl::StrCat("The CPU's own filter needs Linux 7.1 or later; from 6.14, the event is ",
                     PerfEventName(WithSoftwareFilter(config))));
  }
  return notes;
}

const char* PeriodUnit(const ibs::Request& request) {
  if (request.pmu == ibs::Pmu::kFetch) return "fetches";
  return request.cnt_ctl ? "ops" : "cycles";
}

Document Describe(const ibs::Config& config, ibs::Generation generation, uint64_t asked_period) {
  const ibs::Request& request = config.request;
  const std::string control_name = request.pmu == ibs::Pmu::kOp ? "ibs.op_ctl" : "ibs.fetch_ctl";
  const perf_event_attr attr = ibs::ToAttr(config, 0);
  internal::Table notes = {"notes", {{"message", "Note"}}};
  for (const std::string& note : Notes(config, asked_period)) notes.rows.push_back({note});
  return {
      .facts =
          {
              {"generation", "Generation", NameOf(generation)},
              {"pmu", "PMU", NameOf(request.pmu)},
              {"period", "Period", request.period, PeriodUnit(request)},
              {"control", control_name, Hex(config.control, 64)},
              {"control2", control_name + "2",
               config.control2 ? Hex(*config.control2, 64) : Cell()},
              {"attr.type_from", "attr.type from",
               absl::StrCat("/sys/bus/event_source/devices/", NameOf(request.pmu), "/type")},
              {"attr.config", "attr.config", Hex(attr.config, 64)},
              {"attr.config1", "attr.config1", Hex(attr.config1, 64)},
              {"attr.config2", "attr.config2", Hex(attr.config2, 64)},
              {"attr.sample_period", "attr.sample_period", attr.sample_period},
              {"attr.sample_type", "attr.sample_type", Hex(attr.sample_type, 64)},
              {"attr.exclude_user", "attr.exclude_user", attr.exclude_user != 0},
              {"attr.exclude_kernel", "attr.exclude_kernel", attr.exclude_kernel != 0},
              {"event", "Event", PerfEventName(config)},
              {"command", "Command", PerfRecordCommand(config)},
          },
      .parts = {notes},
  };
}

class ConfigCommand final : public ReportCommand {
  void DeclareOwn(Arguments& arguments) override {
    arguments.AddChoice({"PMU,--pmu", "Sample micro-ops or instruction fetches"}, {"op", "fetch"},
                        pmu_);
    arguments.Add({"--cpu", "The generation, such as zen4 (see 'reg list')", "NAME", true}, cpu_);
    arguments.Add({"-c,--period", "Cycles, ops or fetches between samples", "N", true}, period_);
    options_.Declare(arguments);
  }

  absl::StatusOr<Document> MakeDocument(Console& console) override {
    PMUKIT_ASSIGN_OR_RETURN(const ibs::Generation generation,
                            ibs::ParseGeneration(cpu_.value_or("")));
    const ibs::Request request =
        options_.RequestOf(static_cast<ibs::Pmu>(pmu_), period_.value_or(0));
    const auto config = ibs::Pack(request, generation);
    if (!config.ok()) return ToStatus(config.refusal());
    if (is_csv()) console.Warn(Notes(*config, request.period));
    return Describe(*config, generation, request.period);
  }

  size_t pmu_ = 0;
  std::optional<std::string> cpu_;
  std::optional<uint64_t> period_;
  RequestArguments options_;
};

}  // namespace

Verb IbsConfigVerb() {
  return {"config",
          "Give the control register, perf_event_attr and 'perf record' line for a set-up",
          "op --cpu zen5 --period 100000 --ldlat 256", std::make_shared<ConfigCommand>()};
}

}  // namespace pmukit::cli
