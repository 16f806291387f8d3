#ifndef PMUKIT_AIE_TRACE_DECODING_UNIT_DECODER_H_
#define PMUKIT_AIE_TRACE_DECODING_UNIT_DECODER_H_

#include <cstdint>
#include <optional>

#include "pmukit/aie/trace/decoding/frames.h"
#include "pmukit/aie/trace/decoding/packets.h"

// Gives the frames of one unit their times.
namespace pmukit::aie::trace::internal {

// `count` times over: `idle` idle cycles, then one cycle with the events of `mask`.
struct Pulses {
  uint64_t start;  // The first of those idle cycles.
  uint64_t idle;
  uint64_t count;  // At least 1.
  uint8_t mask;
  uint8_t rising;  // The events that the cycle before the first pulse did not have.

  uint64_t first() const { return start + idle; }
  uint64_t end() const { return start + ((idle + 1) * count); }
};

// A stretch of which nothing is known.
struct Gap {
  enum class Cause : uint8_t {
    kOverrun,
    kDamage,  // Its length is not known, and counts as 0.
    kBetweenRuns,
  };

  Cause cause;
  uint64_t start;
  uint64_t end;
  bool later_times_are_known =
      true;  // Otherwise they are too early, by cycles that were not counted.
  bool follows_stop = false;
};

enum class Fault : uint8_t {
  kUnassignedByte,
  kRepeatOfNothing,
  kRepeatAfterSync,
  kFramesAfterStop,
  kNoStart,
  kTimerOutOfOrder,
};

// What became of a unit's trace.
struct Course {
  uint64_t cycles = 0;       // From each Start to its Stop, added up.
  uint64_t lost_cycles = 0;  // Those of them between an overrun and its restart.
  uint64_t end = 0;          // The last cycle's time, plus 1.
  uint64_t runs = 0;
  uint64_t restarts = 0;
  uint64_t missing_stops = 0;
  uint64_t damaged_stretches = 0;
  bool lacks_cycles = false;  // `cycles` is too low.
  bool ends_with_stop = false;
  std::optional<uint64_t> known_until = {};  // The first time after which any is too early.
};

// Time counts from the unit's first Start. A sink has:
//   void OnPulses(const Pulses&);
//   void OnAddress(uint8_t mask, uint32_t address, uint64_t count);  // In event-PC mode.
//   void OnGap(const Gap&);
// and `report(fault, offset, value)` is told of faults.
class UnitDecoder {
 public:
  // `timer_is_reset` if the start event is known to zero the timer.
  UnitDecoder(Mode mode, bool timer_is_reset)
      : frames_(mode), is_timed_(mode == Mode::kEventTime), timer_is_reset_(timer_is_reset) {}

  template <typename Sink, typename Report>
  void Decode(const Packet& packet, Sink& sink, const Report& report) {
    if (packet.state != Packet::State::kWhole) {
      frames_.Reset();
      return Lose(sink);
    }
    DecodeWords<Packet::kWords - 1>(packet, 0, sink, report);
  }

  // So many words of a whole packet.
  template <size_t kCount, typename Sink, typename Report>
  void DecodeWords(const Packet& packet, size_t first, Sink& sink, const Report& report) {
    frames_.DecodeWords<kCount>(
        packet, first, [&](const Frame& frame, uint64_t offset) __attribute__((always_inline)) {
          if (frame.kind == Frame::Kind::kFiller) return;
          if (state_ == State::kTiming) [[likely]] {
            if (frame.kind == Frame::Kind::kEvents) return Pulse(frame.mask, frame.value, 1, sink);
            if (frame.kind == Frame::Kind::kRepeat && frame.value > 0) {
              return Pulse(last_mask_, last_value_, frame.value, sink);
            }
          }
          Follow(frame.kind, frame.mask, frame.value, offset, sink, report);
        });
  }

  Course course() const;

  // In this state, what a word of events, Repeats and filler does depends on last_frame() alone.
  bool is_steady() const { return state_ == State::kTiming && !frames_.is_within_frame(); }
  uint32_t last_frame() const { return static_cast<uint32_t>(last_value_ << 8) | last_mask_; }
  uint64_t now() const { return now_; }
  uint64_t other_frames() const { return other_frames_; }  // So far, of any other kind or state.
  // Stands for such words, which took those cycles and ended with that frame.
  void Skip(uint64_t cycles, uint32_t last_frame) {
    now_ += cycles;
    asserted_ = last_mask_ = last_frame & 0xff;
    last_value_ = last_frame >> 8;
    state_ = State::kTiming;
  }

 private:
  enum class State : uint8_t {
    kWaiting,     // For the first Start.
    kStarted,     // With no frame to repeat.
    kDamaged,     // The frame to repeat was lost.
    kTiming,      // The last frame was of events, or a Repeat.
    kAddressing,  // The same in event-PC mode.
    kSynced,      // The last frame was a Sync, after events.
    kStopped,
    kSkipping,  // Frames came after the Stop.
  };

