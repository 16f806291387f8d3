// Which of a design's units names the packets: in the slices of a dispatch, and on unplaced tiles.

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/substitute.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "pmukit/aie/trace/decoding/test_traces.h"
#include "pmukit/aie/trace/designs/design_reader.h"
#include "pmukit/aie/trace/reports/summary.h"
#include "pmukit/aie/trace/reports/test_outputs.h"
#include "pmukit/common/base/test_status.h"

namespace pmukit::aie::trace::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

std::string Declaration(std::string_view name, std::string_view tile, std::string_view third_event,
                        std::string_view more = "") {
  return absl::Substitute(R"(%$0 = $1 aie.trace @$0(%$0) { $3
      aie.trace.event<"INSTR_EVENT_0"> aie.trace.event<"INSTR_EVENT_1"> aie.trace.event<"$2">
      aie.trace.start broadcast = 15 aie.trace.stop broadcast = 14 }
      )",
                          name, tile, third_event, more);
}

std::string Callee(std::string_view name, std::string_view third_event) {
  return absl::StrCat("aie.device(npu2) @", name, " {",
                      Declaration("t", "aie.tile(0, 2)", third_event),
                      "aie.runtime_sequence() { aie.trace.host_config {buffer_size = 256 : i32} "
                      "aie.trace.start_config @t }}\n");
}

std::string Dispatch(std::string_view attributes, std::string_view body) {
  return absl::StrCat("aie.device(npu2) @main { aie.runtime_sequence @all() ", attributes, " {",
                      body, "}}\n", Callee("a", "LOCK_STALL"), Callee("b", "INSTR_VECTOR"));
}

constexpr char kRunBoth[] =
    "aiex.configure @a { aiex.run @sequence() } aiex.configure @b { aiex.run @sequence() }";
constexpr char kSlices[] = R"(attributes {trace_slices = [
    #aie.trace_slice<device = "a", sequence = "sequence", offset = 0, size = 256>,
    #aie.trace_slice<device = "b", sequence = "sequence", offset = 256, size = 256>]})";

// Each is cut or padded to 256 bytes.
Words InSlices(std::vector<Words> slices) {
  Words words;
  for (Words& slice : slices) {
    slice.resize(64);
    words.insert(words.end(), slice.begin(), slice.end());
  }
  return words;
}

const Words kTwo = InSlices({CallsTrace({100, 100, 100, 100}), CallsTrace({900, 900})});

// Each unit's name, calls, longest call and third event.
std::vector<std::string> Read(const Words& words, std::string_view text,
                              std::optional<std::string> sequence = {}) {
  const Trace trace = OpenWords(
      words,
      {.design = Must(ReadDesign(Input::FromView("d", text), {.sequence = std::move(sequence)}))});
  const Summary summary = Summarize(trace);
  std::vector<std::string> lines;
  for (size_t i = 0; i < summary.units.size(); ++i) {
    const Calls calls = summary.units[i].calls.value_or(Calls());
    lines.push_back(absl::StrCat(NameOf(trace.units()[i]), ": ", calls.count, " of ", calls.max,
                                 ", ", trace.units()[i].LabelOf(2)));
  }
  return lines;
}

constexpr char kFirst[] = "column 0, row 2, core in a: 4 of 100, LOCK_STALL";
constexpr char kSecond[] = "column 0, row 2, core in b: 2 of 900, INSTR_VECTOR";

TEST(SliceTest, EachIsReadWithItsOwnDesign) {
  const std::string dictionaries =
      R"(attributes {aie.trace_buffer = {offset = 0 : i64, size = 512 : i64}, aie.trace_slices = [
      {device = "b", offset = 256 : i64, sequence = "sequence", size = 256 : i64},
      {device = "a", offset = 0 : i64, sequence = "sequence", size = 256 : i64}]})";
  // The compiler copies both designs' writes into the sequence that runs them.
  const std::string copies =
      "aiex.npu.write32 {address = 0x2340e0, value = 1} aiex.npu.write32 {address = 0x2340e0, "
      "value = 2}";
  for (const std::string& text : {Dispatch(kSlices, kRunBoth), Dispatch(kSlices, copies),
                                  Dispatch(dictionaries, ""), Dispatch("", kRunBoth)}) {
    EXPECT_THAT(Read(kTwo, text), ElementsAre(kFirst, kSecond)) << text;
    EXPECT_THAT(Read(kTwo, text, "all"), ElementsAre(kFirst, kSecond));
    EXPECT_THAT(Read(kTwo, text, "a"), ElementsAre(kFirst));
    EXPECT_THAT(Read(kTwo, text, "b"), ElementsAre(kSecond));
    EXPECT_THAT(Must(CheckDesign(Input::FromView("d", text))), IsEmpty());
    EXPECT_EQ(WarningsOf(OpenWords(kTwo, {.design = DesignOf(text)})), "");
  }
}

