#include "pmukit/aie/trace/decoding/unit_decoder.h"

#include <utility>

namespace pmukit::aie::trace::internal {
namespace {

// Days at any clock. A later time is damage, and sums of such times could overflow.
constexpr uint64_t kLatestStart = uint64_t{1} << 48;

}  // namespace

// A run's Start holds the timer from before the start event. If that event zeroes the timer, as
// mlir-aie has it, later values count from the run's start; otherwise they go on from that value.
// Unless the design says so, it counts as zeroed if the other reading would not halve the gap.
std::optional<uint64_t> UnitDecoder::TimeOf(uint64_t timer) const {
  if (state_ == State::kWaiting || !is_timed_) return now_;
  const uint64_t elapsed = now_ - run_start_;
  if (timer >= run_timer_ + elapsed) {
    const bool halves_gap = timer - run_timer_ - elapsed < run_timer_;
    if (run_began_unseen_ || (!timer_is_reset_ && halves_gap)) timer -= run_timer_;
  }
  if (timer < elapsed || run_start_ + timer > kLatestStart) return std::nullopt;
  return run_start_ + timer;
}

Gap UnitDecoder::LoseTime() {
  is_early_ = run_lacks_cycles_ = true;
  if (!course_.known_until) course_.known_until = now_;
  return {.cause = Gap::Cause::kDamage, .start = now_, .end = now_, .later_times_are_known = false};
}

std::optional<Gap> UnitDecoder::Start(bool is_restart, uint64_t timer,
                                      std::optional<uint64_t> time) {
  const bool is_first = state_ == State::kWaiting;
  const bool goes_on = is_restart && is_running();
  // A timer counts from the run's start, so it makes up for damage since then. Frames after a Stop
  // are of a run whose Start was lost.
  if (state_ == State::kSkipping || (goes_on && !time)) {
    LoseTime();
  } else if (time) {
    is_early_ = run_start_is_early_;
    run_lacks_cycles_ &= !goes_on || run_start_is_early_;
  }
  const Gap gap = {.cause = goes_on ? Gap::Cause::kOverrun : Gap::Cause::kBetweenRuns,
                   .start = now_,
                   .end = time.value_or(now_),
                   .later_times_are_known = !is_early_,
                   .follows_stop = !is_running()};
  course_.restarts += is_restart ? 1 : 0;
  if (goes_on) {
    course_.lost_cycles += gap.end - now_;
  } else {
    course_.missing_stops += is_running() ? 1 : 0;
    course_.lacks_cycles |= std::exchange(run_lacks_cycles_, false);
    ++course_.runs;
    between_runs_ += gap.end - now_;
    run_start_ = gap.end;
    run_start_is_early_ = is_early_;
    run_timer_ = timer;
    run_began_unseen_ = is_restart;
  }
  now_ = gap.end;
  asserted_ = 0;
  state_ = State::kStarted;
  return is_first ? std::nullopt : std::optional(gap);
}

Course UnitDecoder::course() const {
  Course course = course_;
  course.end = now_;
  course.cycles = now_ - between_runs_;
  course.missing_stops += is_running() ? 1 : 0;
  course.lacks_cycles |= run_lacks_cycles_;
  course.ends_with_stop = state_ >= State::kStopped;
  return course;
}

}  // namespace pmukit::aie::trace::internal
