// Check, on scripts from the writer and on faults planted in them.

#include "pmukit/aie/ct/check.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "pmukit/aie/ct/device_choice.h"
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
  for (const Device device : internal::kAllDevices) {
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

TEST(CheckTest, AReadMemIsOneReadForEachCounter) {
  const std::string reads = "_0 = read_reg(0x0000031020)\n    _1 = read_reg(0x0000031024)";
  EXPECT_EQ(Planted("ddr_bandwidth", reads, "both = read_mem(0x31020, 2)"), "");
  EXPECT_THAT(Planted("ddr_bandwidth", reads, "both = read_mem(0x31024, 2)"),
              HasSubstr("which is at 0x00031020"));
  EXPECT_THAT(Planted("ddr_bandwidth", reads, "both = read_mem(0x31020, 3)"),
              HasSubstr("5 reads, but its metadata has 4"));
  EXPECT_THAT(Planted("ddr_bandwidth", " _0 =", " data = read_mem(0x100000, 4); _0 ="),
              Not(HasSubstr(" E ")));
}

TEST(CheckTest, WarnsOfTheSwappedMaskWithOrWithoutMetadata) {
  const std::string swapped =
      absl::StrReplaceAll(ScriptOf(PlanOf({"interface.input_throughputs"})),
                          {{"0x00500000", "0x00041000"}, {"dma_stalls", "dma_activity"}});
  const std::string warning =
      "8 W the DMA group's mask 0x00041000 is swapped between input and output, so interface "
      "counter 0 of column 0, "
      "row 0 measures interface.s2mm0.dma_activity; for interface.mm2s0.dma_activity it should be "
      "0x00500000\n";
  EXPECT_EQ(Findings(swapped), warning);
  EXPECT_THAT(Findings(absl::StrReplaceAll(swapped, {{"COUNTER_METADATA", ""}})),
              HasSubstr(warning));
  // The other channel's mask is no swap, but a mistake.
  EXPECT_THAT(Planted("interface.input_throughputs", "0x00500000", "0x00a00000"),
              HasSubstr("8 E register"));
}

TEST(CheckTest, FollowsCombosAndBroadcastsBothWays) {
  EXPECT_THAT(Planted("{0,0}:output_stall_causes", "0x00010200", "0x00010000"),
              HasSubstr("E memory_tile counter 4"));
  EXPECT_THAT(Planted("{0,0}:lock_stall_causes", "0x24782378", "0x23782478"),
              HasSubstr("measures memory.s2mm1.lock_starvation"));
  EXPECT_THAT(Planted("{0,0}:lock_stall_causes", "0x0000314064", "0x0000314060"),
              HasSubstr("E core counter 2"));
  EXPECT_THAT(Planted("{0,0}:mem_trace", "0x00000011", "0x00000010"),
              HasSubstr("should be 0x00000011"));
}

TEST(DeviceChoiceTest, RegistersShowTheDeviceOfAScriptWithoutItsComment) {
  using ct::internal::DeviceSource;
  const auto parse = [](Device device, const std::string& set, const char* comment) {
    return Must(ct::ParseScript(Input::FromBytes(
        "s.ct",
        absl::StrReplaceAll(ScriptOf(PlanOf({set}, 2, device)), {{"# Counters of", comment}}))));
  };
  for (const Device device : internal::kAllDevices) {
    const auto choice = ct::internal::ChooseDevice(parse(device, "mm2s0.running,active", "#"), {});
    EXPECT_EQ(choice.array.device, device);
    EXPECT_EQ(choice.source, DeviceSource::kRegisters);
  }
  // The DMA events of the interface are the same on three devices.
  EXPECT_EQ(ct::internal::ChooseDevice(parse(Device::kAie2, "mm2s0.lock", "#"), {}).source,
            DeviceSource::kAssumed);
  const ct::Script aie4 = parse(Device::kAie4, "ddr_bandwidth", "# Counters of");
  EXPECT_EQ(ct::internal::ChooseDevice(aie4, {}).source, DeviceSource::kComment);
  EXPECT_EQ(ct::internal::ChooseDevice(aie4, Array()).doubt,
            "the script's registers are those of aie4, not of aie2ps");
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
  // A timestamp, and for each column three write_reg and a write_mem: 2 + 14 * 73 = 1024 words.
  EXPECT_THAT(Findings(ScriptOf(PlanOf({"ddr_bandwidth"}, 73))), HasSubstr("takes 1024 words"));
  EXPECT_EQ(Findings(ScriptOf(PlanOf({"ddr_bandwidth"}, 72))), "");
  EXPECT_THAT(Findings("jprobe:a:uc0:line1,2\n{\nb[1] = {0}\nb = read_mem(0x31020, 1)\n}"),
              HasSubstr("4 W every place of this probe reads into the one buffer"));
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

TEST(WriterTest, AWideArrayIsSetUpByEachController) {
  // 36 columns of 4 cores, at 15 words each, take over two pages.
  const Plan plan = PlanOf({"heat_map"}, 36);
  const std::vector<ct::ControlCode> files = {
      {"a.asm", {1}, 0}, {"b.asm", {1}, 12}, {"c.asm", {1}, 24}};
  const std::string script = Must(ct::WriteScript(plan, files));
  EXPECT_EQ(Findings(script), "");
  EXPECT_THAT(script, HasSubstr("}\n\nbegin:uc12\n{\n    # column 12, row 3"));
  // Each of the three reads 192 counters, at 3 words. One alone has 576, and needs read_mem.
  EXPECT_THAT(script, Not(HasSubstr("read_mem")));
  EXPECT_THAT(ScriptOf(plan), HasSubstr("_4 = read_mem(0x0000437520, 4)"));
  EXPECT_THAT(Findings(ScriptOf(plan)),
              testing::MatchesRegex("3 W the probe takes 2162 words[^\n]*\n"));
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
