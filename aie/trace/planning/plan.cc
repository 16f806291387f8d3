#include "pmukit/aie/trace/planning/plan.h"

#include <map>
#include <optional>
#include <set>
#include <string_view>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "pmukit/aie/names.h"
#include "pmukit/aie/trace/decoding/arrays.h"
#include "pmukit/aie/trace/decoding/wording.h"
#include "pmukit/aie/trace/designs/configuration.h"
#include "pmukit/aie/trace/designs/declaration.h"
#include "pmukit/aie/trace/designs/meaning.h"
#include "pmukit/aie/trace/designs/module_writer.h"
#include "pmukit/aie/trace/planning/trace_sets.h"
#include "pmukit/aie/trace/planning/unit_plan.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/common/text/quote.h"
#include "re2/re2.h"

namespace pmukit::aie::trace {
namespace {

using internal::RegisterWrite;
using internal::Site;
using internal::UnitPlan;
using internal::WantedEvent;
using UnitPlans = std::map<Site, UnitPlan>;

constexpr int kPacketIds = 31;
constexpr size_t kLongestRequest = 1000;
constexpr Site kSender = {{0, 0}, Module::kInterface};

absl::Status Refuse(const auto&... cause) {
  return absl::InvalidArgumentError(absl::StrCat(cause...));
}

absl::StatusOr<std::vector<WantedEvent>> EventsOf(Device device, Module main, std::string_view what,
                                                  std::optional<int> channel) {
  std::vector<std::string> names = absl::StrSplit(what, ',', absl::SkipWhitespace());
  const bool is_set = channel || internal::IsTraceSet(main, what);
  if (is_set) {
    PMUKIT_ASSIGN_OR_RETURN(names, internal::EventsOfSet(main, what, channel));
  }
  if (names.empty()) return Refuse("it names no event");
  std::vector<WantedEvent> events;
  for (const std::string& name : names) {
    const absl::StatusOr<WantedEvent> event =
        WantedEvent::Parse(device, main, absl::StripAsciiWhitespace(name));
    if (!event.ok() && !is_set && names.size() == 1 && absl::IsNotFound(event.status())) {
      return Refuse(event.status().message(), " If a set is meant: ",
                    internal::EventsOfSet(main, what, channel).status().message());
    }
    PMUKIT_ASSIGN_OR_RETURN(events.emplace_back(), event);
  }
  return events;
}

absl::Status AddRequest(const Array& array, std::string_view request, UnitPlans& plans) {
  static constexpr LazyRE2 kRequest = {
      R"(\s*(\d{1,3})(?:-(\d{1,3}))?\s*,\s*(\d{1,3})(?:-(\d{1,3}))?\s*(?::\s*([^:]*?)\s*(?::\s*(\d)\s*)?)?)"};
  Tile first;
  std::optional<int> last_column;
  std::optional<int> last_row;
  std::string_view what;
  std::optional<int> channel;
  if (request.size() > kLongestRequest ||
      !RE2::FullMatch(request, *kRequest, &first.column, &last_column, &first.row, &last_row, &what,
                      &channel)) {
    return Refuse(
        "it is not of the form COLUMN,ROW[:SET or EVENTS], as in 0,2:all_stalls or "
        "0-3,2:LOCK_STALL,s2mm0.running");
  }
  const Tile last = {last_column.value_or(first.column), last_row.value_or(first.row)};
  if (last.column < first.column || last.row < first.row) return Refuse("a range runs backwards");
  if (last.column >= array.columns || last.row >= array.rows ||
      !AddressOf(array.device, {last, 0})) {
    return Refuse("the array has only ", array.columns, " columns and ", array.rows,
                  " rows, counted from 0");
  }
  for (Tile tile = first; tile.row <= last.row; ++tile.row) {
    PMUKIT_ASSIGN_OR_RETURN(
        const std::vector<WantedEvent> events,
        EventsOf(array.device, internal::MainModuleOf(array, tile.row), what, channel));
    for (tile.column = first.column; tile.column <= last.column; ++tile.column) {
      for (const WantedEvent& event : events) {
        UnitPlan& plan =
            plans.try_emplace({tile, event.module}, array.device, event.module).first->second;
        if (const absl::Status status = plan.Add(event); !status.ok()) {
          return Refuse(internal::UnitName(tile, event.module), ": ", status.message());
        }
      }
    }
  }
  return absl::OkStatus();
}

absl::Status CheckOptions(const PlanOptions& options) {
  if (options.core_mode == Mode::kExecution) {
    return Refuse("execution mode has no public description, so its trace could not be decoded");
  }
  for (const int line : {options.start_line, options.stop_line}) {
    if (line < 0 || line >= internal::kBroadcastLines)
      return Refuse("broadcast lines go from 0 to 15");
  }
  if (options.start_line == options.stop_line)
    return Refuse("one broadcast line cannot both start and stop");
  if (options.buffer_bytes == 0 || options.buffer_bytes % 64 != 0 ||
      options.buffer_bytes > INT32_MAX) {
    return Refuse("the buffer must be a multiple of 64 bytes, and below 2 GiB");
  }
  return absl::OkStatus();
}

std::string_view PurposeOf(Module module, uint32_t offset) {
  const internal::TraceRegisters at(module);
  if (offset == at.control0()) return "start event, stop event and mode";
  if (offset == at.control1()) return "packet type and id";
  if (offset == at.events(0)) return "events in positions 0-3";
  if (offset == at.events(4)) return "events in positions 4-7";
  if (offset == at.timer_control()) return "the start event zeroes the timer";
  if (offset == at.edge_control()) return "edge detectors";
  if (offset == at.event_generate()) return "raise that user event";
  if (offset == aie::internal::kChannelSelect) return "channels of the DMA events";
  if (offset >= at.broadcast(0) && offset < at.broadcast(internal::kBroadcastLines)) {
    return "a user event drives a broadcast line";
  }
  return "ports that the slots watch";
}

// Writes each unit both ways.
class Planner {
 public:
  Planner(const Array& array, const PlanOptions& options)
      : array_(array), options_(options), written_(array) {}

