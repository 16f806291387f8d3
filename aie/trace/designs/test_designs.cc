#include "pmukit/aie/trace/designs/test_designs.h"

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "pmukit/aie/trace/decoding/test_traces.h"
#include "pmukit/aie/trace/designs/design_reader.h"
#include "pmukit/common/base/test_status.h"

namespace pmukit::aie::trace::test {

std::string InSequence(std::string_view ops, std::string_view above) {
  return absl::StrCat("module { aie.device(npu1_1col) { ", above,
                      " aie.runtime_sequence @run(%in: memref<4xi32>) {\n", ops, "}}}\n");
}

std::string WithAttributes(const Writes& writes) {
  std::string ops;
  for (const auto& [row, offset, value] : writes) {
    absl::StrAppend(&ops, "aiex.npu.write32 {address = ", offset,
                    " : ui32, column = 0 : i32, row = ", row, " : i32, value = ", value,
                    " : ui32}\n");
  }
  return InSequence(ops);
}

std::string Instructions(bool is_compact, const Writes& writes, uint32_t generation) {
  Words words = {0x06000000 | generation << 16 | (is_compact ? 0x0001 : 0x0100), 0x104,
                 static_cast<uint32_t>(writes.size() + 1), 0};
  for (const Write& write : writes) {
    const Words op = is_compact ? Words{0, write.address(), write.value}
                                : Words{0, 0, write.address(), 0, write.value, 24};
    words.insert(words.end(), op.begin(), op.end());
  }
  words.insert(words.end(), {0x80, 16, 0, 0x10100});
  words[3] = 4 * words.size();
  return ToBytes(words);
}

std::string Declared(std::string_view ops, int row) {
  return InSequence("aie.trace.host_config {buffer_size = 8192 : i32}\naie.trace.start_config @t\n",
                    absl::StrCat("%t = aie.tile(0, ", row, ") aie.trace @t(%t) { ", ops, " }"));
}

std::string Triggered(std::string_view ops, int row) {
  return Declared(
      absl::StrCat(ops, " aie.trace.start broadcast = 15 aie.trace.stop broadcast = 14"), row);
}

std::string NamesOf(const UnitSetup& unit) {
  std::vector<std::string> names;
  for (const std::optional<TracedEvent>& event : unit.events) {
    if (event) names.push_back(event->name);
  }
  return absl::StrJoin(names, ",");
}

std::vector<std::string> Check(std::string_view text) {
  std::vector<std::string> lines;
  for (const Finding& finding : Must(CheckDesign(Input::FromView("d", text)))) {
    if (finding.severity == Finding::Severity::kNote) continue;
    lines.push_back(absl::StrCat(
        finding.line, finding.severity == Finding::Severity::kError ? ": error: " : ": warning: ",
        finding.message));
  }
  return lines;
}

Writes Changed(size_t index, uint32_t value) {
  Writes writes = kWrites;
  writes[index].value = value;
  return writes;
}

std::string XdpInterface(std::string_view ports) {
  return absl::StrCat(
      R"({"TileTraceConfig": [{"column": 37, "row": 10, "core_trace_config": {"traced_events": [35]}}],
      "InterfaceTileTraceConfig": [{"column": 6, "row": 0, "packet_type": 4, "packet_id": 0, "traced_events": [78, 82, 86, 90],
      "PortTraceConfig": {"master_str": ["false", "false", "true", "true"], )",
      ports, "}}]}");
}

}  // namespace pmukit::aie::trace::test
