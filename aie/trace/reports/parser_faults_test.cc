// One test for each trouble that mlir-aie's parser has or had.

#include <utility>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "nlohmann/json.hpp"
#include "pmukit/aie/trace/decoding/spans.h"
#include "pmukit/aie/trace/decoding/test_traces.h"
#include "pmukit/aie/trace/reports/export.h"
#include "pmukit/aie/trace/reports/report.h"
#include "pmukit/aie/trace/reports/summary.h"
#include "pmukit/aie/trace/reports/test_outputs.h"

namespace pmukit::aie::trace::test {
namespace {

using nlohmann::json;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

TEST(ParserFaultTest, CyclesAreNotShownAsMicroseconds) {
  const Trace trace =
      OpenWords(Encode({Start(), Pulse(1, 3600), Repeat(0), Pulse(1), Repeat(898), Stop()}),
                {.clock_mhz = 1800});
  const json slice = json::parse(Exported(trace, ExportFormat::kPerfetto))["traceEvents"].back();
  EXPECT_EQ(slice["ts"], 2.0);
  EXPECT_EQ(slice["dur"], 0.5);
  EXPECT_EQ(slice["args"]["cycles"], 900);
}

TEST(ParserFaultTest, AnOverrunIsReported) {
  const Trace trace =
      OpenWords(Encode({Start(300'000), Pulse(1, 99), Restart(1000), Pulse(1), Stop()}));
  EXPECT_THAT(WarningsOf(trace),
              AllOf(HasSubstr("overrun"), HasSubstr("1 restart, 900 cycles lost")));
}

TEST(ParserFaultTest, AFullBufferIsReported) {
  std::vector<Frame> frames(1000, Pulse(1, 1));
  frames[0] = Start();
  Words words = Encode(frames);
  words.resize(256);
  const Trace trace = OpenWords(words);
  EXPECT_FALSE(Summarize(trace).units[0].stopped);
  EXPECT_THAT(WarningsOf(trace), AllOf(HasSubstr("no Stop"), HasSubstr("The buffer is full")));
}

TEST(ParserFaultTest, ALongGapKeepsItsSyncs) {
  // The bytes 09 ff a4 ae 39, whose events a dense trace put 306746 cycles apart.
  const Words words = {0x00220001, 0xf0000000, 0,          0x09fffefe,
                       0xa4ae39fe, 0xdc000000, 0xfefefefe, 0xfefefefe};
  EXPECT_THAT(SpansOf(OpenWords(words)), ElementsAre(Span{0, 0, 9, 1}, Span{0, 1, 9 + 306746, 1}));
}

TEST(ParserFaultTest, ARepeatedMultipleKeepsItsEventsAndIdleCycles) {
  EXPECT_THAT(SpansOf({Start(), Pulse(0b11, 4), Repeat(1), Repeat(1), Stop()}),
              ElementsAre(Span{0, 0, 4, 1}, Span{0, 0, 9, 1}, Span{0, 0, 14, 1}, Span{0, 1, 4, 1},
                          Span{0, 1, 9, 1}, Span{0, 1, 14, 1}));
}

TEST(ParserFaultTest, TheColumnShiftHoldsIfTheLowestTileIsSilent) {
  const Words words = Interleave(
      {Encode({Start(), Stop()}, {.tile = {3, 2}}), Encode({Start(), Stop()}, {.tile = {5, 2}})});
  const Trace trace = OpenWords(words, WithDesign({0, 1, 3}));
  EXPECT_EQ(trace.column_shift(), 2);
  EXPECT_THAT(DocumentOf(trace, ReportFormat::kText),
              testing::ContainsRegex("Column shift +2 \\(inferred"));

  TraceOptions options = WithDesign({0, 1, 3});
  options.column_shift = 3;
  EXPECT_THAT(
      WarningsOf(OpenWords(words, options)),
      HasSubstr("at column shift 3, so their positions have no names: column 5, row 2, core"));
}

TEST(ParserFaultTest, SilentUnitsAreListed) {
  const Trace trace = OpenWords(Encode({Start(), Stop()}, {.tile = {1, 2}}), WithDesign({0, 2}));
  EXPECT_THAT(WarningsOf(trace), HasSubstr("configured but sent nothing: column 3, row 2, core"));
  EXPECT_EQ(json::parse(DocumentOf(trace, ReportFormat::kJson))["silent_units"],
            json::parse(R"([{"column": 3, "row": 2, "module": "core", "slice": null}])"));
}

TEST(ParserFaultTest, AnEmptyTraceGetsItsCauses) {
  EXPECT_THAT(RefusalOf({}), AllOf(HasSubstr("t: the trace is empty"), HasSubstr("start event"),
                                   HasSubstr("routed")));
  const Design design =
      DesignOf("aie.device(npu1) { aiex.npu.write32 {address = 0x2340e0, value = 0x1a} }");
  EXPECT_THAT(RefusalOf(Words(64), {.design = design}),
              AllOf(HasSubstr("every word is zero"),
                    HasSubstr("d:1: column 0, row 2, core: it has no start event")));
}

TEST(ParserFaultTest, TheLastSpanIsClosed) {
  EXPECT_THAT(SpansOf({Start(), Pulse(1, 5), Pulse(1), Repeat(1000), Stop(7)}),
              ElementsAre(Span{0, 0, 5, 1002}));
  EXPECT_THAT(SpansOf({Start(), Pulse(1), Repeat(9)}), ElementsAre(Span{0, 0, 0, 10}));
}

TEST(ParserFaultTest, UnitsAreAlignedByTheirStarts) {
  const auto unit = [](int column, uint64_t timer) {
    return Encode({Start(timer), Pulse(1, 10), Stop()}, {.tile = {column, 2}});
  };
  const Trace trace =
      OpenWords(Interleave({unit(0, 500'004), unit(1, 500'000), unit(2, 9'000'000)}));
  EXPECT_THAT(SpansOf(trace), ElementsAre(Span{0, 0, 14, 1}, Span{1, 0, 10, 1}, Span{2, 0, 10, 1}));
  EXPECT_THAT(WarningsOf(trace), HasSubstr("starts them at 0: column 2, row 2, core"));
}

TEST(ParserFaultTest, ARestartTakesItsTimeFromTheTimer) {
  const auto time_after = [](uint64_t first, uint64_t second, TraceOptions options) {
    return SpansOf(
               OpenWords(Encode({Start(first), Pulse(1, 99), Restart(second), Pulse(2), Stop()}),
                         std::move(options)))
        .back()
        .start;
  };
  EXPECT_EQ(time_after(300'000, 1000, {}), 1000);
  EXPECT_EQ(time_after(1000, 5000, {}), 5000);
  EXPECT_EQ(time_after(300'000, 301'000, {}), 1000);  // Nothing zeroed this timer.
  EXPECT_EQ(time_after(300'000, 301'000, WithDesign()), 301'000);
  EXPECT_EQ(time_after(300'000, 50, {}), 100);  // Time never runs backwards.
}

TEST(ParserFaultTest, AnUnassignedByteIsReportedAndMakesNoCycles) {
  const Trace trace =
      OpenWords(Encode({Start(), Pulse(1), Unassigned(0xf9), Repeat(500), Pulse(2, 3), Stop()}));
  EXPECT_THAT(Summarize(trace).warnings,
              ElementsAre(HasSubstr(
                  "t: byte offset 12 (0xc): column 0, row 2, core: unassigned byte 0xf9")));
  EXPECT_THAT(SpansOf(trace),
              ElementsAre(Span{0, 0, 0, 1}, Span{0, 1, 4, 1, /*start_is_known=*/false}));
}

TEST(ParserFaultTest, XdpsInterfacePacketsAndHighRowsAreRead) {
  const Trace trace = OpenWords(
      Interleave({Encode({Start(), Stop(5)}, {.tile = {1, 0}, .packet_type = 4, .packet_id = 0}),
                  Encode({Start(), Stop(6)}, {.tile = {1, 9}, .packet_type = 1, .packet_id = 0})}));
  ASSERT_EQ(trace.units().size(), 2);
  EXPECT_EQ(NameOf(trace.units()[0]), "column 1, row 0, interface");
  EXPECT_EQ(NameOf(trace.units()[1]), "column 1, row 9, memory");
  EXPECT_EQ(Summarize(trace).units[1].cycles, 6);
}

}  // namespace
}  // namespace pmukit::aie::trace::test
