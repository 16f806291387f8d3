// Every name of every device, through every command that has --device.

#include <cstddef>
#include <set>
#include <string>
#include <string_view>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/substitute.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "nlohmann/json.hpp"
#include "pmukit/aie/device.h"
#include "pmukit/aie/family.h"
#include "pmukit/aie/results/test_results.h"
#include "pmukit/aie/trace/decoding/test_traces.h"
#include "pmukit/common/io/test_files.h"
#include "pmukit/tests/shell.h"

namespace pmukit::aie {
namespace {

using internal::DeviceRow;
using nlohmann::json;
using testing::HasSubstr;

// In their order. $0 is the first row of cores.
constexpr std::string_view kCommands[] = {
    "sets --format json",
    "plan --metric-set 0:INSTR_VECTOR --format json",
    "ct code.asm --metric-set 0:mm2s0.running -o s.ct",
    "explain s.ct --format json",
    "check s.ct --format json",
    "report --ct s.ct r.json --format json",
    "compare --ct s.ct r.json later.json --format json",
    "trace-plan 0,$0:vector --mlir -o d.mlir",
    "trace-check d.mlir --format json",
    "trace t --design d.mlir --format json",
    "trace-export t --design d.mlir",
    "reg list --format json",
    "reg decode port_select 0x905 --format json",
    "reg encode port_select Port0=5 --format json",
};

TEST(AieDevicesTest, TheListHasEveryCommandWithThatOption) {
  std::set<std::string> listed;
  for (const std::string_view command : kCommands) {
    listed.emplace(command.substr(0, command.find(' ', command.starts_with("reg ") ? 4 : 0)));
  }
  const std::set<std::string> found = absl::StrSplit(Out(R"sh(
      verbs() { pmukit-aie "$@" --help | grep -oP '^  \K[a-z][a-z-]*(?=  )'; }
      { verbs; verbs reg | sed 's/^/reg /'; } | while read -r verb; do
        if [[ $(pmukit-aie $verb --help) == *--device* ]]; then echo "$verb"; fi
      done)sh"),
                                                     '\n', absl::SkipEmpty());
  EXPECT_EQ(found, listed);
}

void ExpectAnswer(const DeviceRow& row, std::string_view command, const Outcome& outcome) {
  if (row.generation == Device::kAie4 && command.starts_with("trace")) {
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr("the trace units of aie4 are not known"));
    return;
  }
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  if (!outcome.out.starts_with('{')) return;
  json answer = json::parse(outcome.out);
  for (const char* inner : {"before", "otherData"}) {
    if (answer.contains(inner)) answer = json(answer[inner]);
  }
  EXPECT_EQ(answer.value("device", NameOf(row.generation)), NameOf(row.generation));
  if (command.starts_with("plan")) {
    EXPECT_EQ(answer["counters"][0]["row"], row.first_core_row);
  }
  if (command.starts_with("report") || command.starts_with("compare") ||
      command.find(" t ") != std::string_view::npos) {
    EXPECT_EQ(answer["clock_mhz"], row.clock_mhz);
    EXPECT_EQ(answer["clock_assumed"], true);
  }
}

TEST(AieDevicesTest, EveryCommandTakesEveryName) {
  WriteTestFile("code.asm", "SAVE_TIMESTAMPS 1\nSAVE_TIMESTAMPS 2\n");
  WriteTestFile("r.json", test::JsonOf(2, 1, [](int probe, int read) {
                  return probe * (read < 0 ? 1000 : 500);
                }));
  Out("cp r.json later.json");
  for (const DeviceRow& row : internal::kDeviceTable) {
    WriteTestFile("t",
                  trace::ToBytes(trace::test::CallsTrace({10}, {.tile = {0, row.first_core_row}})));
    for (const std::string_view name : absl::StrSplit(row.names, ' ')) {
      for (size_t i = 0; i < std::size(kCommands); ++i) {
        const std::string line = absl::StrCat(
            "pmukit-aie ", absl::Substitute(kCommands[i], row.first_core_row), " --device ",
            i % 2 == 0 ? std::string(name) : absl::AsciiStrToUpper(name));
        SCOPED_TRACE(line);
        ExpectAnswer(row, kCommands[i], Shell(line));
      }
    }
  }
}

TEST(AieDevicesTest, AScriptThatFitsTwoClocksGetsNoRateFromAGuess) {
  WriteTestFile("r.json", test::JsonOf(2, 2, [](int probe, int read) {
                  return probe * (read < 0 ? 1000 : 500);
                }));
  const std::string report = "pmukit-aie report --ct s.ct r.json --format json";
  for (const std::string device : {"aie2", "npu1", "npu2"}) {
    SCOPED_TRACE(device);
    Out(absl::StrCat("grep -v target examples/*.asm >code.asm; pmukit-aie ct code.asm --device ",
                     device, " --metric-set 0:mm2s0.running --metric-set '{0,0}:active'",
                     " | grep -v '# Counters of' >s.ct"));
    const Outcome outcome = Shell(report);
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr("equally, and their rates differ; give --device"));
    EXPECT_THAT(Out("pmukit-aie check s.ct"), HasSubstr("equally"));
    // Half of 4 bytes at 1000 MHz.
    for (const char* more : {" --device npu1", " --clock-mhz 1000"})
      EXPECT_EQ(json::parse(Shell(report + more).out)["totals"][0]["average_gb_per_s"], 2);
  }
}

TEST(AieDevicesTest, AnAssumedClockIsAlwaysSaid) {
  Out("grep -v target examples/*.asm >code.asm; pmukit-aie ct code.asm --device npu2 --metric-set "
      "0:mm2s0.running -o s.ct");
  WriteTestFile("r.json", test::JsonOf(2, 1, [](int probe, int read) {
                  return probe * (read < 0 ? 1000 : 500);
                }));
  Out("cp r.json later.json");
  // Half of 4 bytes at 1800 MHz.
  EXPECT_EQ(
      json::parse(
          Out("pmukit-aie report --ct s.ct r.json --format json"))["totals"][0]["average_gb_per_s"],
      3.6);
  const std::string trace = " examples/synthetic-aie-buffer.txt --device npu2";
  for (const std::string& command :
       {std::string("report --ct s.ct r.json"), std::string("compare --ct s.ct r.json later.json"),
        "trace" + trace}) {
    for (const char* more : {"", " --format csv", " --html page >/dev/null && cat page"}) {
      if (command.starts_with("compare") && std::string_view(more).ends_with("page")) continue;
      const Outcome outcome = Shell(absl::StrCat("pmukit-aie ", command, more));
      EXPECT_THAT(outcome.out + outcome.err, testing::ContainsRegex("1800 MHz(,| is) assumed"))
          << command << more;
    }
    EXPECT_THAT(Out(absl::StrCat("pmukit-aie ", command, " --clock-mhz 1800")),
                testing::Not(HasSubstr("assumed")));
  }
  EXPECT_THAT(Shell("pmukit-aie trace-export" + trace).err, HasSubstr("1800 MHz is assumed"));
}

}  // namespace
}  // namespace pmukit::aie
