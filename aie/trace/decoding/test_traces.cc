#include "pmukit/aie/trace/decoding/test_traces.h"

#include <cstdlib>
#include <random>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/substitute.h"
#include "pmukit/aie/trace/designs/design_reader.h"
#include "pmukit/common/base/test_status.h"

namespace pmukit::aie::trace::test {
namespace {

constexpr std::string_view kDeclaration = R"(
  %tile$0 = aie.tile($0, 2)
  aie.trace @trace$0(%tile$0) {
    aie.trace.event<"INSTR_EVENT_0">
    aie.trace.event<"INSTR_EVENT_1">
    aie.trace.event<"INSTR_VECTOR">
    aie.trace.event<"MEMORY_STALL">
    aie.trace.event<"STREAM_STALL">
    aie.trace.event<"LOCK_STALL">
    aie.trace.event<"PORT_RUNNING_0">
    aie.trace.event<"PORT_RUNNING_1">
    aie.trace.port<0> port=DMA channel=0 direction=S2MM
    aie.trace.port<1> port=DMA channel=0 direction=MM2S
    aie.trace.start broadcast=15
    aie.trace.stop broadcast=14
  })";

void AddCall(std::mt19937& random, std::vector<Frame>& frames) {
  frames.insert(frames.end(), {Pulse(kLockStall, random() % 20), Pulse(kLockStall, 0),
                               Repeat(1 + (random() % 1000)), Pulse(kBegin, random() % 40)});
  uint8_t ports = 0;
  for (size_t steps = 10 + (random() % 30); steps > 0; --steps) {
    if (random() % 4 == 0) ports ^= random() % 2 == 0 ? kInput : kOutput;
    const uint8_t work = random() % 5 == 0 ? kMemoryStall : kVector;
    const uint64_t idle = ports == 0 ? random() % 4 : 0;
    frames.push_back(Pulse(work | ports, idle));
    if (idle == 0 && random() % 2 == 0) frames.push_back(Repeat(1 + (random() % 15)));
  }
  frames.push_back(Pulse(kEnd, random() % 10));
}

}  // namespace

std::string KernelDesign(const std::vector<int>& columns) {
  std::string declarations;
  std::string starts;
  for (const int column : columns) {
    absl::SubstituteAndAppend(&declarations, kDeclaration, column);
    absl::StrAppend(&starts, "    aie.trace.start_config @trace", column, "\n");
  }
  return absl::StrCat("aie.device(npu1) {", declarations, "\n  aie.runtime_sequence() {\n",
                      "    aie.trace.host_config {buffer_size = 8192 : i32}\n", starts, "  }\n}\n");
}

Design DesignOf(std::string_view text) { return Must(ReadDesign(Input::FromView("d", text))); }

TraceOptions WithDesign(const std::vector<int>& columns) {
  return {.design = DesignOf(KernelDesign(columns))};
}

Words Encode(const std::vector<Frame>& frames, const Encoder::Options& options) {
  Encoder encoder(options);
  for (const Frame& frame : frames) {
    if (!encoder.Add(frame)) std::abort();
  }
  return encoder.Words();
}

Words CallsTrace(const std::vector<uint64_t>& lengths, const Encoder::Options& options) {
  std::vector<Frame> frames = {Start()};
  for (const uint64_t cycles : lengths)
    frames.insert(frames.end(), {Pulse(kBegin, 9), Pulse(kEnd, cycles - 1)});
  frames.push_back(Stop());
  return Encode(frames, options);
}

Words Interleave(const std::vector<Words>& units) {
  Words words;
  for (size_t at = 0, before = 1; std::exchange(before, words.size()) != words.size();
       at += Packet::kWords) {
    for (const Words& unit : units) {
      if (at < unit.size()) words.insert(words.end(), &unit[at], &unit[at] + Packet::kWords);
    }
  }
  return words;
}

Trace OpenWords(const Words& words, TraceOptions options) {
  return Must(Trace::Open(Input::FromBytes("t", ToBytes(words)), std::move(options)));
}

Words BusyTrace(size_t bytes) {
  constexpr int kUnits = 4;
  constexpr size_t kBytesPerFrame = 2;
  std::mt19937 random(1);
  std::vector<Words> units;
  for (int column = 0; column < kUnits; ++column) {
    std::vector<Frame> frames = {Start(300'000 + column)};
    while (frames.size() < bytes / kUnits / kBytesPerFrame) AddCall(random, frames);
    frames.push_back(Stop());
    units.push_back(Encode(frames, {.tile = {column, 2}, .packet_id = column + 1}));
  }
  return Interleave(units);
}

}  // namespace pmukit::aie::trace::test
