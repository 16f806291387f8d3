#include "pmukit/aie/trace/report.h"

#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_replace.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "nlohmann/json.hpp"
#include "pmukit/aie/trace/test_outputs.h"
#include "pmukit/aie/trace/test_traces.h"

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
          R"({"count": 2, "min": 10, "mean": 15, "max": 20, "vector_share": 0, "stall_share": 0})"));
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

}  // namespace
}  // namespace pmukit::aie::trace::test
