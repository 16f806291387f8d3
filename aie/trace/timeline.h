#ifndef PMUKIT_AIE_TRACE_TIMELINE_H_
#define PMUKIT_AIE_TRACE_TIMELINE_H_

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "pmukit/aie/trace/call_finder.h"
#include "pmukit/aie/trace/decoder.h"
#include "pmukit/aie/trace/span_builder.h"
#include "pmukit/aie/trace/trace.h"

// The spans, calls and gaps of all units on one axis of time, for whatever draws or exports them.
namespace pmukit::aie::trace::internal {

// A viewer hides the functions that it has a use for. It may also have
//   void OnTrain(size_t unit, int position, uint64_t start, uint64_t period, uint64_t count);
// to take many spans of one cycle at once.
struct Viewer {
  void OnSpan(size_t /*unit*/, int /*position*/, uint64_t /*start*/, uint64_t /*end*/) {}
  void OnCall(size_t /*unit*/, uint64_t /*start*/, uint64_t /*end*/) {}
  void OnGap(size_t /*unit*/, const Gap& /*gap*/) {}  // An overrun, or damage.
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

  void OnGap(const Gap& gap) {
    Close();
    calls_.Abandon();
    if (!is_timed_ || gap.cause == Gap::Cause::kBetweenRuns) return;
    viewer_.OnGap(unit_, {gap.cause, origin_ + gap.start, origin_ + gap.end});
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

#endif  // PMUKIT_AIE_TRACE_TIMELINE_H_
