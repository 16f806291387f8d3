#ifndef PMUKIT_AIE_TRACE_DECODING_TEST_TRACES_H_
#define PMUKIT_AIE_TRACE_DECODING_TEST_TRACES_H_

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "pmukit/aie/trace/decoding/design.h"
#include "pmukit/aie/trace/decoding/encoder.h"
#include "pmukit/aie/trace/decoding/frames.h"
#include "pmukit/aie/trace/decoding/trace.h"

// Synthetic traces and designs, for tests and benchmarks.
namespace pmukit::aie::trace::test {

using Words = std::vector<uint32_t>;

constexpr Frame Start(uint64_t timer = 0) { return {Frame::Kind::kStart, 0, timer}; }
constexpr Frame Restart(uint64_t timer) { return {Frame::Kind::kRestart, 0, timer}; }
constexpr Frame Pulse(uint8_t mask, uint64_t idle = 0) {
  return {Frame::Kind::kEvents, mask, idle};
}
constexpr Frame AtPc(uint8_t mask, uint64_t pc) { return {Frame::Kind::kEventsAtPc, mask, pc}; }
constexpr Frame Repeat(uint64_t count) { return {Frame::Kind::kRepeat, 0, count}; }
constexpr Frame Sync() { return {Frame::Kind::kSync, 0, 1 << 18}; }
constexpr Frame Stop(uint64_t idle = 0) { return {Frame::Kind::kStop, 0, idle}; }
constexpr Frame Unassigned(uint8_t byte) { return {Frame::Kind::kUnassigned, 0, byte}; }

// The positions of KernelDesign.
inline constexpr uint8_t kBegin = 1 << 0;
inline constexpr uint8_t kEnd = 1 << 1;
inline constexpr uint8_t kVector = 1 << 2;
inline constexpr uint8_t kMemoryStall = 1 << 3;
inline constexpr uint8_t kStreamStall = 1 << 4;
inline constexpr uint8_t kLockStall = 1 << 5;
inline constexpr uint8_t kInput = 1 << 6;   // S2MM 0 is running.
inline constexpr uint8_t kOutput = 1 << 7;  // MM2S 0 is running.

// MLIR for npu1 that traces those events in the cores of row 2, in these columns.
std::string KernelDesign(const std::vector<int>& columns = {0});
Design DesignOf(std::string_view text);
TraceOptions WithDesign(const std::vector<int>& columns = {0});

// A trace of one core in row 2 with calls of those lengths, 10 cycles apart.
Words CallsTrace(const std::vector<uint64_t>& lengths, const Encoder::Options& options = {});

Words Encode(const std::vector<Frame>& frames, const Encoder::Options& options = {});
// A packet of each unit in turn.
Words Interleave(const std::vector<Words>& units);
// As a file named "t".
Trace OpenWords(const Words& words, TraceOptions options = {});

// About that many bytes from the cores of columns 0 to 3, which run seeded, irregular calls. Most
// frames have one or two bytes, as in real traces of busy kernels.
Words BusyTrace(size_t bytes);

}  // namespace pmukit::aie::trace::test

#endif  // PMUKIT_AIE_TRACE_DECODING_TEST_TRACES_H_
