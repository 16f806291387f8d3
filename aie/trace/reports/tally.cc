#include "pmukit/aie/trace/reports/tally.h"

#include <algorithm>
#include <tuple>

namespace pmukit::aie::trace::internal {

void Tally::OnAddress(uint8_t mask, uint32_t address, uint64_t count) {
  cycles_[mask] += count;
  std::array<uint64_t, kPositions>& cycles = addresses_[address];
  ForEachPosition(mask, [&](int position) { cycles[position] += count; });
}

void Tally::OnGap(const Gap& gap) {
  if (gap.follows_stop) Stop(gap.start);
  finder_.Abandon();
  last_end_.reset();
  run_start_ = gap.cause == Gap::Cause::kBetweenRuns ? std::optional(gap.end) : std::nullopt;
}

void Tally::Stop(uint64_t time) {
  if (!last_end_ || finder_.is_within_call()) return;
  calls_.cycles_after = calls_.cycles_after.value_or(0) + time - last_end_->time;
}

void Tally::FindCalls(uint64_t start, uint64_t idle, uint64_t count, uint8_t mask, uint8_t rising) {
  ++call_marks_;
  const Pulses pulses = {start, idle, count, mask, rising};
  const auto end = [&](uint64_t call_start, uint64_t cycles, uint64_t calls) {
    const Mark mark = {call_start + (cycles * calls),
                       After(mask, call_start < pulses.first() ? 0 : calls)};
    grouper_.Add({.count = calls,
                  .cycles = cycles * calls,
                  .min = cycles,
                  .max = cycles,
                  .vector_cycles = mark.before.vector - at_call_start_.vector,
                  .stall_cycles = mark.before.stall - at_call_start_.stall});
    if (last_end_) {
      calls_.cycles_between += call_start - last_end_->time;
      stall_between_ += at_call_start_.stall - last_end_->before.stall;
    }
    last_end_ = mark;
  };
  finder_.Add(pulses, end, [&](uint64_t pulse) {
    at_call_start_ = After(mask, pulse);
    if (run_start_)
      calls_.cycles_before = calls_.cycles_before.value_or(0) + pulses.first() - *run_start_;
    run_start_.reset();
  });
}

Calls Tally::FinishCalls() const {
  Calls calls = calls_;
  calls.groups = grouper_.Groups();
  CallGroup all;
  for (const CallGroup& group : calls.groups) Merge(group, all);
  calls.count = all.count;
  calls.cycles = all.cycles;
  calls.min = all.min;
  calls.max = all.max;
  if (vector_mask_ != 0) calls.vector_cycles = all.vector_cycles;
  if (stall_mask_ != 0) {
    calls.stall_cycles = all.stall_cycles;
    calls.stall_cycles_between = stall_between_;
  }
  return calls;
}

UnitSummary Tally::Finish(const Unit& unit, const Course& course) {
  UnitSummary summary = {.cycles = course.cycles,
                         .lost_cycles = course.lost_cycles,
                         .restarts = course.restarts,
                         .damaged_stretches = course.damaged_stretches,
                         .stopped = course.runs > 0 && course.missing_stops == 0,
                         .runs = course.runs};
  if (stall_mask_ != 0) summary.stall_cycles = 0;
  for (unsigned mask = 0; mask < cycles_.size(); ++mask) {
    ForEachPosition(mask, [&](int position) {
      summary.events[position].cycles += cycles_[mask];
      summary.events[position].spans += rises_[mask];
    });
    if ((mask & stall_mask_) != 0) *summary.stall_cycles += cycles_[mask];
  }
  for (const auto& [address, cycles] : addresses_) {
    for (int position = 0; position < kPositions; ++position) {
      if (cycles[position] > 0) summary.addresses.push_back({position, address, cycles[position]});
    }
  }
  std::ranges::sort(summary.addresses, {}, [](const AddressTotal& total) {
    return std::tuple(~total.cycles, total.address, total.position);
  });
  if (unit.mode != Mode::kEventTime) return summary;
  summary.end = unit.start.value_or(0) + course.end;
  summary.lacks_cycles = course.lacks_cycles;
  if (course.known_until) summary.known_until = unit.start.value_or(0) + *course.known_until;
  if (course.ends_with_stop) Stop(course.end);
  if (finder_.can_find()) summary.calls = FinishCalls();
  return summary;
}

}  // namespace pmukit::aie::trace::internal
