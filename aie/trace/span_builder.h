#ifndef PMUKIT_AIE_TRACE_SPAN_BUILDER_H_
#define PMUKIT_AIE_TRACE_SPAN_BUILDER_H_

#include <array>
#include <bit>
#include <cstdint>

#include "pmukit/aie/trace/registers.h"
#include "pmukit/aie/trace/unit_decoder.h"

namespace pmukit::aie::trace::internal {

template <typename Visit>
[[gnu::always_inline]] inline void ForEachPosition(unsigned mask, const Visit& visit) {
  for (; mask != 0; mask &= mask - 1) visit(std::countr_zero(mask));
}

// Joins the adjacent cycles of each event. It calls `rise(position, start)` as a span begins, and
// `fall(position, start, end)` once it is over.
class SpanBuilder {
 public:
  template <typename Rise, typename Fall>
  void Add(const Pulses& pulses, const Rise& rise, const Fall& fall) {
    const auto step = [&](unsigned rising, uint64_t time) {
      ForEachPosition(open_ & ~(pulses.mask & ~rising),
                      [&](int position) { fall(position, starts_[position], end_); });
      ForEachPosition(rising, [&](int position) { rise(position, starts_[position] = time); });
      open_ = pulses.mask;
      end_ = time + 1;
    };
    step(pulses.rising, pulses.first());
    for (uint64_t i = 1; pulses.idle > 0 && i < pulses.count; ++i) {
      step(pulses.mask, end_ + pulses.idle);
    }
    end_ = pulses.end();
  }

  // Ends the spans that are open.
  template <typename Fall>
  void Close(const Fall& fall) {
    ForEachPosition(open_, [&](int position) { fall(position, starts_[position], end_); });
    open_ = 0;
  }

 private:
  std::array<uint64_t, kPositions> starts_ = {};
  uint64_t end_ = 0;
  unsigned open_ = 0;
};

}  // namespace pmukit::aie::trace::internal

#endif  // PMUKIT_AIE_TRACE_SPAN_BUILDER_H_
