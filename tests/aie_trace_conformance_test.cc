// Against the corpus: four traces from npu1 and npu2 hardware, what mlir-aie's parser makes of
// them, and AMD's numbers of events. Its SOURCES.md gives their origin.

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "nlohmann/json.hpp"
#include "pmukit/aie/event_names.h"
#include "pmukit/aie/family.h"
#include "pmukit/aie/names.h"
#include "pmukit/aie/trace/decoding/frames.h"
#include "pmukit/aie/trace/decoding/spans.h"
#include "pmukit/common/base/test_status.h"
#include "pmukit/common/io/test_files.h"
#include "pmukit/tests/corpus_table.h"
#include "pmukit/tests/shell.h"

namespace pmukit::aie::trace {
namespace {

using nlohmann::json;

std::string PathOf(std::string_view name) { return absl::StrCat(Corpus(), "/aie/trace/", name); }

std::string RunOnTest1(std::string_view command) {
  std::string design = "aie.device(npu1_1col) {\n";
  for (const auto& [offset, value] : std::map<int, int>{{0x340d0, 0x797a0000},
                                                        {0x340d4, 1},
                                                        {0x340e0, 0x4b252221},
                                                        {0x340e4, 0x1a2d2c4f},
                                                        {0x3ff00, 0x121},
                                                        {0x34000, 0x7a00}}) {
    absl::StrAppend(&design, "aiex.npu.write32 {address = ", offset,
                    ", column = 0, row = 2, value = ", value, "}\n");
  }
  WriteTestFile("design", design + "}");
  return Out(absl::StrCat("pmukit-aie ", command, " --design design '",
                          PathOf("mlir_aie_trace_test1.txt"), "'"));
}

TEST(AieTraceConformanceTest, Test1HasFourCallsAndItsLastStall) {
  const json unit = json::parse(RunOnTest1("trace --format json"))["units"].at(0);
  EXPECT_EQ(unit["column"], 1);
  EXPECT_EQ(unit["calls"]["count"], 4);
  EXPECT_EQ(unit["calls"]["min"], 72);
  EXPECT_EQ(unit["calls"]["max"], 72);
  EXPECT_EQ(unit["events"][7]["name"], "LOCK_STALL");
  EXPECT_EQ(unit["events"][7]["cycles"], 13867);
}

TEST(AieTraceConformanceTest, Test1ExportsAsTheParserDoesButClosesTheLastSpan) {
  const std::string golden = ReadTestFile(PathOf("mlir_aie_trace_test1.golden.json"));
  // The stall that rises at 5828 lasts for the cycles that the parser never closed.
  EXPECT_EQ(
      RunOnTest1("trace-export --format mlir-aie"),
      absl::StrCat(golden.substr(0, golden.rfind(']')), ",\n", R"({"name": "LOCK_STALL", "ts": )",
                   5828 + 13867 - 5243, R"(, "ph": "E", "pid": 0, "tid": 7, "args": {}}])", "\n"));
}

Frame FrameOf(const json& theirs) {
  const std::string type = theirs["type"];
  if (type == "Start") return {Frame::Kind::kStart, 0, theirs["timer_value"]};
  if (type.starts_with("Repeat")) return {Frame::Kind::kRepeat, 0, theirs["repeats"]};
  uint8_t mask = 0;
  for (const auto& [key, value] : theirs.items()) {
    if (key.starts_with("event")) mask |= 1 << value.get<int>();
  }
  return {Frame::Kind::kEvents, mask, theirs["cycles"]};
}

TEST(AieTraceConformanceTest, AddOneHasTheParsersFrames) {
  const json by_type =
      json::parse(ReadTestFile(PathOf("mode0_add_one_objfifo_r0.expected.json")))["trace_types"];
  const Buffer buffer =
      Must(Buffer::Open(Must(Input::Open(PathOf("mode0_add_one_objfifo_r0.bin")))));
  for (const auto& [type, tile] : std::map<uint32_t, std::string>{{0, "2,1"}, {3, "1,1"}}) {
    std::vector<Frame> theirs;
    for (const json& frame : by_type.at(type).at(tile)) theirs.push_back(FrameOf(frame));
    std::vector<Frame> ours;
    FrameDecoder decoder(Mode::kEventTime);
    for (PacketReader reader(buffer); const Packet* packet = reader.Next();) {
      if (packet->header.Get<"Type">() != type) continue;
      decoder.Decode(*packet, [&](const Frame& frame, uint64_t /*offset*/) {
        if (frame.kind != Frame::Kind::kFiller) ours.push_back(frame);
      });
    }
    ASSERT_GT(ours.size(), 20);
    EXPECT_EQ(ours.back().kind, Frame::Kind::kStop);  // The parser skips it.
    ours.pop_back();
    EXPECT_EQ(ours, theirs);
  }
}

TEST(AieTraceConformanceTest, AddOneHasTheParsersSpansAndItsUnitsStopTogether) {
  const std::string path = PathOf("mode0_add_one_objfifo_r0.bin");
  const Trace trace = Must(Trace::Open(Must(Input::Open(path))));
  std::map<std::string, std::map<std::string, std::vector<uint64_t>>> lengths;
  std::map<std::string, Span> last_spans;
  ForEachSpan(trace, [&](const Span& span) {
    const Unit& unit = trace.units()[span.unit];
    const std::string key =
        absl::StrCat(unit.header.Get<"Type">(), ",", unit.tile.row, ",", unit.tile.column);
    lengths[key][absl::StrCat(span.position)].push_back(span.cycles);
    last_spans[key] = span;
  });
  // The reference ends each unit's last span as its last cycle starts. By the frames, they have
  // 1 + 1 + 6 and 1 + 1 + 14 cycles, as their forerunners do.
  for (auto& [key, positions] : lengths) {
    --positions[absl::StrCat(last_spans[key].position)].back();
    for (auto& [position, cycles] : positions) std::ranges::sort(cycles);
  }
  EXPECT_EQ(json(lengths),
            json::parse(ReadTestFile(PathOf("mode0_add_one_objfifo_r0.perfetto_expected.json"))));

  const json units = json::parse(Out("pmukit-aie trace --format json '" + path + "'"))["units"];
  ASSERT_EQ(units.size(), 2);
  EXPECT_EQ(units[0]["cycles"], 16736);
  EXPECT_EQ(units[1]["cycles"], 16736);
  EXPECT_EQ(units[1]["start"], 324219 - 324217);
}

// The designs of the npu2 traces are not public. The parser's output has their events, but not the
// channels of their ports.
constexpr char kMatmul[] =
    "s2mm0.running,s2mm1.running,mm2s0.running,INSTR_EVENT_0,INSTR_EVENT_1,MEMORY_STALL,LOCK_STALL,"
    "INSTR_VECTOR";
constexpr char kVectorScalar[] =
    "INSTR_EVENT_0,INSTR_EVENT_1,INSTR_VECTOR,s2mm0.running,mm2s0.running,INSTR_LOCK_ACQUIRE_REQ,"
    "INSTR_LOCK_RELEASE_REQ,LOCK_STALL";

json RunOnNpu2(std::string_view command, std::string_view name, std::string_view events) {
  Out(absl::StrCat("pmukit-aie trace-plan --device npu2 --mlir -o design 0,2:", events));
  return json::parse(
      Shell(absl::StrCat("pmukit-aie ", command, " --design design '", PathOf(name), ".trace.txt'"))
          .out);
}

void ExpectTheParsersAnswers(std::string_view name, std::string_view events) {
  const json theirs = json::parse(Out(absl::StrCat("gzip -dcf '", PathOf(name), "'.parser.json*")));
  const json ours = RunOnNpu2("trace-export --format mlir-aie", name, events);
  ASSERT_GE(ours.size(), theirs.size());
  EXPECT_TRUE(std::equal(theirs.begin(), theirs.end(), ours.begin()));

  // The parser leaves open the spans of the last frame, and ours end them just after it.
  std::map<int, uint64_t> open;
  std::map<int, uint64_t> cycles;
  std::vector<uint64_t> calls;
  uint64_t call_start = 0;
  for (const json& record : theirs) {
    if (record["ph"] == "M") continue;
    const uint64_t time = record["ts"];
    if (record["ph"] == "E") {
      cycles[record["tid"]] += time - open.extract(record["tid"].get<int>()).mapped();
      continue;
    }
    open[record["tid"]] = time;
    if (record["name"] == "INSTR_EVENT_0") call_start = time;
    if (record["name"] == "INSTR_EVENT_1") calls.push_back(time - call_start);
  }
  const json unit = RunOnNpu2("trace --format json", name, events)["units"].at(0);
  const uint64_t end = unit["cycles"].get<uint64_t>() + 1;
  ASSERT_EQ(ours.size(), theirs.size() + open.size());
  for (const auto& [position, start] : open) cycles[position] += end - start;
  for (const json& event : unit["events"])
    EXPECT_EQ(event["cycles"], cycles[event["position"]]) << event;
  EXPECT_EQ(unit["calls"]["count"], calls.size());
  for (const json& group : unit["calls"]["groups"]) {
    EXPECT_EQ(group["count"], std::ranges::count_if(calls, [&](uint64_t length) {
                return length >= group["min"] && length <= group["max"];
              }));
  }
}

TEST(AieTraceConformanceTest, Npu2sTracesHaveTheParsersRecordsAndSums) {
  ExpectTheParsersAnswers("npu2-matmul", kMatmul);
  ExpectTheParsersAnswers("npu2-vector-scalar", kVectorScalar);
}

TEST(AieTraceConformanceTest, TheMatrixMultiplicationHasTwoKernels) {
  const json groups =
      RunOnNpu2("trace --format json", "npu2-matmul", kMatmul)["units"][0]["calls"]["groups"];
  ASSERT_EQ(groups.size(), 2);
  EXPECT_EQ(groups[0]["min"], 134);
  EXPECT_EQ(groups[1]["max"], 808);
}

TEST(AieTraceConformanceTest, EventsHaveAmdsNamesAndNumbers) {
  std::map<std::string, std::vector<std::string>> names;
  const auto key_of = [](Device device, Module module, int number) {
    return absl::StrCat(NameOf(device), " ", NameOf(module), " ", number);
  };
  for (const CorpusRow& row : CorpusTable("aie/trace/events.tsv")) {
    names[absl::StrCat(row.at("device"), " ", row.at("module"), " ", row.at("number"))].push_back(
        row.at("name"));
  }
  size_t named = 0;
  for (const Device device : {Device::kAie1, Device::kAie2, Device::kAie2p, Device::kAie2ps}) {
    for (const Module module :
         {Module::kInterface, Module::kMemoryTile, Module::kCore, Module::kMemory}) {
      for (int number = 0; number < 256; ++number) {
        const std::string name(aie::internal::EventName(device, module, number));
        if (name.empty()) continue;
        ++named;
        const std::string key = key_of(device, module, number);
        EXPECT_THAT(names[key], testing::Contains(name)) << key;
        for (const std::string& theirs : names[key])
          EXPECT_EQ(aie::internal::FindEvent(device, module, theirs), number) << key;
      }
    }
  }
  EXPECT_EQ(named, names.size());
}

}  // namespace
}  // namespace pmukit::aie::trace
