#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "nlohmann/json.hpp"
#include "pmukit/aie/trace/decoding/test_traces.h"
#include "pmukit/aie/trace/reports/report.h"
#include "pmukit/common/io/test_files.h"
#include "pmukit/tests/shell.h"

namespace pmukit::aie::trace::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;

const std::string kExample =
    " examples/synthetic-aie-buffer.txt --design examples/traced-design.mlir ";

TEST(AieTraceCommandsTest, AProgramGetsTheSameReportAsAFileOrAPipe) {
  const Words words =
      Encode({Start(), Pulse(kBegin), Pulse(kEnd, 71), Unassigned(0xf8)}, {.tile = {1, 2}});
  WriteTestFile("t", ToBytes(words));
  WriteTestFile("d", KernelDesign());
  const Trace trace = OpenWords(words, WithDesign());
  for (const auto& [name, format] :
       {std::pair("text", ReportFormat::kText), std::pair("json", ReportFormat::kJson),
        std::pair("csv", ReportFormat::kCsv)}) {
    const Outcome outcome = Shell(absl::StrCat("pmukit-aie trace t --design d --format ", name));
    EXPECT_EQ(outcome.status, 0);
    EXPECT_EQ(outcome.out, RenderReport(trace, Summarize(trace), format));
    EXPECT_THAT(outcome.err, HasSubstr("t: byte offset 12 "));
  }
  EXPECT_EQ(Shell("od -An -v -tx4 t | pmukit-aie trace - --design <(cat d)").out,
            Shell("pmukit-aie trace t --design d").out);
}

TEST(AieTraceCommandsTest, OptionsSetTheClockAndTheShift) {
  const json assumed = json::parse(Out("pmukit-aie trace" + kExample + "--format json"));
  EXPECT_EQ(assumed["column_shift"], 1);
  EXPECT_EQ(assumed["column_shift_inferred"], true);
  EXPECT_EQ(assumed["clock_assumed"], true);
  const json given = json::parse(
      Out("pmukit-aie trace" + kExample + "--format json --clock-mhz 500 --column-shift 1"));
  EXPECT_EQ(given["column_shift_inferred"], false);
  EXPECT_EQ(given["units"][0]["time_us"], given["units"][0]["cycles"].get<double>() / 500);
  EXPECT_THAT(Shell("pmukit-aie trace" + kExample + "--column-shift 0").err,
              HasSubstr("sent nothing"));
  for (const char* option : {"--clock-mhz 0", "--clock-mhz nan", "--host-time-us 0",
                             "--host-time-us soon", "--column-shift one", "--format html"}) {
    EXPECT_EQ(Shell("pmukit-aie trace" + kExample + option).status, 2) << option;
  }
}

TEST(AieTraceCommandsTest, RefusedInputLeavesTheOutputAlone) {
  for (const char* verb : {"trace", "trace-export"}) {
    const Outcome outcome =
        Shell(absl::StrCat("echo old >out; echo 00000000 | pmukit-aie ", verb, " - -o out"));
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr("Likely causes"));
    EXPECT_EQ(Out("cat out"), "old\n");
  }
}

TEST(AieTraceCommandsTest, ExportHasThreeFormats) {
  const std::string command = "pmukit-aie trace-export --clock-mhz 1000" + kExample;
  EXPECT_EQ(json::parse(Out(command))["displayTimeUnit"], "ns");
  EXPECT_EQ(json::parse(Out(command + "--format mlir-aie"))[0]["args"]["name"],
            "core_trace for tile2,1");
  // The example's port runs 8 times for 1024 cycles.
  EXPECT_EQ(Out(command + "--format csv | grep -cP 'S2MM 0 running,\\d+,1024,'"), "8\n");
}

TEST(AieTraceCommandsTest, APlanPassesTheCheckUntilItLosesAPort) {
  const json plan =
      json::parse(Out("pmukit-aie trace-plan 1,2:LOCK_STALL,s2mm1.running --format json"));
  EXPECT_EQ(plan["writes"][2]["address"], "0x022340e0");
  EXPECT_EQ(plan["writes"][2]["value"], "0x00004b1a");
  EXPECT_EQ(plan["positions"][1]["name"], "S2MM 1 running");
  EXPECT_EQ(Out("pmukit-aie trace-plan 1,2:LOCK_STALL,s2mm1.running --mlir | tee d"),
            plan["mlir"].get<std::string>());
  EXPECT_EQ(Out("pmukit-aie trace-check d"), "d: 0 errors, 0 warnings\n");
  const Outcome outcome = Shell("grep -v trace.port d | pmukit-aie trace-check - --format json");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(json::parse(outcome.out)["findings"][0].dump(), HasSubstr("port slot 0 is not set"));
}

TEST(AieTraceCommandsTest, RegExplainsTheTraceRegisters) {
  EXPECT_EQ(Out("pmukit-aie reg encode trace_control0 Start=122 Stop=121 Mode=event_pc"),
            "0x797a0001\n");
  EXPECT_THAT(Out("pmukit-aie reg decode trace_status 0x300"), HasSubstr("overrun"));
  EXPECT_THAT(Out("pmukit-aie reg decode trace_packet_header 0x00213001"),
              HasSubstr("memory_tile"));
}

TEST(AieTraceCommandsTest, ThePageKeepsAFileNameAsText) {
  Out("cp examples/synthetic-aie-buffer.txt '<img>'; pmukit-aie trace '<img>' --html page");
  EXPECT_THAT(Out("cat page"),
              testing::AllOf(HasSubstr("&lt;img&gt;"), testing::Not(HasSubstr("<img"))));
}

TEST(AieTraceCommandsTest, MemoryDoesNotGrowWithTheTrace) {
  WriteTestFile("part", ToBytes(BusyTrace(1 << 18)));
  const auto peak_kib = [](int parts) {
    return std::stoi(
        Out(absl::StrCat("yes part | head -", parts, " >list; xargs cat <list >t; ",
                         "$root/tests/peak_memory pmukit-aie trace t -o out 2>/dev/null")));
  };
  EXPECT_LT(peak_kib(256), peak_kib(64) + 8192);  // The file grows by about 48 MiB.
}

}  // namespace
}  // namespace pmukit::aie::trace::test