  void AddUnit(Site site, const UnitPlan& unit) {
    const int id = static_cast<int>(plan_.units.size() % kPacketIds) + 1;
    const internal::PacketType& type = internal::kMlirPacketTypes[static_cast<size_t>(site.module)];
    internal::ModuleWriter writer(array_.device, site);
    writer.SetStart(TriggerOf(site, true));
    writer.SetStop(TriggerOf(site, false));
    if (site.module == Module::kCore) writer.SetMode(static_cast<int>(options_.core_mode));
    writer.SetPacketType(type.number);
    writer.SetPacketId(id);
    unit.Write(writer);
    if (site != kSender) writer.SetTimerReset(TriggerOf(site, true));
    Keep(site, writer.writes(), plan_.start_writes);
    plan_.units.push_back(internal::SetupAt(written_, site));

    const std::string place = absl::StrCat(site.tile.column, "_", site.tile.row);
    const std::string symbol = absl::StrCat("@", type.name, "_trace_", place);
    tiles_.insert(site.tile);
    absl::StrAppend(&declarations_, "    aie.trace ", symbol, "(%tile_", place, ") {\n");
    const auto add = [&](const auto&... op) {
      absl::StrAppend(&declarations_, "      aie.trace.", op..., "\n");
    };
    if (site.module == Module::kCore)
      add("mode \"", internal::kMlirModes[static_cast<size_t>(options_.core_mode)], "\"");
    add("packet id=", id, " type=", type.name);
    for (const std::string& op : unit.Ops()) add(op);
    add("start broadcast=", options_.start_line);
    add("stop broadcast=", options_.stop_line);
    declarations_ += "    }\n";
    for (const RegisterWrite& write : writer.writes()) {
      if (write.place.offset == aie::internal::kChannelSelect) AddPlainWrite(write, place);
    }
    absl::StrAppend(&sequence_, "      aie.trace.start_config ", symbol, "\n");
  }

