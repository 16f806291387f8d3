#ifndef PMUKIT_AIE_TRACE_DESIGNS_TEST_DESIGNS_H_
#define PMUKIT_AIE_TRACE_DESIGNS_TEST_DESIGNS_H_

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "pmukit/aie/trace/decoding/design.h"

// Synthetic designs in each form, for tests.
namespace pmukit::aie::trace::test {

struct Write {
  int row;
  uint32_t offset;
  uint32_t value;

  uint32_t address() const { return row << 20 | offset; }
  friend bool operator==(const Write&, const Write&) = default;
};
using Writes = std::vector<Write>;

// As mlir-aie sets up a core: the unit, and then the start and the stop from the interface.
inline const Writes kWrites = {
    {2, 0x340d0, 0x797a0000}, {2, 0x340d4, 1},     {2, 0x340e0, 0x4b252221},
    {2, 0x340e4, 0x1a2d2c4f}, {2, 0x3ff00, 0x121}, {2, 0x34000, 0x7a00},
    {0, 0x34000, 0x7f00},     {0, 0x3404c, 127},   {0, 0x34008, 127},
    {0, 0x34048, 126},        {0, 0x34008, 126}};
inline constexpr char kNames[] =
    "INSTR_EVENT_0,INSTR_EVENT_1,INSTR_VECTOR,S2MM 0 running,MM2S 0 running,"
    "INSTR_LOCK_ACQUIRE_REQ,INSTR_LOCK_RELEASE_REQ,LOCK_STALL";

// kWrites, with another value in one.
Writes Changed(size_t index, uint32_t value);

// MLIR with those ops in its runtime sequence, and others `above` it.
std::string InSequence(std::string_view ops, std::string_view above = "");
// Lowered MLIR, in which write n is on line n + 2.
std::string WithAttributes(const Writes& writes);
std::string Instructions(bool is_compact, const Writes& writes, uint32_t generation = 3);
// MLIR source with those ops in one aie.trace. The second adds a start and a stop.
std::string Declared(std::string_view ops, int row = 2);
std::string Triggered(std::string_view ops, int row = 2);
// XDP's JSON for a core and an interface, with those keys for its ports.
std::string XdpInterface(std::string_view ports);

// Of its events, with commas between.
std::string NamesOf(const UnitSetup& unit);
// A design's errors and warnings.
std::vector<std::string> Check(std::string_view text);

}  // namespace pmukit::aie::trace::test

#endif  // PMUKIT_AIE_TRACE_DESIGNS_TEST_DESIGNS_H_
