// From frames to time: spans and their sums.

#include "pmukit/aie/trace/reports/summary.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <optional>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "nlohmann/json.hpp"
#include "pmukit/aie/trace/decoding/spans.h"
#include "pmukit/aie/trace/decoding/test_traces.h"
#include "pmukit/aie/trace/reports/export.h"
#include "pmukit/aie/trace/reports/report.h"
#include "pmukit/aie/trace/reports/test_outputs.h"

namespace pmukit::aie::trace::test {
namespace {

using nlohmann::json;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

UnitSummary SumsOf(const std::vector<Frame>& frames, TraceOptions options = WithDesign()) {
  return Summarize(OpenWords(Encode(frames), std::move(options))).units.at(0);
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

// Words that come again are only counted. Few different frames make the cache pay; more fill it,
// and then turn it off.
TEST(SummaryTest, SumsOfLongTracesEqualThoseOfEachCycleHoweverOftenTheirWordsRepeat) {
  std::mt19937 random(2);
  for (const size_t variety : {3, 6, 12, 400}) {
    SCOPED_TRACE(variety);
    std::vector<Frame> choices = {Repeat(1), Repeat(20)};
    while (choices.size() < variety)
      choices.push_back(Pulse(random() & 0xfc, random() % 2 == 0 ? 0 : random() % 40));
    Model model;
    model.Add(Pulse(kVector));
    for (int step = 0; step < 60'000; ++step) {
      model.Add(random() % 200 == 0 ? Pulse(1 + (random() % 3), random() % 3)
                                    : choices[random() % variety]);
      if (random() % 5000 != 0) continue;
      model.Add(Sync());
      model.Add(Pulse(kLockStall));
    }
    model.Add(Stop());
    ExpectSums(Summarize(OpenWords(Encode(model.frames, {.pad_words = variety != 6}), WithDesign()))
                   .units.at(0),
               model);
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
  const json unit = json::parse(DocumentOf(trace, ReportFormat::kJson))["units"][0];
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

}  // namespace
}  // namespace pmukit::aie::trace::test