  TracePlan Finish() {
    Keep(kSender, internal::TriggerWrites(array_.device, 0, true, options_.start_line, 0),
         plan_.start_writes);
    Keep(kSender, internal::TriggerWrites(array_.device, 0, false, options_.stop_line, 0),
         plan_.stop_writes);
    plan_.mlir = absl::StrCat("module {\n  aie.device(", internal::MlirNameOf(array_), ") {\n");
    for (const Tile tile : tiles_) {
      absl::StrAppendFormat(&plan_.mlir, "    %%tile_%1$d_%2$d = aie.tile(%1$d, %2$d)\n",
                            tile.column, tile.row);
    }
    absl::StrAppend(&plan_.mlir, declarations_, "    aie.runtime_sequence() {\n",
                    "      aie.trace.host_config {buffer_size = ", options_.buffer_bytes,
                    " : i32}\n", sequence_, "    }\n  }\n}\n");
    if (plan_.units.size() > kPacketIds) {
      plan_.warnings.push_back(absl::StrCat(
          "there are only 31 packet ids for ", plan_.units.size(),
          " units, so some share one; mlir-aie refuses that, so trace fewer at a time"));
    }
    return std::move(plan_);
  }

 private:
  // The tile that drives the lines goes by the user events themselves.
  int TriggerOf(Site site, bool starts) const {
    if (site == kSender) return internal::TriggerEvent(array_.device, starts);
    return aie::internal::FactsOf(array_.device, site.module).broadcast0 +
           (starts ? options_.start_line : options_.stop_line);
  }

  void Keep(Site site, std::span<const RegisterWrite> writes, std::vector<PlannedWrite>& kept) {
    for (const RegisterWrite& write : writes) {
      written_.Write(write);
      kept.push_back({*AddressOf(array_.device, write.place), *write.value,
                      absl::StrCat(internal::UnitName(site.tile, site.module), ": ",
                                   PurposeOf(site.module, write.place.offset))});
    }
  }

  void AddPlainWrite(const RegisterWrite& write, std::string_view place) {
    absl::StrAppendFormat(
        &sequence_,
        "      // No aie.trace op chooses the channels of a memory tile's DMA events.\n"
        "      %%select_%1$s = arith.constant %2$d : i32\n"
        "      %%channels_%1$s = arith.constant %3$d : i32\n"
        "      aiex.npu.write32(%%select_%1$s, %%channels_%1$s) {column = %4$d : i32, row = %5$d : "
        "i32} : i32, i32\n",
        place, write.place.offset, *write.value, write.place.tile.column, write.place.tile.row);
  }

  const Array& array_;
  const PlanOptions& options_;
  internal::Configuration written_;
  TracePlan plan_;
  std::set<Tile> tiles_;
  std::string declarations_;
  std::string sequence_;
};

}  // namespace

absl::StatusOr<TracePlan> PlanTrace(const Array& array, std::span<const std::string> requests,
                                    const PlanOptions& options) {
  PMUKIT_RETURN_IF_ERROR(internal::CheckArray(array));
  PMUKIT_RETURN_IF_ERROR(CheckOptions(options));
  if (requests.empty()) return Refuse("no tile is named");
  UnitPlans units;
  for (const std::string& request : requests) {
    if (const absl::Status status = AddRequest(array, request, units); !status.ok()) {
      return Refuse(pmukit::internal::Quoted(request), ": ", status.message());
    }
  }
  Planner planner(array, options);
  for (const auto& [site, unit] : units) planner.AddUnit(site, unit);
  return planner.Finish();
}

}  // namespace pmukit::aie::trace
