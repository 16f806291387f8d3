#ifndef PMUKIT_AIE_TRACE_REPORTS_TALLY_H_
#define PMUKIT_AIE_TRACE_REPORTS_TALLY_H_

#include <array>
#include <cstdint>
#include <optional>

#include "absl/container/flat_hash_map.h"
#include "pmukit/aie/trace/decoding/timeline.h"
#include "pmukit/aie/trace/decoding/unit.h"
#include "pmukit/aie/trace/decoding/unit_decoder.h"
#include "pmukit/aie/trace/reports/call_groups.h"
#include "pmukit/aie/trace/reports/summary.h"

namespace pmukit::aie::trace::internal {

// Adds up one unit, as a sink of its UnitDecoder. It counts by mask, so that a frame costs the same
// however many events it has.
class Tally {
 public:
  // The cycles so far with a vector instruction, and with a stall.
  struct Sums {
    uint64_t vector = 0;
    uint64_t stall = 0;
  };

  explicit Tally(const Unit& unit)
      : finder_(unit),
        vector_mask_(unit.MaskOf({Signal::kVector})),
        stall_mask_(unit.StallMask()) {}

  [[gnu::always_inline]] void OnPulses(const Pulses& pulses) {
    if (finder_.Concerns(pulses)) [[unlikely]] {
      FindCalls(pulses.start, pulses.idle, pulses.count, pulses.mask, pulses.rising);
    }
    Count(pulses, 1);
    so_far_ = After(pulses.mask, pulses.count);
  }
  void OnAddress(uint8_t mask, uint32_t address, uint64_t count);
  void OnGap(const Gap& gap);

  // For pulses that mark no call, Advance and Count together do what OnPulses does. Only Advance
  // must come in its turn.
  void Advance(Sums more) { so_far_ = {so_far_.vector + more.vector, so_far_.stall + more.stall}; }
  [[gnu::always_inline]] void Count(const Pulses& pulses, uint64_t times) {
    cycles_[pulses.mask] += times * pulses.count;
    // If there are idle cycles, all of the mask rises each time.
    rises_[pulses.rising] += times * (pulses.idle == 0 ? 1 : pulses.count);
  }
  Sums so_far() const { return so_far_; }
  uint64_t call_marks() const { return call_marks_; }  // The pulses so far that marked a call.

  UnitSummary Finish(const Unit& unit, const Course& course);

 private:
  struct Mark {
    uint64_t time = 0;
    Sums before = {};
  };

  Sums After(uint8_t mask, uint64_t count) const {
    return {so_far_.vector + (count * static_cast<uint64_t>((mask & vector_mask_) != 0)),
            so_far_.stall + (count * static_cast<uint64_t>((mask & stall_mask_) != 0))};
  }

  // It takes the pulses apart, so that the caller can keep them in registers.
  void FindCalls(uint64_t start, uint64_t idle, uint64_t count, uint8_t mask, uint8_t rising);
  void Stop(uint64_t time);
  Calls FinishCalls() const;

  CallFinder finder_;
  unsigned vector_mask_;
  unsigned stall_mask_;
  Sums so_far_;
  uint64_t call_marks_ = 0;
  Sums at_call_start_;
  // Where the present stretch between calls began, unless a gap came since.
  std::optional<uint64_t> run_start_ = 0;
  std::optional<Mark> last_end_;
  uint64_t stall_between_ = 0;
  Calls calls_;  // Only what lies around them.
  CallGrouper grouper_;
  std::array<uint64_t, 1 << kPositions> cycles_ = {};
  std::array<uint64_t, 1 << kPositions> rises_ = {};
  absl::flat_hash_map<uint32_t, std::array<uint64_t, kPositions>> addresses_;
};

}  // namespace pmukit::aie::trace::internal

#endif  // PMUKIT_AIE_TRACE_REPORTS_TALLY_H_