  template <typename Sink>
  [[gnu::always_inline]] void Pulse(uint8_t mask, uint64_t idle, uint64_t count, Sink& sink) {
    const uint8_t held = asserted_ & -static_cast<int>(idle == 0);
    const Pulses pulses = {now_, idle, count, mask, static_cast<uint8_t>(mask & ~held)};
    now_ = pulses.end();
    asserted_ = last_mask_ = mask;
    last_value_ = idle;
    sink.OnPulses(pulses);
  }

  template <typename Sink>
  void Lose(Sink& sink) {
    if (!is_running() || state_ == State::kDamaged) return;
    state_ = State::kDamaged;
    asserted_ = 0;
    ++course_.damaged_stretches;
    sink.OnGap(LoseTime());
  }

  // Any frame, in any state.
  template <typename Sink, typename Report>
  [[gnu::noinline]] void Follow(Frame::Kind kind, uint8_t mask, uint64_t value, uint64_t offset,
                                Sink& sink, const Report& report);

  bool is_running() const { return state_ != State::kWaiting && state_ < State::kStopped; }
  // The time at which the timer has this value, if that is not in the past.
  std::optional<uint64_t> TimeOf(uint64_t timer) const;
  // Moves on to `time`, if the timer gave one. Returns the gap before it unless this is the first
  // Start.
  std::optional<Gap> Start(bool is_restart, uint64_t timer, std::optional<uint64_t> time);
  // Notes that an unknown number of cycles passed here.
  Gap LoseTime();

  FrameDecoder frames_;
  bool is_timed_;
  bool timer_is_reset_;
  State state_ = State::kWaiting;
  uint32_t asserted_ = 0;  // In the cycle before `now_`.
  uint32_t last_mask_ = 0;
  uint64_t last_value_ = 0;
  uint64_t now_ = 0;
  uint64_t run_start_ = 0;
  uint64_t run_timer_ = 0;         // In the Start of this run.
  bool run_began_unseen_ = false;  // That was a restart, so its timer was already zeroed.
  bool is_early_ = false;          // `now_` is.
  bool run_start_is_early_ = false;
  bool run_lacks_cycles_ = false;
  uint64_t between_runs_ = 0;
  uint64_t other_frames_ = 0;
  Course course_;
};

template <typename Sink, typename Report>
void UnitDecoder::Follow(Frame::Kind kind, uint8_t mask, uint64_t value, uint64_t offset,
                         Sink& sink, const Report& report) {
  using Kind = Frame::Kind;
  ++other_frames_;
  if (kind == Kind::kStart || kind == Kind::kRestart) {
    const std::optional<uint64_t> time = TimeOf(value);
    if (!time && kind == Kind::kRestart) report(Fault::kTimerOutOfOrder, offset, value);
    const bool lacks_beginning = kind == Kind::kRestart && !is_running();
    const std::optional<Gap> gap = Start(kind == Kind::kRestart, value, time);
    if (gap) sink.OnGap(*gap);
    if (lacks_beginning) {
      run_start_is_early_ = true;
      sink.OnGap(LoseTime());
    }
    return;
  }
  if (state_ == State::kSkipping) return;
  if (kind == Kind::kUnassigned) {
    report(Fault::kUnassignedByte, offset, value);
    return Lose(sink);
  }
  if (state_ == State::kStopped) {
    state_ = State::kSkipping;
    return report(Fault::kFramesAfterStop, offset, value);
  }
  if (state_ == State::kWaiting) {
    report(Fault::kNoStart, offset, value);
    state_ = State::kDamaged;
    ++course_.runs;
    run_start_is_early_ = true;
    sink.OnGap(LoseTime());
  }
  if (kind == Kind::kSync || kind == Kind::kStop) {
    now_ += is_timed_ ? value : 0;
    asserted_ = 0;
    if (state_ == State::kTiming || state_ == State::kAddressing) state_ = State::kSynced;
    if (kind == Kind::kStop) state_ = State::kStopped;
    return;
  }
  uint64_t count = 1;
  if (kind == Kind::kRepeat) {
    if (value == 0 || state_ == State::kDamaged) return;
    if (state_ == State::kStarted) {
      report(Fault::kRepeatOfNothing, offset, value);
      return Lose(sink);
    }
    if (state_ == State::kSynced) {
      report(Fault::kRepeatAfterSync, offset, value);
      sink.OnGap(LoseTime());
    }
    count = value;
  } else {
    last_mask_ = mask;
    last_value_ = value;
  }
  state_ = is_timed_ ? State::kTiming : State::kAddressing;
  if (is_timed_) return Pulse(last_mask_, last_value_, count, sink);
  sink.OnAddress(last_mask_, last_value_, count);
}

}  // namespace pmukit::aie::trace::internal

#endif  // PMUKIT_AIE_TRACE_DECODING_UNIT_DECODER_H_
