// Check, on scripts from the writer and on faults planted in them.

#include "pmukit/aie/ct/check.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "pmukit/aie/ct/writer.h"
#include "pmukit/aie/metric_sets.h"
#include "pmukit/aie/results/test_results.h"

namespace pmukit::aie::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

std::string Findings(const std::string& text, const Array& array = {}) {
  std::string lines;
  for (const Finding& one : Check(Must(ct::ParseScript(Input::FromBytes("s.ct", text))), array)) {
    absl::StrAppend(&lines, one.line, " ", std::string(1, "EWN"[static_cast<int>(one.severity)]),
                    " ", one.message, "\n");
  }
  return lines;
}

std::string Planted(const std::string& set, std::string_view right, std::string_view wrong) {
  const std::string script = ScriptOf(PlanOf({set}));
  EXPECT_THAT(script, HasSubstr(right));
  return Findings(absl::StrReplaceAll(script, {{right, wrong}}));
}

TEST(CheckTest, WhatTheWriterWritesIsClean) {
  for (const Device device : {Device::kAie1, Device::kAie2, Device::kAie2p, Device::kAie2ps}) {
    for (const MetricSet& set : AllMetricSets()) {
      const Selection selection = {MetricsOf(set, device).value_or(std::vector<Metric>())};
      const absl::StatusOr<Plan> plan = MakePlan(Array::Usual(device, 2), {&selection, 1});
      if (!plan.ok()) continue;
      EXPECT_EQ(Findings(ScriptOf(*plan), plan->array), "") << set.name;
    }
  }
  EXPECT_EQ(Findings(ScriptOf(PlanOf({"vector,load,store"}))), "");
}

TEST(CheckTest, SlotsFilledByCounterNumber) {
  EXPECT_THAT(
      Planted("peak_read_bandwidth", "0x00000905", "0x09090505"),
      AllOf(
          HasSubstr("8 E register 0x0003ff00 is 0x09090505, but for the metadata it should be "
                    "0x00000905\n"),
          HasSubstr(
              "measures interface.mm2s0.running (event 138 -> running on slot 1 -> slave port 5)"),
          HasSubstr("8 W slot 3 of column 0"), HasSubstr("measures the same as counter 0")));
}

TEST(CheckTest, SlipsOfTheHand) {
  const auto planted = [](const char* right, const char* wrong) {
    return Planted("peak_read_bandwidth", right, wrong);
  };
  EXPECT_THAT(planted("read_reg(0x0000031024)", "read_reg(0x0000031124)"),
              testing::ContainsRegex("E this reads 0x00031124, but .* is at 0x00031024"));
  EXPECT_THAT(planted("_1 =", "_0 ="), HasSubstr("W the probe uses the name '_0' again"));
  EXPECT_THAT(planted("line8,22", "line5-9,7"), HasSubstr("probes a place (7) twice"));
  EXPECT_THAT(
      planted("ts_start = timestamp32()", "write_reg(0x31010, 0x8600)"),
      testing::ContainsRegex("E interface counter 3 .*, zeroed by interface.mm2s0.running"));
}

TEST(CheckTest, ProposesTheRightValueOfEachKindOfRegister) {
  EXPECT_THAT(Planted("ddr_bandwidth", "0x25230905", "0x09052523"),
              HasSubstr("should be 0x25230905"));
  EXPECT_THAT(Planted("peak_read_bandwidth", "0x8b8b8a8a", "0x87878686"),
              HasSubstr("should be 0x8b8b8a8a"));
  EXPECT_THAT(Planted("peak_read_bandwidth", "0x87878686", "0x87878786"),
              HasSubstr("should be 0x87878686"));
  EXPECT_THAT(Planted("detailed_ddr_read_bandwidth", "0x1c1c", "0x1d1d"),
              HasSubstr("should be 0x1c1c8686"));
  EXPECT_THAT(Planted("compute_io_bound", "0x00000018", "0x00000019"),
              HasSubstr("should be 0x00000018"));
  EXPECT_THAT(Planted("compute_io_bound", "0x80003fff", "0x80000fff"),
              HasSubstr("should be 0x80003fff"));
  EXPECT_THAT(Planted("compute_io_bound", "0x0000334084, 0x0000f000", "0x0000334080, 0x0000f000"),
              HasSubstr(" E "));
  EXPECT_THAT(Planted("{0,0}:input_channels:3", "06a0, 0x00000003", "06a0, 0x00000002"),
              HasSubstr("should be 0x00000003"));
  EXPECT_THAT(Planted("peak_read_bandwidth", "write_reg(0x000003ff00", "# "),
              HasSubstr("never written, but for the metadata it should be 0x00000905"));
}

TEST(CheckTest, FollowsMaskedAndMemoryWrites) {
  constexpr std::string_view kWrite = "write_reg(0x000003ff00, 0x00000905)";
  EXPECT_EQ(Planted("peak_read_bandwidth", kWrite,
                    "write_reg(0x3ff00, 0x0505); mask_write_reg(0x3ff00, 0xff00, 0x09ff)"),
            "");
  EXPECT_EQ(Planted("peak_read_bandwidth", kWrite, "b[2] = [0x905, 0]\nwrite_mem(0x3ff00, 2, b)"),
            "");
  EXPECT_THAT(Planted("peak_read_bandwidth", kWrite, "b[1] = [905]\nwrite_mem(0x3ff00, 1, b)"),
              HasSubstr("should be 0x00000905"));
}

