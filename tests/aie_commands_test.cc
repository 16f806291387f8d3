#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "nlohmann/json.hpp"
#include "pmukit/aie/results/page.h"
#include "pmukit/aie/results/report.h"
#include "pmukit/tests/shell.h"

namespace pmukit {
namespace {

using nlohmann::json;
using testing::HasSubstr;

const std::string kWriteScript =
    "pmukit-aie ct --columns 2 --metric-set peak_read_bandwidth examples/*.asm -o s.ct; ";

TEST(AieCommandsTest, PlanListsWrites) {
  const json plan =
      json::parse(Out("pmukit aie plan --metric-set 0:ddr_bandwidth --metric-set "
                      "1:peak_write_bandwidth --columns 2 --format json"));
  ASSERT_EQ(plan["writes"].size(), 14);
  EXPECT_EQ(plan["writes"][0]["value"], "0x25230905");
  EXPECT_EQ(plan["writes"][7]["address"], "0x0203ff00");
  EXPECT_EQ(plan["writes"][7]["meaning"], "slot 0 watches s2mm0; slot 1 watches s2mm1");
  EXPECT_EQ(Out("printf '[Debug]\\naie_dtrace=true' | pmukit aie plan --ini - --columns 2"),
            Out("pmukit aie plan --columns 2"));
  EXPECT_EQ(Out("pmukit aie plan --metric-set vector --rows 4 --first-core-row 2 --format csv | "
                "cut -d, -f1"),
            "address\n0x0023752c\n0x00237504\n0x0033752c\n0x00337504\n");
}

TEST(AieCommandsTest, AFailedCheckStillWritesItsResult) {
  const Outcome outcome =
      Shell(kWriteScript +
            "sed -i s/0x00000905/0x09090505/ s.ct; pmukit aie check s.ct --format json -o out");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_EQ(json::parse(Out("cat out"))["error_count"], 6);
  const Outcome report = Shell("pmukit aie report --ct s.ct examples/*.json --format json");
  EXPECT_THAT(report.err, HasSubstr("mislabelled"));
  EXPECT_THAT(json::parse(report.out)["warnings"][0].dump(), HasSubstr("mislabelled"));
}

TEST(AieCommandsTest, ReportFollowsTheClock) {
  const json report = json::parse(Out(
      kWriteScript +
      "pmukit aie report --ct s.ct examples/*.json --clock-mhz 1000 --intervals --format json"));
  // The example's channel has 50000 stalled cycles in each interval of 125000.
  const json& channel = report["channels"][2];
  EXPECT_EQ(channel["stalled_cycles"], 11 * 50000);
  EXPECT_EQ(channel["duration_us"], 11 * 125.0);
  EXPECT_EQ(channel["peak_running_gb_per_s"], 8.0);
  EXPECT_EQ(report["intervals"].size(), 4 * 11);
  EXPECT_EQ(report["intervals"][0]["run"], report["run_count"]);
  EXPECT_EQ(report["device"], "aie2ps");
  EXPECT_EQ(report["most_stalled"]["column"], 1);
  EXPECT_EQ(report["most_stalled"]["share"], 0.4);
}

TEST(AieCommandsTest, AProgramGetsTheSameReportAndPage) {
  // The wrong port gives the report a warning.
  const std::string text = Out(kWriteScript + "sed -i s/0x00000905/0x09090505/ s.ct; cat s.ct");
  const aie::ct::Script script = aie::ct::ParseScript(Input::FromBytes("s.ct", text)).value();
  aie::results::Analysis analysis({.keep_intervals = true}, &script);
  ASSERT_TRUE(analysis.Add(Input::Open("examples/synthetic-result.json").value()).ok());
  ASSERT_FALSE(analysis.warnings().empty());
  const std::string report =
      "pmukit aie report --ct s.ct examples/*.json --intervals --html page.html --format ";
  EXPECT_EQ(RenderReport(analysis, ReportFormat::kText), Shell(report + "text").out);
  EXPECT_EQ(RenderReport(analysis, ReportFormat::kJson), Shell(report + "json").out);
  EXPECT_EQ(RenderReport(analysis, ReportFormat::kCsv), Shell(report + "csv").out);
  EXPECT_EQ(HtmlPage(analysis, "AI Engine bandwidth: examples/synthetic-result.json",
                     RenderReport(analysis, ReportFormat::kText)),
            Out("cat page.html"));
}

TEST(AieCommandsTest, NoOutputReplacesAnInput) {
  Out(kWriteScript + "cp examples/*.json r.json; cp examples/*.asm a.asm");
  for (const char* command : {"report --ct s.ct r.json --html r.json",
                              "report --ct s.ct r.json -o s.ct", "ct a.asm -o a.asm"}) {
    EXPECT_THAT(Shell(std::string("pmukit aie ") + command).err, HasSubstr("is an input too"))
        << command;
  }
  EXPECT_THAT(Shell("pmukit aie report --ct s.ct r.json --html x -o ./x").err,
              HasSubstr("two outputs"));
}

TEST(AieCommandsTest, WhatIsAssumedIsSaid) {
  Out("printf 'SAVE_TIMESTAMPS 1' >bare.asm; printf '.attach_to_group 3\\nSAVE_TIMESTAMPS 1' "
      ">third.asm");
  EXPECT_THAT(Shell("pmukit aie ct bare.asm").err,
              testing::AllOf(HasSubstr("only column 0; give --columns"),
                             HasSubstr("aie2ps is assumed; give --device")));
  EXPECT_THAT(Shell("pmukit aie ct third.asm").err, HasSubstr("only columns 0 to 3"));
  EXPECT_THAT(Shell("pmukit aie plan --metric-set all:packets").err, HasSubstr("give --columns"));
  EXPECT_THAT(Out("pmukit aie ct bare.asm --device ve2 --metric-set 0:packets"),
              HasSubstr("tlast"));
  // The example's .partition has two columns.
  EXPECT_EQ(Out("pmukit aie ct examples/*.asm | grep -c read_reg"), "8\n");
}

TEST(AieCommandsTest, CsvHoldsTheTableThatIsAskedFor) {
  const std::string report =
      kWriteScript + "pmukit aie report --ct s.ct examples/*.json --clock-mhz 1250 --format ";
  const json all = json::parse(Out(report + "json"));
  uint64_t bytes = 0;
  for (const json& channel : all["channels"]) bytes += channel["bytes"].get<uint64_t>();
  EXPECT_EQ(all["totals"][0]["bytes"], bytes);
  // Bytes over 1100 microseconds, in GB/s.
  EXPECT_NEAR(all["totals"][0]["average_gb_per_s"], static_cast<double>(bytes) / 1100e3, 1e-9);
  EXPECT_EQ(
      Out(report + "csv --table totals | cut -d, -f1-4"),
      "module,direction,channel_count,bytes\ninterface,read,4," + std::to_string(bytes) + "\n");
  EXPECT_EQ(Out(report + "csv --table intervals"), Out(report + "csv --intervals"));
  EXPECT_EQ(Shell(report + "text --table cores").status, 2);
  EXPECT_THAT(Shell("pmukit aie report examples/synthetic-aie-profile.csv --format csv").err,
              HasSubstr("give --table cores or other_counters"));
}

TEST(AieCommandsTest, CompareSetsTwoResultsSideBySide) {
  Out(kWriteScript + R"sh(result() { printf '{"a": {"ts_0": 0, "_0": 0, "_1": 0, "_2": 0, "_3": 0},
      "b": {"ts_0": %d, "_0": 200, "_1": %d, "_2": 0, "_3": 0}}' $@; }
    result 1000 500 >before.json; result 500 50 >after.json
    pmukit aie ct examples/*.asm --metric-set 0:peak_read_bandwidth -o s.ct
    pmukit aie ct examples/*.asm --metric-set 0:peak_write_bandwidth -o write.ct)sh");
  const std::string compare = "pmukit aie compare --ct s.ct before.json after.json";
  EXPECT_THAT(Out(compare), testing::ContainsRegex(R"(Total read +2 GB/s -> 4 GB/s \(\+100.0%\))"));
  EXPECT_THAT(Out(compare + " --clock-mhz 1250 --format csv"),
              HasSubstr("column 0 read channel 0,stalled_share,0.5,0.1,-0.8\n"));
  EXPECT_THAT(Out(compare + " --after-ct write.ct"), HasSubstr("2 GB/s -> not measured"));

  const aie::ct::Script script =
      aie::ct::ParseScript(Input::FromBytes("s.ct", Out("cat s.ct"))).value();
  aie::results::Analysis before({}, &script);
  aie::results::Analysis after({}, &script);
  ASSERT_TRUE(before.Add(Input::FromBytes("r", Out("cat before.json"))).ok());
  ASSERT_TRUE(after.Add(Input::FromBytes("r", Out("cat after.json"))).ok());
  EXPECT_EQ(RenderComparison(before, after, ReportFormat::kJson), Out(compare + " --format json"));
}

TEST(AieCommandsTest, AScriptRecordsItsDevice) {
  EXPECT_THAT(Out("grep -v target examples/*.asm >a.asm; pmukit aie ct --device aie1 --metric-set "
                  "vector a.asm | pmukit aie explain -"),
              testing::AllOf(HasSubstr("aie1"), HasSubstr("core.vector")));
}

}  // namespace
}  // namespace pmukit
