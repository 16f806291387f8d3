#include "pmukit/aie/trace/reports/report.h"

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_replace.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "nlohmann/json.hpp"
#include "pmukit/aie/trace/decoding/test_traces.h"
#include "pmukit/aie/trace/reports/test_outputs.h"

namespace pmukit::aie::trace::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;

TEST(ReportTest, JsonHasUnitsEventsAndCalls) {
  TraceOptions options = WithDesign();
  options.clock_mhz = 500;
  const Words words = Encode({Start(), Pulse(kInput), Repeat(49), Pulse(kBegin), Pulse(kEnd, 9),
                              Pulse(kBegin), Pulse(kEnd, 19), Stop(18)},
                             {.tile = {1, 2}});
  const json unit =
      json::parse(DocumentOf(OpenWords(words, options), ReportFormat::kJson))["units"][0];
  EXPECT_EQ(unit["column"], 1);
  EXPECT_EQ(unit["module"], "core");
  EXPECT_EQ(unit["cycles"], 100);
  EXPECT_EQ(
      unit["calls"],
      json::parse(
          R"({"count": 2, "min": 10, "mean": 15, "max": 20, "vector_share": 0, "stall_share": 0, "groups": [
      {"count": 1, "min": 10, "mean": 10, "max": 10, "share": 0.3333333333333333, "vector_share": 0, "stall_share": 0},
      {"count": 1, "min": 20, "mean": 20, "max": 20, "share": 0.6666666666666666, "vector_share": 0, "stall_share": 0}]})"));
  // 50 words of 4 bytes in 0.2 microseconds.
  EXPECT_EQ(
      unit["events"][6],
      json::parse(R"({"position": 6, "name": "S2MM 0 running", "hardware_name": "PORT_RUNNING_0",
      "cycles": 50, "share": 0.5, "spans": 1, "bytes": 200, "gb_per_s": 1})"));

  const json unnamed = json::parse(DocumentOf(OpenWords(words), ReportFormat::kJson))["units"][0];
  EXPECT_EQ(unnamed["events"][2]["position"], 6);
  EXPECT_EQ(unnamed["events"][2]["name"], nullptr);
  EXPECT_EQ(unnamed["events"][2]["bytes"], nullptr);
}

TEST(ReportTest, TextEndsWithWhatHoldsTheCoreBack) {
  const auto last_line = [](const std::vector<Frame>& frames, TraceOptions options = WithDesign()) {
    const std::string text =
        DocumentOf(OpenWords(Encode(frames), std::move(options)), ReportFormat::kText);
    return text.substr(text.rfind('\n', text.size() - 2) + 1);
  };
  const std::vector<Frame> stalled = {Start(),           Pulse(kStreamStall), Repeat(59),
                                      Pulse(kLockStall), Repeat(9),           Stop(30)};
  EXPECT_THAT(last_line(stalled),
              testing::StartsWith("column 0, row 2: stream stalls, in 60.0% of its cycles"));
  EXPECT_THAT(last_line(stalled, {}), HasSubstr("unknown without a design"));
  EXPECT_THAT(last_line({Start(), Pulse(kLockStall), Stop(99)}), HasSubstr("its own instructions"));
  EXPECT_THAT(
      last_line(
          {Start(), Pulse(kVector), Stop(99)},
          {.design = DesignOf(absl::StrReplaceAll(KernelDesign(), {{"LOCK_STALL", "ACTIVE"}}))}),
      HasSubstr("lock stalls are not traced"));
  EXPECT_THAT(last_line({Start(), Pulse(kLockStall), Repeat(1000), Pulse(kBegin), Pulse(kEnd, 50),
                         Pulse(kBegin), Pulse(kEnd, 50), Stop()}),
              HasSubstr("from its first call to its last it stalls in only 0.0%"));
}

// The count, least and most of each group.
std::vector<std::vector<uint64_t>> GroupsOf(const std::vector<uint64_t>& lengths) {
  const Summary summary = Summarize(OpenWords(CallsTrace(lengths), WithDesign()));
  std::vector<std::vector<uint64_t>> groups;
  for (const CallGroup& group : summary.units[0].calls->groups)
    groups.push_back({group.count, group.min, group.max});
  return groups;
}