TEST(SliceTest, ADesignThatRunsTwiceOrThroughAnotherHasASliceEachTime) {
  const std::string text =
      Dispatch("", kRunBoth) + R"(aie.device(npu2) @outer { aie.runtime_sequence() {
      aiex.configure @b { aiex.run @sequence() } aiex.configure @main { aiex.run @all() } }})";
  EXPECT_THAT(
      Read(InSlices({CallsTrace({900, 900}), CallsTrace({100, 100, 100, 100}), CallsTrace({50})}),
           text),
      ElementsAre(kSecond, kFirst, "column 0, row 2, core in b #2: 1 of 50, INSTR_VECTOR"));
}

TEST(SliceTest, AFullOrEmptySliceLeavesTheNextAlone) {
  const TraceOptions options = {.design = DesignOf(Dispatch(kSlices, ""))};
  const Words full =
      InSlices({CallsTrace(std::vector<uint64_t>(500, 100)), CallsTrace({900, 900})});
  EXPECT_EQ(Read(full, Dispatch(kSlices, "")).at(1), kSecond);
  EXPECT_THAT(WarningsOf(OpenWords(full, options)), HasSubstr("core in a. The buffer is full"));
  const Words empty = InSlices({{}, CallsTrace({900, 900}), CallsTrace({7})});
  EXPECT_THAT(Read(empty, Dispatch(kSlices, "")),
              ElementsAre("column 0, row 2, core: 0 of 0, position 2", kSecond));
  EXPECT_THAT(WarningsOf(OpenWords(empty, options)),
              HasSubstr("sent nothing: column 0, row 2, core in a"));
}

TEST(SliceTest, ExportsAndTheHostsTimeKnowThem) {
  const Trace trace = OpenWords(
      kTwo, {.design = DesignOf(Dispatch(kSlices, "")), .clock_mhz = 1, .host_time_us = 3000});
  EXPECT_THAT(Exported(trace, ExportFormat::kCsv),
              HasSubstr("INSTR_EVENT_1,909,1,909.000000,1.000000,,b\n"));
  EXPECT_THAT(Exported(trace, ExportFormat::kPerfetto), HasSubstr("core in b"));
  EXPECT_THAT(Exported(trace, ExportFormat::kMlirAie), HasSubstr("tile2,0 in b"));
  // Each call has 10 cycles around it, so 2260 are traced.
  EXPECT_THAT(DocumentOf(trace, ReportFormat::kCsv), HasSubstr("\n0,2,740"));
}

TEST(SliceTest, DesignsOnOtherCoresAreNoPartOfWhatWasNotTraced) {
  const std::string text = absl::StrReplaceAll(
      Dispatch(kSlices, ""),
      {{Callee("b", "INSTR_VECTOR"),
        absl::StrReplaceAll(Callee("b", "INSTR_VECTOR"), {{"tile(0, 2)", "tile(0, 3)"}})}});
  const Words words =
      InSlices({Encode({Start(), Pulse(kBegin), Pulse(kEnd, 99), Stop()}, {.tile = {0, 2}}),
                Encode({Start(), Pulse(kBegin), Pulse(kEnd, 899), Stop()}, {.tile = {0, 3}})});
  const auto report = [&](std::optional<std::string> sequence, ReportFormat format) {
    const Design design =
        Must(ReadDesign(Input::FromView("d", text), {.sequence = std::move(sequence)}));
    return DocumentOf(OpenWords(words, {.design = design, .clock_mhz = 1, .host_time_us = 3000}),
                      format);
  };
  // The designs take 101 and 901 cycles.
  EXPECT_THAT(
      report({}, ReportFormat::kCsv),
      testing::EndsWith("\n0,2,1998,0,100,0,0,1,901,,true\n0,3,1998,0,900,,0,1,101,,true\n"));
  EXPECT_THAT(report("a", ReportFormat::kText), HasSubstr("also holds the other designs"));
}

