#include "pmukit/aie/trace/summary.h"

#include <algorithm>
#include <tuple>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "pmukit/aie/trace/decoder.h"
#include "pmukit/aie/trace/timeline.h"
#include "pmukit/aie/trace/wording.h"

namespace pmukit::aie::trace {
namespace {

using internal::ForEachPosition;
using internal::Pulses;

// Adds up one unit. It counts by mask, so that a frame costs the same however many events it has.
class Tally {
 public:
  explicit Tally(const Unit& unit)
      : finder_(unit),
        vector_mask_(unit.MaskOf({Signal::kVector})),
        stall_mask_(unit.StallMask()) {}

  [[gnu::always_inline]] void OnPulses(const Pulses& pulses) {
    if (finder_.Concerns(pulses)) [[unlikely]] {
      FindCalls(pulses.start, pulses.idle, pulses.count, pulses.mask, pulses.rising);
    }
    cycles_[pulses.mask] += pulses.count;
    // If there are idle cycles, all of the mask rises each time.
    rises_[pulses.rising] += pulses.idle == 0 ? 1 : pulses.count;
    so_far_ = After(pulses.mask, pulses.count);
  }

  void OnAddress(uint8_t mask, uint32_t address, uint64_t count) {
    cycles_[mask] += count;
    std::array<uint64_t, kPositions>& cycles = addresses_[address];
    ForEachPosition(mask, [&](int position) { cycles[position] += count; });
  }

  void OnGap(const internal::Gap& /*gap*/) {
    finder_.Abandon();
    last_end_.reset();
  }

  UnitSummary Finish(const Unit& unit, const internal::Course& course) const;

 private:
  struct Sums {
    uint64_t vector = 0;
    uint64_t stall = 0;
  };
  struct Mark {
    uint64_t time = 0;
    Sums before = {};
  };

  Sums After(uint8_t mask, uint64_t count) const {
    return {so_far_.vector + (count * static_cast<uint64_t>((mask & vector_mask_) != 0)),
            so_far_.stall + (count * static_cast<uint64_t>((mask & stall_mask_) != 0))};
  }

  // It takes the pulses apart, so that the caller can keep them in registers.
  [[gnu::noinline]] void FindCalls(uint64_t start, uint64_t idle, uint64_t count, uint8_t mask,
                                   uint8_t rising) {
    const Pulses pulses = {start, idle, count, mask, rising};
    const auto end = [&](uint64_t call_start, uint64_t cycles, uint64_t calls) {
      const Mark mark = {call_start + (cycles * calls),
                         After(mask, call_start < pulses.first() ? 0 : calls)};
      calls_.min = calls_.count == 0 ? cycles : std::min(calls_.min, cycles);
      calls_.max = std::max(calls_.max, cycles);
      calls_.count += calls;
      calls_.cycles += cycles * calls;
      within_calls_.vector += mark.before.vector - at_call_start_.vector;
      within_calls_.stall += mark.before.stall - at_call_start_.stall;
      if (last_end_) {
        calls_.cycles_between += call_start - last_end_->time;
        stall_between_ += at_call_start_.stall - last_end_->before.stall;
      }
      last_end_ = mark;
    };
    finder_.Add(pulses, end, [&](uint64_t pulse) { at_call_start_ = After(mask, pulse); });
  }

  internal::CallFinder finder_;
  unsigned vector_mask_;
  unsigned stall_mask_;
  Sums so_far_;
  Sums at_call_start_;
  Sums within_calls_;
  std::optional<Mark> last_end_;
  uint64_t stall_between_ = 0;
  Calls calls_;
  std::array<uint64_t, 1 << kPositions> cycles_ = {};
  std::array<uint64_t, 1 << kPositions> rises_ = {};
  absl::flat_hash_map<uint32_t, std::array<uint64_t, kPositions>> addresses_;
};

UnitSummary Tally::Finish(const Unit& unit, const internal::Course& course) const {
  UnitSummary summary = {.cycles = course.cycles,
                         .lost_cycles = course.lost_cycles,
                         .restarts = course.restarts,
                         .damaged_stretches = course.damaged_stretches,
                         .stopped = course.runs > 0 && course.missing_stops == 0};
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
  if (!finder_.can_find()) return summary;
  Calls& calls = summary.calls.emplace(calls_);
  if (vector_mask_ != 0) calls.vector_cycles = within_calls_.vector;
  if (stall_mask_ != 0) {
    calls.stall_cycles = within_calls_.stall;
    calls.stall_cycles_between = stall_between_;
  }
  return summary;
}

}  // namespace

Summary Summarize(const Trace& trace) {
  std::vector<Tally> tallies(trace.units().begin(), trace.units().end());
  internal::Decoder decoder(trace);
  decoder.Route([&](size_t unit, const Packet& packet) {
    decoder.Decode(unit, packet, tallies[unit]);
    return true;
  });

  Summary summary = {{}, decoder.Warnings()};
  std::vector<std::string> strays;
  for (size_t i = 0; i < tallies.size(); ++i) {
    const Unit& unit = trace.units()[i];
    summary.units.push_back(tallies[i].Finish(unit, decoder.CourseOf(i)));
    for (int position = 0; unit.setup && position < kPositions; ++position) {
      if (unit.EventAt(position) != nullptr || summary.units[i].events[position].cycles == 0)
        continue;
      strays.push_back(absl::StrCat(NameOf(unit), ", position ", position));
    }
  }
  if (!strays.empty()) {
    summary.warnings.push_back(
        "these positions have events, but the design puts none there, so it may not be this "
        "trace's: " +
        internal::Listed(strays));
  }
  return summary;
}

}  // namespace pmukit::aie::trace
