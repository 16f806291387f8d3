#ifndef PMUKIT_AIE_TRACE_DECODING_TIMELINE_H_
#define PMUKIT_AIE_TRACE_DECODING_TIMELINE_H_

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "pmukit/aie/trace/decoding/decoder.h"
#include "pmukit/aie/trace/decoding/registers.h"
#include "pmukit/aie/trace/decoding/trace.h"
#include "pmukit/aie/trace/decoding/unit.h"
#include "pmukit/aie/trace/decoding/unit_decoder.h"

// The spans, calls and gaps of all units on one axis of time, for whatever draws or exports them.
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

// Finds kernel calls: from a rise of INSTR_EVENT_0 to the next of INSTR_EVENT_1.
class CallFinder {
 public:
  explicit CallFinder(const Unit& unit)
      : begins_(unit.MaskOf({Signal::kInstructionEvent0})),
        ends_(unit.MaskOf({Signal::kInstructionEvent1})) {}

  bool can_find() const { return begins_ != 0 && ends_ != 0; }
  bool is_within_call() const { return is_open_; }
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

// A viewer hides the functions that it has a use for. It may also have
//   void OnTrain(size_t unit, int position, uint64_t start, uint64_t period, uint64_t count);
// to take many spans of one cycle at once.
struct Viewer {
  void OnSpan(size_t /*unit*/, int /*position*/, uint64_t /*start*/, uint64_t /*end*/) {}
  void OnCall(size_t /*unit*/, uint64_t /*start*/, uint64_t /*end*/) {}
  // It comes after the spans before it, and before those after it.
  void OnGap(size_t /*unit*/, const Gap& /*gap*/) {}
  bool wants_more() const { return true; }
};

template <typename ViewerType>
class TimelineSink {
  auto Fall() {
    return [this](int position, uint64_t start, uint64_t end) {
      viewer_.OnSpan(unit_, position, origin_ + start, origin_ + end);
    };
  }

 public:
  TimelineSink(const Trace& trace, size_t unit, ViewerType& viewer)
      : viewer_(viewer),
        unit_(unit),
        origin_(trace.units()[unit].start.value_or(0)),
        is_timed_(trace.units()[unit].mode == Mode::kEventTime),
        calls_(trace.units()[unit]) {}

  void OnPulses(const Pulses& pulses) {
    AddSpans(pulses);
    if (!calls_.Concerns(pulses)) return;
    const auto end = [&](uint64_t start, uint64_t cycles, uint64_t count) {
      for (start += origin_; count-- > 0; start += cycles)
        viewer_.OnCall(unit_, start, start + cycles);
    };
    calls_.Add(pulses, end, [](uint64_t /*pulse*/) {});
  }

  void OnAddress(uint8_t /*mask*/, uint32_t /*address*/, uint64_t /*count*/) {}

  void OnGap(Gap gap) {
    Close();
    calls_.Abandon();
    gap.start += origin_;
    gap.end += origin_;
    if (is_timed_) viewer_.OnGap(unit_, gap);
  }

  void Close() { spans_.Close(Fall()); }

 private:
  void AddSpans(Pulses pulses) {
    if constexpr (requires { &ViewerType::OnTrain; }) {
      // The last pulse may begin a longer span.
      if (pulses.idle > 0 && pulses.count > 1) {
        Close();
        ForEachPosition(pulses.mask, [&](int position) {
          viewer_.OnTrain(unit_, position, origin_ + pulses.first(), pulses.idle + 1,
                          pulses.count - 1);
        });
        pulses.start = pulses.end() - pulses.idle - 1;
        pulses.count = 1;
      }
    }
    spans_.Add(pulses, [](int /*position*/, uint64_t /*start*/) {}, Fall());
  }

  ViewerType& viewer_;
  size_t unit_;
  uint64_t origin_;
  bool is_timed_;
  SpanBuilder spans_;
  CallFinder calls_;
};

// Shows the whole trace to the viewer, and returns the warnings.
template <typename ViewerType>
std::vector<std::string> Show(const Trace& trace, ViewerType& viewer) {
  std::vector<TimelineSink<ViewerType>> sinks;
  sinks.reserve(trace.units().size());
  while (sinks.size() < trace.units().size()) sinks.emplace_back(trace, sinks.size(), viewer);
  Decoder decoder(trace);
  decoder.Route([&](size_t unit, const Packet& packet) {
    decoder.Decode(unit, packet, sinks[unit]);
    return viewer.wants_more();
  });
  for (TimelineSink<ViewerType>& sink : sinks) sink.Close();
  return decoder.Warnings();
}

}  // namespace pmukit::aie::trace::internal

#endif  // PMUKIT_AIE_TRACE_DECODING_TIMELINE_H_
