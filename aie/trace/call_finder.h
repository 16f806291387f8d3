#ifndef PMUKIT_AIE_TRACE_CALL_FINDER_H_
#define PMUKIT_AIE_TRACE_CALL_FINDER_H_

#include <cstdint>

#include "pmukit/aie/trace/unit.h"
#include "pmukit/aie/trace/unit_decoder.h"

namespace pmukit::aie::trace::internal {

// Finds kernel calls: from a rise of INSTR_EVENT_0 to the next of INSTR_EVENT_1.
class CallFinder {
 public:
  explicit CallFinder(const Unit& unit)
      : begins_(unit.MaskOf({Signal::kInstructionEvent0})),
        ends_(unit.MaskOf({Signal::kInstructionEvent1})) {}

  bool can_find() const { return begins_ != 0 && ends_ != 0; }
  // Add does nothing with other pulses.
  bool Concerns(const Pulses& pulses) const { return (pulses.rising & (begins_ | ends_)) != 0; }

  // Calls `end(start, cycles, count)` for `count` calls of equal length, one after the other, and
  // `begin(pulse)` with the number of the pulse at which a call begins.
  template <typename End, typename Begin>
  void Add(const Pulses& pulses, const End& end, const Begin& begin) {
    const bool ends = (pulses.rising & ends_) != 0;
    if (is_open_ && ends) {
      end(start_, pulses.first() - start_, uint64_t{1});
      is_open_ = false;
    }
    if (is_open_ || (pulses.rising & begins_) == 0) return;
    is_open_ = true;
    start_ = pulses.first();
    begin(uint64_t{0});
    if (ends && pulses.idle > 0 && pulses.count > 1) {
      end(start_, pulses.idle + 1, pulses.count - 1);
      start_ = pulses.end() - 1;
      begin(pulses.count - 1);
    }
  }

  // Drops the open call, whose end may have been lost.
  void Abandon() { is_open_ = false; }

 private:
  unsigned begins_;
  unsigned ends_;
  bool is_open_ = false;
  uint64_t start_ = 0;
};

}  // namespace pmukit::aie::trace::internal

#endif  // PMUKIT_AIE_TRACE_CALL_FINDER_H_
