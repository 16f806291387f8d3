#include <algorithm>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "pmukit/aie/family.h"
#include "pmukit/aie/names.h"
#include "pmukit/aie/trace/decoding/arrays.h"
#include "pmukit/aie/trace/planning/plan.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/common/text/numbers.h"
#include "pmukit/tools/aie/commands.h"

namespace pmukit::cli {
namespace {

using aie::trace::TracePlan;
using internal::Document;
using internal::Hex;
using internal::Table;

Table WritesOf(const TracePlan& plan) {
  Table table = {
      "writes",
      {{"when", "When"}, {"address", "Address"}, {"value", "Value"}, {"meaning", "Meaning"}}};
  for (const auto& [when, writes] :
       {std::pair("before", &plan.start_writes), std::pair("after", &plan.stop_writes)}) {
    for (const auto& [address, value, meaning] : *writes) {
      table.rows.push_back({when, Hex(address, 32), Hex(value, 32), meaning});
    }
  }
  return table;
}

Table PositionsOf(const TracePlan& plan) {
  Table table = {"positions",
                 {{"column", "Column"},
                  {"row", "Row"},
                  {"module", "Module"},
                  {"position", "Position"},
                  {"name", "Event"},
                  {"hardware_name", ""}}};
  for (const aie::trace::UnitSetup& unit : plan.units) {
    for (size_t i = 0; i < unit.events.size() && unit.events[i]; ++i) {
      table.rows.push_back({unit.tile.column, unit.tile.row, NameOf(unit.module), i,
                            unit.events[i]->name, unit.events[i]->hardware_name});
    }
  }
  return table;
}

int LineOf(uint64_t number) { return static_cast<int>(std::min<uint64_t>(number, 1000)); }

class TracePlanCommand final : public ReportCommand {
  void DeclareOwn(Arguments& arguments) override {
    arguments.Add({"REQUEST",
                   "COLUMN,ROW[:SET[:CHANNEL]] or COLUMN,ROW:EVENT,... A column or row can be a "
                   "range such as 2-5. "
                   "A set is one of XDP's, such as all_stalls, and an event is such as LOCK_STALL "
                   "or s2mm0.running",
                   "", true},
                  requests_);
    arguments.Add({"--device", aie::internal::DeviceNames() + " (default: npu1)", "NAME"}, device_);
    arguments.AddChoice({"--mode", "What the cores record with each event"},
                        {"event-time", "event-pc", "execution"}, mode_);
    arguments.Add({"--start-broadcast", "The line that starts all units (default: 15)", "N"},
                  start_line_);
    arguments.Add({"--stop-broadcast", "The line that stops them (default: 14)", "N"}, stop_line_);
    arguments.Add({"--buffer-size", "Of the trace buffer in the MLIR (default: 65536)", "BYTES"},
                  buffer_bytes_);
    arguments.Add({"--mlir", "Print only the aie.trace lines, as a whole design"}, only_mlir_);
  }

  absl::StatusOr<Document> MakeDocument(Console& console) override {
    if (only_mlir_ && !is_text()) return WrongUsage("--mlir goes with no other --format than text");
    PMUKIT_ASSIGN_OR_RETURN(const aie::Array array,
                            aie::trace::ParseArray(device_.value_or("npu1")));
    aie::trace::PlanOptions options = {.core_mode = static_cast<aie::trace::Mode>(mode_)};
    options.start_line = LineOf(start_line_.value_or(options.start_line));
    options.stop_line = LineOf(stop_line_.value_or(options.stop_line));
    options.buffer_bytes = buffer_bytes_.value_or(options.buffer_bytes);
    PMUKIT_ASSIGN_OR_RETURN(const TracePlan plan, aie::trace::PlanTrace(array, requests_, options));
    console.Warn(plan.warnings);

    if (only_mlir_) return Document{.parts = {internal::Verbatim(plan.mlir)}};
    return Document{{{"device", "", NameOf(array.device)},
                     {"", "Device", aie::trace::internal::MlirNameOf(array)}},
                    {PositionsOf(plan), WritesOf(plan),
                     internal::Section{"The same for mlir-aie, which also routes the packets:",
                                       {internal::Verbatim(plan.mlir),
                                        internal::Facts{{"mlir", "", plan.mlir}}}}},
                    "writes"};
  }

  std::vector<std::string> requests_;
  std::optional<std::string> device_;
  size_t mode_ = 0;
  std::optional<uint64_t> start_line_;
  std::optional<uint64_t> stop_line_;
  std::optional<uint64_t> buffer_bytes_;
  bool only_mlir_ = false;
};

}  // namespace

Verb AieTracePlanVerb() {
  return {"trace-plan", "Show the register writes and aie.trace lines that trace some events",
          "0,2:INSTR_EVENT_0,INSTR_EVENT_1,LOCK_STALL,s2mm0.running 0,1:input_channels",
          std::make_shared<TracePlanCommand>()};
}

}  // namespace pmukit::cli
