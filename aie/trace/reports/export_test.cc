#include "pmukit/aie/trace/reports/export.h"

#include <cmath>
#include <map>
#include <string>
#include <string_view>
#include <utility>

#include "absl/strings/str_cat.h"
#include "gtest/gtest.h"
#include "nlohmann/json.hpp"
#include "pmukit/aie/trace/decoding/test_traces.h"
#include "pmukit/aie/trace/reports/summary.h"
#include "pmukit/aie/trace/reports/test_outputs.h"
#include "pmukit/common/base/test_status.h"

namespace pmukit::aie::trace::test {
namespace {

using nlohmann::json;

TEST(ExportTest, SlicesAddUpToTheSummaryAndNeverOverlap) {
  TraceOptions options = WithDesign({0, 1, 2, 3});
  options.clock_mhz = 1800;
  const Trace trace = OpenWords(BusyTrace(4000), options);
  std::map<std::pair<int, std::string>, uint64_t> cycles;
  std::map<int, int64_t> ends;
  const json exported = json::parse(Exported(trace, ExportFormat::kPerfetto));
  for (const json& slice : exported["traceEvents"]) {
    if (slice["ph"] != "X") continue;
    cycles[{slice["pid"], slice["name"]}] += slice["args"]["cycles"].get<uint64_t>();
    const int64_t start = std::llround(slice["ts"].get<double>() * 1000);
    ASSERT_GE(start, ends[slice["tid"]]);
    ends[slice["tid"]] = start + std::llround(slice["dur"].get<double>() * 1000);
  }
  const Summary summary = Summarize(trace);
  ASSERT_EQ(summary.units.size(), 4);
  for (int i = 0; i < 4; ++i) {
    const int pid = 100 * (i + 1);
    EXPECT_GT(summary.units[i].calls->cycles, 0);
    EXPECT_EQ((cycles[{pid, "kernel call"}]), summary.units[i].calls->cycles);
    for (int position = 0; position < kPositions; ++position) {
      EXPECT_EQ((cycles[{pid, trace.units()[i].LabelOf(position)}]),
                summary.units[i].events[position].cycles);
    }
  }
}

TEST(ExportTest, CsvAndMlirAiesJsonHaveTheirOwnTimes) {
  const Trace trace =
      OpenWords(Encode({Start(), Pulse(kInput, 1500), Pulse(kInput), Stop()}, {.tile = {1, 2}}),
                WithDesign());
  EXPECT_EQ(
      Exported(trace, ExportFormat::kCsv),
      "column,row,module,position,name,start,cycles,start_us,duration_us,earliest_start,slice\n"
      "1,2,core,6,S2MM 0 running,1500,2,1.500000,0.002000,,\n");
  const json records = json::parse(Exported(trace, ExportFormat::kMlirAie));
  ASSERT_EQ(records.size(), 11);
  EXPECT_EQ(records[0]["args"]["name"], "core_trace for tile2,1");
  EXPECT_EQ(
      records[9],
      json::parse(
          R"({"name": "PORT_RUNNING_0", "ts": 1501, "ph": "B", "pid": 0, "tid": 6, "args": {}})"));
  EXPECT_EQ(records[10]["ts"], 1503);
}

TEST(ExportTest, AFailedWriteEndsIt) {
  const Trace trace = OpenWords(BusyTrace(50'000));
  for (const ExportFormat format :
       {ExportFormat::kPerfetto, ExportFormat::kCsv, ExportFormat::kMlirAie}) {
    int writes = 0;
    EXPECT_EQ(ErrorOf(Export(trace, format,
                             [&](std::string_view /*text*/) {
                               return absl::DataLossError(absl::StrCat(++writes));
                             })),
              "1");
    EXPECT_EQ(writes, 1);
  }
}

}  // namespace
}  // namespace pmukit::aie::trace::test
