// From frames to time: spans, sums, reports and exports.

#include "pmukit/aie/trace/summary.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numeric>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "nlohmann/json.hpp"
#include "pmukit/aie/trace/export.h"
#include "pmukit/aie/trace/report.h"
#include "pmukit/aie/trace/spans.h"
#include "pmukit/aie/trace/test_traces.h"
#include "pmukit/common/base/test_status.h"

namespace pmukit::aie::trace::test {
namespace {

using nlohmann::json;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

TraceOptions WithDesign(const std::vector<int>& columns = {0}) {
  return {.design = DesignOf(KernelDesign(columns))};
}

std::vector<Span> SpansOf(const Trace& trace) {
  std::vector<Span> spans;
  ForEachSpan(trace, [&](const Span& span) { spans.push_back(span); });
  std::ranges::sort(spans);
  return spans;
}

std::vector<Span> SpansOf(const std::vector<Frame>& frames) {
  return SpansOf(OpenWords(Encode(frames)));
}

UnitSummary SumsOf(const std::vector<Frame>& frames, TraceOptions options = WithDesign()) {
  return Summarize(OpenWords(Encode(frames), std::move(options))).units.at(0);
}

std::string WarningsOf(const Trace& trace) {
  return absl::StrJoin(Summarize(trace).warnings, "\n");
}

std::string ReportOf(const Trace& trace, ReportFormat format) {
  return RenderReport(trace, Summarize(trace), format);
}

std::string Exported(const Trace& trace, ExportFormat format) {
  std::string text;
  Must(Export(trace, format, [&](std::string_view piece) {
    text += piece;
    return absl::OkStatus();
  }));
  return text;
}

std::string RefusalOf(const Words& words, TraceOptions options = {}) {
  return ErrorOf(Trace::Open(Input::FromBytes("t", ToBytes(words)), std::move(options)));
}

// One test for each trouble that mlir-aie's parser has or had.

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
  EXPECT_THAT(ReportOf(trace, ReportFormat::kText),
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
  EXPECT_EQ(json::parse(ReportOf(trace, ReportFormat::kJson))["silent_units"],
            json::parse(R"([{"column": 3, "row": 2, "module": "core"}])"));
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
  EXPECT_THAT(SpansOf(trace), ElementsAre(Span{0, 0, 0, 1}, Span{0, 1, 4, 1}));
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

// What frames mean, one cycle at a time.
struct Model {
  void Add(const Frame& frame) {
    frames.push_back(frame);
    if (frame.kind == Frame::Kind::kSync || frame.kind == Frame::Kind::kStop) now += frame.value;
    if (frame.kind == Frame::Kind::kEvents) Step(last = frame);
    for (uint64_t i = 0; frame.kind == Frame::Kind::kRepeat && i < frame.value; ++i) Step(last);
  }

  void Step(const Frame& frame) {
    now += frame.value;
    unsigned rising = 0;
    for (int position = 0; position < kPositions; ++position) {
      if ((frame.mask >> position & 1) == 0) continue;
      std::vector<Span>& track = spans[position];
      if (track.empty() || track.back().start + track.back().cycles < now) {
        track.push_back({unit, position, now, 0});
        rising |= 1 << position;
      }
      ++track.back().cycles;
    }
    if (call && (rising & kEnd) != 0) {
      lengths.push_back(now - (*call)[0]);
      vector_cycles += (*call)[1];
      stall_cycles += (*call)[2];
      call.reset();
    }
    if (!call && (rising & kBegin) != 0) call = {now, 0, 0};
    if (call && (frame.mask & kVector) != 0) ++(*call)[1];
    if (call && (frame.mask & (kMemoryStall | kStreamStall | kLockStall)) != 0) ++(*call)[2];
    ++now;
  }

  size_t unit = 0;
  std::vector<Frame> frames = {Start()};
  Frame last = {};
  uint64_t now = 0;
  std::array<std::vector<Span>, kPositions> spans = {};
  std::optional<std::array<uint64_t, 3>> call = {};  // Its start, vector cycles and stalled cycles.
  std::vector<uint64_t> lengths = {};
  uint64_t vector_cycles = 0;
  uint64_t stall_cycles = 0;
};

Model RandomModel(size_t unit, std::mt19937& random) {
  const auto number = [&](int most_bits) { return random() % (2U << (random() % most_bits)); };
  Model model = {.unit = unit};
  for (size_t steps = random() % 60; steps > 0; --steps) {
    while (random() % 8 == 0) model.Add(Sync());
    model.Add(Pulse(random() % 2 == 0 ? 1 << (random() % 8) : random(),
                    random() % 2 == 0 ? 0 : number(18)));
    while (random() % 3 == 0) model.Add(Repeat(number(random() % 20 == 0 ? 10 : 5)));
  }
  model.Add(Stop(number(18)));
  return model;
}

void ExpectSums(const UnitSummary& sums, const Model& model) {
  EXPECT_EQ(sums.cycles, model.now);
  for (int position = 0; position < kPositions; ++position) {
    uint64_t cycles = 0;
    for (const Span& span : model.spans[position]) cycles += span.cycles;
    EXPECT_EQ(sums.events[position].cycles, cycles);
    EXPECT_EQ(sums.events[position].spans, model.spans[position].size());
  }
  ASSERT_EQ(sums.calls->count, model.lengths.size());
  if (model.lengths.empty()) return;
  EXPECT_EQ(sums.calls->min, std::ranges::min(model.lengths));
  EXPECT_EQ(sums.calls->max, std::ranges::max(model.lengths));
  EXPECT_EQ(sums.calls->cycles, std::reduce(model.lengths.begin(), model.lengths.end()));
  EXPECT_EQ(sums.calls->vector_cycles, model.vector_cycles);
  EXPECT_EQ(sums.calls->stall_cycles, model.stall_cycles);
}

TEST(SummaryTest, SpansAndSumsEqualThoseOfEachCycle) {
  const TraceOptions options = WithDesign({0, 1});
  std::mt19937 random(1);
  for (int round = 0; round < 200 && !HasFailure(); ++round) {
    SCOPED_TRACE(round);
    const Model models[] = {RandomModel(0, random), RandomModel(1, random)};
    std::vector<Words> units;
    std::vector<Span> spans;
    for (const Model& model : models) {
      units.push_back(Encode(
          model.frames, {.tile = {static_cast<int>(model.unit), 2}, .pad_words = round % 2 == 0}));
      for (const std::vector<Span>& track : model.spans)
        spans.insert(spans.end(), track.begin(), track.end());
    }
    const Trace trace = OpenWords(Interleave(units), options);
    const Summary summary = Summarize(trace);
    EXPECT_THAT(summary.warnings, IsEmpty());
    EXPECT_TRUE(SpansOf(trace) == spans);
    for (const Model& model : models) ExpectSums(summary.units[model.unit], model);
  }
}

TEST(SummaryTest, ACallRunsFromTheFirstBeginToTheNextEnd) {
  const UnitSummary sums = SumsOf({Start(), Pulse(kEnd), Pulse(kBegin), Pulse(kVector), Repeat(9),
                                   Pulse(kBegin), Pulse(kLockStall | kMemoryStall), Repeat(3),
                                   Pulse(kEnd, 4), Pulse(kEnd, 4), Pulse(kBegin), Stop()});
  EXPECT_EQ(sums.calls->count, 1);
  EXPECT_EQ(sums.calls->cycles, 20);
  EXPECT_EQ(sums.calls->vector_cycles, 10);
  EXPECT_EQ(sums.calls->stall_cycles, 4);
  EXPECT_EQ(SumsOf({Start(), Pulse(kBegin), Restart(500), Pulse(kEnd), Stop()}).calls->count, 0);
  EXPECT_FALSE(SumsOf({Start(), Pulse(kBegin), Pulse(kEnd), Stop()}, {}).calls);
}

TEST(SummaryTest, RunsAddUpWithoutTheTimeBetweenThem) {
  const std::vector<Frame> frames = {Start(300'000), Pulse(1), Stop(9),
                                     Start(5000),    Pulse(1), Stop(19)};
  EXPECT_EQ(SumsOf(frames).cycles, 30);
  EXPECT_THAT(SpansOf(frames), ElementsAre(Span{0, 0, 0, 1}, Span{0, 0, 5000, 1}));
  EXPECT_THAT(WarningsOf(OpenWords(Encode(frames))), HasSubstr("2 runs"));
}

TEST(SummaryTest, FramesOutOfPlaceAreReported) {
  const std::pair<std::vector<Frame>, std::string> cases[] = {
      {{Start(), Repeat(5), Stop()}, "a Repeat with no frame before it"},
      {{Start(), Pulse(1), Sync(), Repeat(5), Stop()}, "a Repeat follows a Sync"},
      {{Start(), Stop(), Pulse(1), Pulse(1)}, "frames follow a Stop"},
      {{Pulse(1), Stop()}, "before any Start"},
  };
  for (const auto& [frames, text] : cases) {
    EXPECT_THAT(Summarize(OpenWords(Encode(frames))).warnings,
                ElementsAre(AllOf(HasSubstr("byte offset"), HasSubstr(text))));
  }
}

TEST(SummaryTest, EventPcModeCountsAddressesAndHasNoTime) {
  const Trace trace = OpenWords(Encode(
      {Start(), AtPc(kLockStall, 0x330), Repeat(99), AtPc(kVector | kLockStall, 0x40), Stop(9)},
      {.mode = Mode::kEventPc}));
  const json unit = json::parse(ReportOf(trace, ReportFormat::kJson))["units"][0];
  EXPECT_EQ(unit["mode"], "event_pc");
  EXPECT_EQ(unit["cycles"], nullptr);
  EXPECT_EQ(unit["events"][1]["cycles"], 101);
  EXPECT_EQ(unit["addresses"][0],
            json::parse(R"({"address": "0x0330", "position": 5, "cycles": 100})"));
  EXPECT_THAT(SpansOf(trace), IsEmpty());
  const json last = json::parse(Exported(trace, ExportFormat::kMlirAie)).back();
  EXPECT_EQ(last["ph"], "i");
  EXPECT_EQ(last["ts"], 100);
  EXPECT_EQ(last["args"]["pc"], 0x40);
}

TEST(SummaryTest, ExecutionModeIsRefusedByName) {
  const Words executing = Encode({Unassigned(0xf2), Pulse(1)});
  EXPECT_THAT(RefusalOf(executing), HasSubstr("execution mode"));
  const Trace trace =
      OpenWords(Interleave({executing, Encode({Start(), Stop()}, {.tile = {0, 3}})}));
  EXPECT_EQ(trace.units().size(), 1);
  EXPECT_THAT(Summarize(trace).warnings, ElementsAre(HasSubstr("execution mode")));
}

// Four packets, whose stall goes on from each into the next.
Words LongStall(int column) {
  std::vector<Frame> frames = {Start(), Pulse(kLockStall)};
  frames.insert(frames.end(), 46, Repeat(1000));
  frames.push_back(Stop());
  return Encode(frames, {.tile = {column, 2}, .packet_id = column + 1});
}

TEST(DamageTest, AFlippedHeaderBitCostsNoOtherUnit) {
  const Words lone = Encode({Start(), Stop()}, {.tile = {6, 5}, .packet_id = 30});
  for (const size_t packet : {2, 3}) {  // The only one of its unit, and the second of column 0.
    for (int bit = 0; bit < 32; ++bit) {
      Words words = Interleave({LongStall(0), LongStall(3), lone});
      words[packet * Packet::kWords] ^= 1U << bit;
      const Summary summary = Summarize(OpenWords(words));
      EXPECT_THAT(summary.warnings,
                  ElementsAre(AllOf(HasSubstr(absl::StrCat("byte offset ", packet * 32)),
                                    HasSubstr("bad parity"))));
      // The first packet has 9 Repeats. Those after the loss repeat an unknown frame.
      EXPECT_EQ(summary.units[0].events[5].cycles, packet == 2 ? 46'001 : 9001) << bit;
      EXPECT_EQ(summary.units[1].events[5].cycles, 46'001) << bit;
      EXPECT_EQ(summary.units[1].events[5].spans, 1) << bit;
    }
  }
}

TEST(DamageTest, ACutPacketMakesNoCyclesEvenWithZerosAfterIt) {
  for (const size_t size : {12, 2048}) {
    Words words = LongStall(0);
    words.resize(12);
    words.resize(size);
    const Summary summary = Summarize(OpenWords(words));
    EXPECT_THAT(summary.warnings,
                ElementsAre(HasSubstr("byte offset 32 (0x20): column 0, row 2, core: a cut packet"),
                            HasSubstr("no Stop")));
    EXPECT_EQ(summary.units[0].cycles, 9001);
  }
}

TEST(DamageTest, TextHasItsLineNamedAndManyFaultsAreCounted) {
  std::vector<Frame> frames(51, Unassigned(0xf8));
  frames.front() = Start();
  frames.push_back(Stop());
  const Summary summary =
      Summarize(Must(Trace::Open(Input::FromBytes("t", "A title\n" + ToText(Encode(frames))))));
  ASSERT_EQ(summary.warnings.size(), 21);
  EXPECT_THAT(summary.warnings.front(), testing::StartsWith("t:5: byte offset 12 "));
  EXPECT_EQ(summary.warnings.back(), "t: 30 more faults not shown");
}

TEST(DamageTest, OtherDataIsNoTrace) {
  EXPECT_THAT(RefusalOf(Words(64, 0x3f800000)),
              HasSubstr("t: byte offset 0 (0x0): this is no trace"));
  Words swapped = Encode({Start(0x12345), Pulse(4), Stop()}, {.tile = {1, 2}});
  for (uint32_t& word : swapped) word = __builtin_bswap32(word);
  EXPECT_THAT(RefusalOf(swapped), HasSubstr("reverse order"));
}

TEST(ReportTest, JsonHasUnitsEventsAndCalls) {
  TraceOptions options = WithDesign();
  options.clock_mhz = 500;
  const Words words = Encode({Start(), Pulse(kInput), Repeat(49), Pulse(kBegin), Pulse(kEnd, 9),
                              Pulse(kBegin), Pulse(kEnd, 19), Stop(18)},
                             {.tile = {1, 2}});
  const json unit =
      json::parse(ReportOf(OpenWords(words, options), ReportFormat::kJson))["units"][0];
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

  const json unnamed = json::parse(ReportOf(OpenWords(words), ReportFormat::kJson))["units"][0];
  EXPECT_EQ(unnamed["events"][2]["position"], 6);
  EXPECT_EQ(unnamed["events"][2]["name"], nullptr);
  EXPECT_EQ(unnamed["events"][2]["bytes"], nullptr);
}

TEST(ReportTest, TextEndsWithWhatHoldsTheCoreBack) {
  const auto last_line = [](const std::vector<Frame>& frames, TraceOptions options = WithDesign()) {
    const std::string text =
        ReportOf(OpenWords(Encode(frames), std::move(options)), ReportFormat::kText);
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
  EXPECT_EQ(Exported(trace, ExportFormat::kCsv),
            "column,row,module,position,name,start,cycles,start_us,duration_us\n"
            "1,2,core,6,S2MM 0 running,1500,2,1.500000,0.002000\n");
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
