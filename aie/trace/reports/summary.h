#ifndef PMUKIT_AIE_TRACE_REPORTS_SUMMARY_H_
#define PMUKIT_AIE_TRACE_REPORTS_SUMMARY_H_

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "pmukit/aie/trace/decoding/registers.h"
#include "pmukit/aie/trace/decoding/trace.h"

// The last layer: where the cycles went.
namespace pmukit::aie::trace {

struct EventTotal {
  uint64_t cycles = 0;
  uint64_t spans = 0;  // 0 in event-PC mode, which has no time.
};

// Calls of like length, which are likely of one kernel.
struct CallGroup {
  uint64_t count = 0;
  uint64_t cycles = 0;  // Of all of them.
  uint64_t min = 0;
  uint64_t max = 0;
  // Within them. They are 0 unless such events are traced.
  uint64_t vector_cycles = 0;
  uint64_t stall_cycles = 0;
};

// A call lasts from INSTR_EVENT_0 to the next INSTR_EVENT_1. One that a gap interrupts is left out.
struct Calls {
  uint64_t count = 0;
  uint64_t cycles = 0;  // Of all of them.
  uint64_t min = 0;
  uint64_t max = 0;
  // Within them, if such events are traced.
  std::optional<uint64_t> vector_cycles = {};
  std::optional<uint64_t> stall_cycles = {};
  // Between the end of one and the beginning of the next.
  uint64_t cycles_between = 0;
  std::optional<uint64_t> stall_cycles_between = {};
  // From each Start to its first call, and from its last call to its Stop. Empty if none is whole.
  std::optional<uint64_t> cycles_before = {};
  std::optional<uint64_t> cycles_after = {};
  std::vector<CallGroup> groups = {};  // The shortest first.
};

// In event-PC mode: the cycles that an event spent at one address of the program.
struct AddressTotal {
  int position = 0;
  uint32_t address = 0;
  uint64_t cycles = 0;
};

struct UnitSummary {
  // From Start to Stop, or to the last frame. These three are 0 in event-PC mode.
  uint64_t cycles = 0;
  uint64_t lost_cycles = 0;  // Those of them that overruns hid.
  uint64_t end = 0;          // In cycles since the first unit of its slice started.
  uint64_t restarts = 0;
  uint64_t damaged_stretches = 0;  // Their cycles are not known, and count as none.
  bool stopped = false;            // Each Start had its Stop.
  std::array<EventTotal, kPositions> events = {};
  std::optional<uint64_t> stall_cycles = {};  // With any stall of the core, if one is traced.
  std::optional<Calls> calls = {};            // If both of their events are traced, with time.
  std::vector<AddressTotal> addresses = {};   // All of them, the most cycles first.
  uint64_t runs = 0;
  bool lacks_cycles = false;  // After damage, `cycles` is only a lower bound.
  // The first cycle after which times are too early, counted as `end` is.
  std::optional<uint64_t> known_until = {};
};

struct Summary {
  std::vector<UnitSummary> units;     // One for each of the trace's.
  std::vector<std::string> warnings;  // The trace's, with those of its frames.
};

// Its memory grows with the number of units, and not with their frames.
Summary Summarize(const Trace& trace);

}  // namespace pmukit::aie::trace

#endif  // PMUKIT_AIE_TRACE_REPORTS_SUMMARY_H_