TEST(ReportTest, CallsAreShownByTheirGroupsOfLikeLength) {
  using Groups = std::vector<std::vector<uint64_t>>;
  EXPECT_EQ(GroupsOf({808, 134, 753, 135, 777}), Groups({{2, 134, 135}, {3, 753, 808}}));
  EXPECT_EQ(GroupsOf({100, 120, 100, 200'000}),
            Groups({{2, 100, 100}, {1, 120, 120}, {1, 200'000, 200'000}}));
  EXPECT_EQ(GroupsOf({8, 11, 9}), Groups({{3, 8, 11}}));
  EXPECT_EQ(GroupsOf({1023, 1024, 1025}), Groups({{3, 1023, 1025}}));

  // Strays that leave no gap do not join two kernels.
  std::vector<uint64_t> lengths(100, 134);
  lengths.resize(200, 808);
  for (uint64_t stray = 140; stray < 808; stray += stray / 16) lengths.push_back(stray);
  const Groups groups = GroupsOf(lengths);
  EXPECT_THAT(groups.front(), testing::ElementsAre(testing::Ge(100), 134, testing::Le(205)));
  EXPECT_THAT(groups.back(), testing::ElementsAre(testing::Ge(100), testing::Ge(536), 808));

  const std::string text =
      DocumentOf(OpenWords(CallsTrace({134, 808}), WithDesign()), ReportFormat::kText);
  EXPECT_THAT(text, testing::AllOf(HasSubstr("2 kernel calls in 2 groups"),
                                   testing::Not(HasSubstr("471"))));
}

// A run of 1000 cycles: 300 until the first call, calls of 100 and 200, 150 between them of which
// 120 stall, and 250 more.
const std::vector<Frame> kRun = {Start(),           Pulse(kBegin, 300), Pulse(kEnd, 99),
                                 Pulse(kLockStall), Repeat(119),        Pulse(kBegin, 29),
                                 Pulse(kEnd, 199),  Stop(249)};

json HostTimeOf(const std::vector<Frame>& frames, double host_time_us) {
  TraceOptions options = WithDesign();
  options.clock_mhz = 10;
  options.host_time_us = host_time_us;
  return json::parse(DocumentOf(OpenWords(Encode(frames), options), ReportFormat::kJson));
}

TEST(ReportTest, TheHostsTimeIsDivided) {
  EXPECT_EQ(
      HostTimeOf(kRun, 500)["host_time"],
      json::parse(
          R"([{"column": 0, "row": 2, "not_traced_us": 400, "first_data_us": 30, "calls_us": 30,
      "stalls_between_us": 12, "other_between_us": 3, "drain_us": 25, "other_designs_us": null,
      "unknown_us": null, "trace_is_whole": true}])"));

  std::vector<Frame> twice = kRun;
  twice.insert(twice.end(), kRun.begin(), kRun.end());
  twice[kRun.size()] = Start(3000);
  const json both = HostTimeOf(twice, 500)["host_time"][0];
  EXPECT_EQ(both["not_traced_us"], 300);
  EXPECT_EQ(both["first_data_us"], 60);
  EXPECT_EQ(both["drain_us"], 50);
}

TEST(ReportTest, WhatTheTraceDoesNotShowOfTheHostsTimeIsUnknown) {
  std::vector<Frame> cut = kRun;
  cut.back() = Pulse(kLockStall, 48);
  const json without_stop = HostTimeOf(cut, 500)["host_time"][0];
  EXPECT_EQ(without_stop["drain_us"], nullptr);
  EXPECT_EQ(without_stop["unknown_us"], 5);
  EXPECT_EQ(without_stop["trace_is_whole"], false);

  // The first call may lie in the overrun.
  const json overrun = HostTimeOf(
      {Start(), Restart(400), Pulse(kBegin, 100), Pulse(kEnd, 99), Stop(9)}, 500)["host_time"][0];
  EXPECT_EQ(overrun["first_data_us"], nullptr);
  EXPECT_EQ(overrun["unknown_us"], 50);

  const json too_short = HostTimeOf(kRun, 99);
  EXPECT_EQ(too_short["host_time"][0]["not_traced_us"], nullptr);
  EXPECT_THAT(too_short["warnings"].dump(), HasSubstr("more than the host's 99 us"));
}

}  // namespace
}  // namespace pmukit::aie::trace::test
