#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "pmukit/common/base/status_macros.h"
#include "pmukit/common/registers/codec.h"
#include "pmukit/common/registers/lookup.h"
#include "pmukit/common/text/numbers.h"
#include "pmukit/ibs/family.h"
#include "pmukit/ibs/perf_event.h"
#include "pmukit/ibs/summary.h"
#include "pmukit/tools/ibs/capture_arguments.h"
#include "pmukit/tools/ibs/commands.h"

namespace pmukit::cli {
namespace {

using ibs::perfdata::Header;
using internal::Cell;
using internal::Document;
using internal::Hex;
using internal::Table;

// The fields that are set in the caps word.
absl::StatusOr<std::vector<std::string>> Capabilities(ibs::Caps caps) {
  const RegisterFamily* const families[] = {&ibs::Family()};
  PMUKIT_ASSIGN_OR_RETURN(const RegisterLayout layout, FindRegister(families, "caps"));
  std::vector<std::string> names;
  for (const FieldInstance& field : FieldsOf(layout)) {
    if (field.ValueIn(caps.raw()) != 0) names.push_back(field.name);
  }
  return names;
}

// What the kernel listed for the IBS PMUs.
std::vector<std::string> PmuCaps(const Header& header) {
  std::set<std::string> names;
  for (const ibs::Pmu pmu : {ibs::Pmu::kOp, ibs::Pmu::kFetch}) {
    const auto caps = header.pmu_caps.find(std::string(NameOf(pmu)));
    if (caps == header.pmu_caps.end()) continue;
    for (const auto& [name, value] : caps->second) {
      if (value != "0") names.insert(name);
    }
  }
  return {names.begin(), names.end()};
}

Cell PmuName(const Header& header, const perf_event_attr& attr, std::optional<ibs::Pmu> pmu) {
  constexpr const char* kGenericNames[] = {"hardware", "software", "tracepoint",
                                           "cache",    "raw",      "breakpoint"};
  if (pmu) return NameOf(*pmu);
  if (header.pmu_names.contains(attr.type)) return header.pmu_names.at(attr.type);
  return attr.type < std::size(kGenericNames) ? Cell(kGenericNames[attr.type]) : Cell();
}

Table Events(const Header& header, const ibs::Summary& summary) {
  Table table = {"events",
                 {{"name", "Event"},
                  {"pmu", "PMU"},
                  {"type", "Type"},
                  {"config", "Config"},
                  {"options", "Options"},
                  {"period", "Period"},
                  {"frequency_hz", "Frequency (Hz)"},
                  {"raw", "Raw"},
                  {"samples", "Samples"}}};
  for (const ibs::perfdata::Event& event : header.events) {
    const perf_event_attr& attr = event.attr;
    const auto& [pmu, samples] = summary.events[event.index];
    const ibs::Request request =
        pmu ? ibs::ExplainAttr(attr, *pmu) : ibs::Request{.period = attr.sample_period};
    table.rows.push_back({Cell::UnlessEmpty(event.name), PmuName(header, attr, pmu), attr.type,
                          Hex(attr.config, 64), PerfTerms(request),
                          attr.freq == 0 ? Cell(request.period) : Cell(),
                          attr.freq != 0 ? Cell(attr.sample_freq) : Cell(),
                          (attr.sample_type & PERF_SAMPLE_RAW) != 0, samples});
  }
  return table;
}

absl::StatusOr<Document> Describe(const ibs::Capture& capture, const ibs::Summary& summary) {
  const Header& header = capture.header();
  std::vector<std::string> capabilities;
  if (summary.caps) {
    PMUKIT_ASSIGN_OR_RETURN(capabilities, Capabilities(*summary.caps));
  }
  Cell duration;
  if (summary.first_time && summary.last_time) {
    duration = static_cast<double>(*summary.last_time - *summary.first_time) / 1e9;
  }
  return Document{
      .facts =
          {
              {"cpu", "CPU", Cell::UnlessEmpty(header.cpu_description)},
              {"cpu_id", "CPU id", Cell::UnlessEmpty(header.cpu_id)},
              {"architecture", "Architecture", Cell::UnlessEmpty(header.architecture)},
              {"generation", "Generation",
               summary.generation ? NameOf(*summary.generation) : Cell()},
              {"caps", "Caps word", summary.caps ? Hex(summary.caps->raw(), 32) : Cell()},
              {"capabilities", "Capabilities", capabilities},
              {"pmu_caps", "PMU caps", PmuCaps(header)},
              {"hostname", "Host", Cell::UnlessEmpty(header.hostname)},
              {"kernel", "Kernel", Cell::UnlessEmpty(header.kernel_release)},
              {"perf_version", "perf", Cell::UnlessEmpty(header.perf_version)},
              {"pipe_mode", "Pipe mode", header.pipe_mode},
              {"compressed", "Compressed", header.compressed},
              {"samples", "Samples", summary.samples},
              {"op_samples", "Op samples", summary.op_samples},
              {"fetch_samples", "Fetch samples", summary.fetch_samples},
              {"raw_samples", "With registers", summary.raw_samples},
              {"lost", "Lost", summary.lost},
              {"first_time_ns", "First sample", summary.first_time, "ns"},
              {"last_time_ns", "Last sample", summary.last_time, "ns"},
              {"duration_s", "Time span", duration, "s"},
              {"throttles", "", capture.gaps().throttles},
          },
      .parts = {Events(header, summary)},
  };
}

class InfoCommand final : public ReportCommand {
  void DeclareOwn(Arguments& arguments) override { capture_.Declare(arguments); }

  absl::StatusOr<Document> MakeDocument(Console& console) override {
    PMUKIT_ASSIGN_OR_RETURN(ibs::Capture capture, capture_.Open(console, {.time_order = false}));
    const absl::StatusOr<ibs::Summary> summary = ibs::Summarize(capture);
    console.Warn(capture.warnings());
    PMUKIT_RETURN_IF_ERROR(summary.status());
    return Describe(capture, *summary);
  }

  CaptureArguments capture_;
};

}  // namespace

Verb IbsInfoVerb() {
  return {"info", "Show the CPU, events, sample counts and time span of any perf.data",
          "perf.data --format json", std::make_shared<InfoCommand>()};
}

}  // namespace pmukit::cli