// Two designs in MLIR source that each trace the cores of rows 2 and 3.
std::string TwoPairs() {
  return absl::StrReplaceAll(
      Dispatch("", kRunBoth),
      {{"aie.runtime_sequence() {", Declaration("u", "aie.tile(0, 3)", "TRUE") +
                                        "aie.runtime_sequence() { aie.trace.start_config @u"}});
}

Words Lower(uint64_t call) { return CallsTrace({call}, {.tile = {0, 2}}); }
Words Upper(uint64_t call) { return CallsTrace({call}, {.tile = {0, 3}, .packet_id = 2}); }

TEST(SliceTest, TheBufferShowsWhetherTwoChannelsDoubledThem) {
  const Words first = Interleave({Lower(10), Upper(20)});
  const Words second = Interleave({Lower(30), Upper(40)});
  const std::string of_a[] = {"column 0, row 2, core in a: 1 of 10, LOCK_STALL",
                              "column 0, row 3, core in a: 1 of 20, TRUE"};
  const std::string of_b[] = {"column 0, row 2, core in b: 1 of 30, INSTR_VECTOR",
                              "column 0, row 3, core in b: 1 of 40, TRUE"};
  for (const Words& words :
       {InSlices({first, second}), InSlices({Lower(10), Upper(20), Lower(30), Upper(40)}),
        InSlices({Upper(20), Lower(10), second}), InSlices({first, Lower(30), Upper(40)})}) {
    EXPECT_THAT(Read(words, TwoPairs()), ElementsAre(of_a[0], of_a[1], of_b[0], of_b[1]));
    EXPECT_THAT(Read(words, TwoPairs(), "a"), testing::ElementsAreArray(of_a));
    EXPECT_THAT(Read(words, TwoPairs(), "b"), testing::ElementsAreArray(of_b));
  }
  // A unit is silent, but the other sends to both halves, so those are two slices.
  EXPECT_THAT(Read(InSlices({Lower(10), second}), TwoPairs()),
              ElementsAre(of_a[0], of_b[0], of_b[1]));
  EXPECT_THAT(Read(InSlices({Lower(10)}), TwoPairs()), ElementsAre(of_a[0]));
}

TEST(SliceTest, ABufferThatFitsOneChannelAndTwoIsRefused) {
  for (const Words& words :
       {InSlices({Lower(10), Upper(20)}), InSlices({Lower(10), {}, Lower(30), Upper(40)}),
        InSlices({{}, Upper(20), Lower(30), Upper(40)})}) {
    EXPECT_THAT(ErrorOf(Trace::Open(Input::FromBytes("t", ToBytes(words)),
                                    {.design = DesignOf(TwoPairs())})),
                HasSubstr("spread the trace of 'a' over two channels"));
  }
}

struct StreamDesign {
  uint32_t third_event;
  uint32_t argument;
  uint32_t offset;
};

// A synthetic stream with the ops in the compiler's order. `broadcasts` counts the start and stop.
std::string StreamOf(const std::vector<StreamDesign>& designs, int broadcasts, bool loads) {
  Words words = {0x06040001, 0x108, 0, 0};
  const auto add = [&](const Words& op) {
    words.insert(words.end(), op.begin(), op.end());
    ++words[2];
  };
  const auto patch = [&](uint32_t address, uint32_t argument, uint32_t offset) {
    add({129, 48, 0, 0, 0, 0, address, 0, argument, 0, offset, 0});
  };
  const auto broadcast = [&](uint32_t address, uint32_t event) {
    add({0, address, event});
    add({0, 0x34008, event});
  };
  for (const StreamDesign& design : designs) {
    if (loads) add({8, 0, 0, 0});
    add({0, 0x2340d0, broadcasts == 2 ? 0x797a0000U : broadcasts == 1 ? 0x227a0000U : 0x22010000U});
    add({0, 0x2340e0, design.third_event << 16 | 0x2221});
    patch(0x1d1e4, design.argument, design.offset);
    if (broadcasts > 0) broadcast(0x3404c, 127);
    patch(0x1d004, 0, 0);  // The data.
    if (broadcasts > 1) broadcast(0x34048, 126);
  }
  words[3] = 4 * words.size();
  return ToBytes(words);
}