TEST(CheckTest, ReadsMustMatchTheirMetadata) {
  EXPECT_THAT(Planted("ddr_bandwidth", "read_reg(0x0000031024)", "read_reg(0x0000031028)"),
              HasSubstr("which is at 0x00031024"));
  EXPECT_THAT(Planted("ddr_bandwidth", "_3 = read_reg", "# "),
              HasSubstr("3 reads, but its metadata has 4"));
  EXPECT_THAT(Planted("ddr_bandwidth", "ts_0", "ts_1"), HasSubstr("no probe has ts_0"));
  EXPECT_THAT(Planted("ddr_bandwidth", "write_reg(0x000003100c", "# "),
              AllOf(HasSubstr("W interface counter 2 of column 0, row 0 is read, but"),
                    Not(HasSubstr(" E "))));
}

TEST(CheckTest, UnknownRegistersAndEventsAreNotGuessedAt) {
  EXPECT_EQ(Findings("begin\n{\nwrite_reg(0x8250, 0x905)\nv = read_reg(0x4020)\n}"),
            "3 N not checked: 0x00008250 is no counting register of aie2ps with cores from row 3 "
            "(and 1 more accesses like it)\n");
  EXPECT_THAT(Planted("mm2s0.running", R"("r")", R"("novel")"),
              HasSubstr("N not checked: the event 'novel'"));
}

TEST(CheckTest, WarnsOfProbesThatLoseData) {
  EXPECT_THAT(Findings("jprobe:a:uc0-1:line1-9\n{\n}\njprobe:a:uc1:line9\n{\n}"),
              HasSubstr("4 W on uc1, this probes a place (9) twice"));
  EXPECT_EQ(
      Findings("jprobe:a:uc0:line9\n{\n}\njprobe:a:uc1:line9\n{\n}\njprobe:b:uc0:line9\n{\n}"), "");
  EXPECT_THAT(Findings("jprobe:a:uc4:line1\n{\n}"), HasSubstr("no probe is on uc0"));
  EXPECT_THAT(Findings("begin\n{\n}\nprofile:uc0:1hz\n{\n}"), HasSubstr("wipes"));
  EXPECT_THAT(Findings("jprobe:a:uc0:line1-30000\n{\n}"), HasSubstr("more than 65535 words"));
  // A timestamp and 7 writes for each column: 2 + 21 * 49 = 1031 words.
  EXPECT_THAT(Findings(ScriptOf(PlanOf({"ddr_bandwidth"}, 49))), HasSubstr("takes 1031 words"));
  EXPECT_EQ(Findings(ScriptOf(PlanOf({"ddr_bandwidth"}, 48))), "");
}

TEST(WriterTest, FindsTheLinesToProbe) {
  const ct::ControlCode code = Must(
      ct::ReadControlCode(Input::FromBytes("dir/a.asm",
                                           "; SAVE_TIMESTAMPS 0\r\n  SAVE_TIMESTAMPS\t "
                                           "1\r\nSAVE_TIMESTAMPS_X 2\r\nsave_timestamps 3 ; x")));
  EXPECT_EQ(code.name, "a.asm");
  EXPECT_THAT(code.lines, testing::ElementsAre(2, 4));
  EXPECT_THAT(
      Must(ct::ReadControlCode(Input::FromBytes(
               "a.asm", "save_timestamps:\n\u00a0SAVE_TIMESTAMPS\u00a01\n// SAVE_TIMESTAMPS\n")))
          .lines,
      testing::ElementsAre(2));
  EXPECT_THAT(
      ErrorOf(ct::ReadControlCode(Input::FromBytes("a.asm", "NOP\nl:\u00a0SAVE_TIMESTAMPS 1"))),
      HasSubstr("a.asm:2: SAVE_TIMESTAMPS must start its line, but follows 'l:<no-break space>'"));
  EXPECT_THAT(ErrorOf(ct::ReadControlCode(Input::FromBytes("a.asm", "NOP"))),
              HasSubstr("no SAVE_TIMESTAMPS"));
}

TEST(WriterTest, SharesColumnsAmongControllers) {
  const Plan plan = PlanOf({"mm2s0.running"}, 3);
  const auto write = [&](const std::vector<ct::ControlCode>& files) {
    return ct::WriteScript(plan, files);
  };
  EXPECT_THAT(Must(write({{"other.asm", {1}, 0}, {"aie_runtime_control0.asm", {2, 3}, 2}})),
              AllOf(HasSubstr("aie_runtime_control0.asm:uc2:line2,3\n{\n    ts_0 = timestamp32()\n "
                              "   _0 = read_reg(0x0004031020)\n}"),
                    HasSubstr("other.asm:uc0:line1\n{\n    ts_1 = timestamp32()\n    _0 = "
                              "read_reg(0x0000031020)\n    _1 = ")));
  EXPECT_THAT(ErrorOf(write({{"my-code.asm", {1}}})), HasSubstr("cannot be named"));
  EXPECT_THAT(ErrorOf(write({{"a.asm", {1}}, {"a.asm", {1}}})), HasSubstr("two files"));
  EXPECT_THAT(ErrorOf(write({{"aie_runtime_control1.asm", {1}}})), HasSubstr("controller 4"));
}

}  // namespace
}  // namespace pmukit::aie::test
