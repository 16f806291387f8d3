#include "pmukit/aie/trace/reports/mlir_aie_export.h"

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <string_view>
#include <tuple>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "pmukit/aie/trace/decoding/decoder.h"
#include "pmukit/aie/trace/decoding/timeline.h"
#include "pmukit/aie/trace/decoding/wording.h"
#include "pmukit/common/document/writer.h"
#include "pmukit/common/text/text_writer.h"

namespace pmukit::aie::trace::internal {
namespace {

using pmukit::internal::BufferedWriter;
using pmukit::internal::TextWriter;

struct Kind {
  int rank;
  std::string_view name;
};
// By Module.
constexpr Kind kKinds[] = {{2, "shim"}, {3, "memtile"}, {0, "core"}, {1, "mem"}};

const Kind& KindOf(Module module) { return kKinds[static_cast<size_t>(module)]; }

std::string EventNameOf(const Unit& unit, int position) {
  const TracedEvent* const event = unit.EventAt(position);
  return event != nullptr ? event->hardware_name : unit.setup ? "NONE" : unit.LabelOf(position);
}

// Names a process for each unit, silent ones too, and returns the numbers of the trace's units.
// They go by kind, and then in the design's order.
std::vector<size_t> WriteProcesses(const Trace& trace, BufferedWriter& out) {
  std::map<std::tuple<std::string, Tile, Module>, size_t> places;
  if (const std::optional<Design>& design = trace.options().design) {
    for (const UnitSetup& setup : design->units) {
      const Tile tile = {setup.tile.column + trace.column_shift().value_or(0), setup.tile.row};
      places.try_emplace({setup.slice, tile, setup.module}, places.size());
    }
  }
  std::vector<Unit> units(trace.units().begin(), trace.units().end());
  for (const UnitSetup& setup : trace.silent_units()) {
    if (setup.unplaced) continue;
    units.push_back({.tile = setup.tile,
                     .module = setup.module,
                     .header = {},
                     .setup = setup,
                     .slice_name = setup.slice});
  }
  std::multimap<std::pair<int, size_t>, size_t> order;
  for (size_t i = 0; i < units.size(); ++i) {
    const size_t place =
        places.try_emplace({units[i].slice_name, units[i].tile, units[i].module}, places.size())
            .first->second;
    order.insert({{KindOf(units[i].module).rank, place}, i});
  }

  std::vector<size_t> pids(units.size());
  size_t pid = 0;
  for (const auto& [place, i] : order) {
    const Unit& unit = units[i];
    const std::string name = absl::StrCat(KindOf(unit.module).name, "_trace for tile",
                                          unit.tile.row, ",", unit.tile.column);
    out.Add(absl::StrFormat(
        R"(%s{"name": "process_name", "ph": "M", "pid": %d, "args": {"name": %s}})",
        pid == 0 ? "[" : ",\n", pid, pmukit::internal::JsonText(InSlice(name, unit.slice_name))));
    for (int position = 0; position < kPositions; ++position) {
      out.Add(absl::StrFormat(
          R"(,%c{"name": "thread_name", "ph": "M", "pid": %d, "tid": %d, "args": {"name": "%s"}})",
          '\n', pid, position, EventNameOf(unit, position)));
    }
    pids[i] = pid++;
  }
  return pids;
}

class RecordSink {
  auto Edge(std::string_view phase) {
    return [this, phase](int position, uint64_t time) {
      TextWriter text = Begin(position, time + 1, phase);
      if (is_early_) text.Text(R"("ts_is_too_early": true)");
      text.Text("}}");
      out_.End(text);
    };
  }
  auto Fall() {
    return [this](int position, uint64_t /*start*/, uint64_t end) {
      Edge(R"(, "ph": "E")")(position, end);
    };
  }

 public:
  RecordSink(const Unit& unit, size_t pid, BufferedWriter& out) : out_(out) {
    for (int position = 0; position < kPositions; ++position) {
      heads_[position] =
          absl::StrCat(",\n", R"({"name": ")", EventNameOf(unit, position), R"(", "ts": )");
      tails_[position] = absl::StrFormat(R"(, "pid": %d, "tid": %d, "args": {)", pid, position);
    }
  }

  void OnPulses(const Pulses& pulses) { spans_.Add(pulses, Edge(R"(, "ph": "B")"), Fall()); }

  void OnAddress(uint8_t mask, uint32_t address, uint64_t count) {
    for (; count > 0; --count, ++frames_) {
      ForEachPosition(mask, [&](int position) {
        TextWriter text = Begin(position, frames_, R"(, "ph": "i", "s": "t")");
        text.Text(R"("pc": )");
        text.Decimal(address);
        text.Text("}}");
        out_.End(text);
      });
    }
  }

  void OnGap(const Gap& gap) {
    Close();
    is_early_ = !gap.later_times_are_known;
  }
  void Close() { spans_.Close(Fall()); }

 private:
  TextWriter Begin(int position, uint64_t time, std::string_view phase) {
    TextWriter text = out_.Begin(heads_[position]);
    text.Decimal(time);
    text.Text(phase);
    text.Text(tails_[position]);
    return text;
  }

  BufferedWriter& out_;
  std::array<std::string, kPositions> heads_;
  std::array<std::string, kPositions> tails_;
  SpanBuilder spans_;
  uint64_t frames_ = 0;
  bool is_early_ = false;
};

}  // namespace

std::vector<std::string> WriteMlirAieJson(const Trace& trace, BufferedWriter& out) {
  const std::vector<size_t> pids = WriteProcesses(trace, out);
  // One unit's records follow another's: by kind, and then by their first packets.
  Decoder decoder(trace);
  std::vector<std::vector<Packet>> packets(trace.units().size());
  std::vector<size_t> order;
  decoder.Route([&](size_t unit, const Packet& packet) {
    if (packets[unit].empty()) order.push_back(unit);
    packets[unit].push_back(packet);
    return true;
  });
  std::ranges::stable_sort(order, {},
                           [&](size_t unit) { return KindOf(trace.units()[unit].module).rank; });
  for (const size_t unit : order) {
    RecordSink sink(trace.units()[unit], pids[unit], out);
    for (size_t i = 0; i < packets[unit].size() && out.ok(); ++i)
      decoder.Decode(unit, packets[unit][i], sink);
    sink.Close();
  }
  out.Add("]\n");
  return decoder.Warnings();
}

}  // namespace pmukit::aie::trace::internal