TEST(SliceTest, AnInstructionStreamGivesThemByItsAddressPatches) {
  const auto are_both = ElementsAre("column 0, row 2, core in design1: 4 of 100, LOCK_STALL",
                                    "column 0, row 2, core in design2: 2 of 900, INSTR_VECTOR");
  EXPECT_THAT(Read(kTwo, StreamOf({{26, 4, 0}, {37, 4, 256}}, 2, false)), are_both);
  for (const int broadcasts : {0, 1, 2}) {
    EXPECT_THAT(Read(kTwo, StreamOf({{26, 4, 0}, {37, 4, 256}}, broadcasts, true)), are_both)
        << broadcasts;
    EXPECT_THAT(Read(kTwo, StreamOf({{26, 5, 0x80000000}, {37, 5, 0x80000100}}, broadcasts, true)),
                are_both)
        << broadcasts;
  }
}

TEST(SliceTest, DesignsWithABufferEachAreChosenByName) {
  const std::string stream = StreamOf({{26, 4, 0}, {37, 5, 0x80000000}}, 2, true);
  EXPECT_THAT(ReadDesign(Input::FromView("d", stream)).status().message(),
              HasSubstr("--sequence: 'design1'"));
  EXPECT_THAT(Read(CallsTrace({900, 900}), stream, "design2"),
              ElementsAre("column 0, row 2, core: 2 of 900, INSTR_VECTOR"));
}

TEST(SliceTest, BadOnesAreRefusedWithTheirLine) {
  const auto changed = [](std::string_view from, std::string_view to) {
    return absl::StrReplaceAll(Dispatch(kSlices, ""), {{from, to}});
  };
  const std::pair<std::string, std::string> cases[] = {
      {changed("offset = 256", "offset = 128"), "d:1: these trace_slices overlap"},
      {changed("offset = 256", "offset = -4"), "d:1: these trace_slices overlap"},
      {changed(R"("b")", R"("c")"),
       "d:1: the file lacks the sequence 'sequence' of the device 'c'"},
      {Dispatch("", "aiex.run @all()"), "runs itself"},
      {absl::StrReplaceAll(Dispatch("", kRunBoth), {{"buffer_size", "other"}}),
       "does not say how they share the buffer"}};
  for (const auto& [text, message] : cases)
    EXPECT_THAT(ErrorOf(ReadDesign(Input::FromView("d", text))), HasSubstr(message));
}

std::string Workers(std::string_view first, std::string_view second) {
  return absl::StrCat("aie.device(npu2) {", first, second,
                      "aie.runtime_sequence() { aie.trace.host_config {buffer_size = 256 : i32} "
                      "aie.trace.start_config @x aie.trace.start_config @y }}");
}

constexpr char kAnywhere[] = "aie.logical_tile<CoreTile>(?, ?)";
const Words kTwoCores = Interleave(
    {CallsTrace({10}, {.tile = {3, 2}}), CallsTrace({20}, {.tile = {3, 4}, .packet_id = 2})});

TEST(UnplacedTileTest, IsFoundWhereverTheDesignTellsItFromTheOthers) {
  const auto named = [](std::string_view second) {
    return ElementsAre("column 3, row 2, core: 1 of 10, ACTIVE",
                       absl::StrCat("column 3, row 4, core: 1 of 20, ", second));
  };
  const std::string first = Declaration("x", kAnywhere, "ACTIVE");
  EXPECT_THAT(Read(kTwoCores, Workers(first, Declaration("y", kAnywhere, "ACTIVE"))),
              named("ACTIVE"));
  for (const std::string& second : {Declaration("y", kAnywhere, "TRUE", "aie.trace.packet id = 2"),
                                    Declaration("y", "aie.tile(0, 4)", "TRUE"),
                                    Declaration("y", "aie.logical_tile<CoreTile>(?, 4)", "TRUE")}) {
    EXPECT_THAT(Read(kTwoCores, Workers(first, second)), named("TRUE")) << second;
  }
}

TEST(UnplacedTileTest, GetsNoNamesByGuessing) {
  const std::string text =
      Workers(Declaration("x", kAnywhere, "ACTIVE"), Declaration("y", kAnywhere, "TRUE"));
  EXPECT_THAT(Read(kTwoCores, text), testing::Each(HasSubstr("position 2")));
  EXPECT_THAT(Summarize(OpenWords(kTwoCores, {.design = DesignOf(text)})).warnings,
              ElementsAre(HasSubstr("input_with_addresses.mlir")));
  const Design alike = DesignOf(absl::StrReplaceAll(text, {{"TRUE", "ACTIVE"}}));
  EXPECT_THAT(WarningsOf(OpenWords(CallsTrace({10}), {.design = alike})),
              HasSubstr("sent nothing: %y, core"));
}

}  // namespace
}  // namespace pmukit::aie::trace::test
