#ifndef PMUKIT_AIE_RESULTS_USAGE_H_
#define PMUKIT_AIE_RESULTS_USAGE_H_

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

#include "pmukit/aie/device.h"
#include "pmukit/aie/metric.h"

namespace pmukit::aie::results {

// What turns cycles into bytes and seconds.
struct Rates {
  constexpr double Microseconds(double cycles) const { return cycles / clock_mhz; }
  constexpr double GigabytesPerSecond(double share) const {
    return share * stream_bytes * clock_mhz / 1000;
  }

  double clock_mhz;
  int stream_bytes;
};

// A DMA channel, or a tile as a whole.
struct Unit {
  Tile tile;
  bool is_channel = true;
  Module module = Module::kInterface;
  Direction direction = Direction::kMm2s;
  int channel = 0;
  bool is_stream =
      false;  // `channel` numbers a stream to the programmable logic, not a DMA channel.

  friend constexpr auto operator<=>(const Unit&, const Unit&) = default;
};

// The cycles that a unit's counters counted. A figure is absent if a counter behind it was not
// read.
class Usage {
 public:
  uint64_t elapsed() const {
    return counts_.empty() ? 0 : std::ranges::max(counts_, {}, &Count::elapsed).elapsed;
  }

  std::optional<uint64_t> cycles(Signal signal) const {
    const Count* const count = Of(signal);
    return count == nullptr ? std::nullopt : std::optional(count->cycles);
  }
  // Of the time during which it was counted.
  std::optional<double> share(Signal signal) const {
    const Count* const count = Of(signal);
    if (count == nullptr || !count->is_timed) return std::nullopt;
    // A counter is read a little after its timestamp, so a busy one can seem slightly too fast.
    return std::min(1.0, static_cast<double>(count->cycles) / static_cast<double>(count->elapsed));
  }

  // Of a channel: running / (running + stalled).
  std::optional<double> efficiency() const {
    const std::optional<double> running = share(Signal::kRunning);
    const std::optional<double> stalled = share(Signal::kStalled);
    if (!running || !stalled || *running + *stalled == 0) return std::nullopt;
    return *running / (*running + *stalled);
  }

  // Of a core: whether the group of its stalls was counted, which has each stalled cycle once.
  bool has_stall_group() const {
    const std::optional<uint64_t> group = cycles(Signal::kGroupStall);
    return group &&
           std::ranges::all_of(kStallKinds, [&](Signal kind) { return cycles(kind) <= group; });
  }
  // Of a core: that group, or else the four kinds of stall added up. Those can overlap, so their
  // sum is an upper bound.
  std::optional<uint64_t> stall_cycles() const {
    if (has_stall_group()) return cycles(Signal::kGroupStall);
    uint64_t sum = 0;
    for (const Signal kind : kStallKinds) {
      if (!cycles(kind)) return std::nullopt;
      sum += Of(kind)->cycles;
    }
    return sum;
  }
  // The cycles of `running` less those. Empty if overlaps make the sum larger than they are.
  std::optional<uint64_t> compute_cycles(Signal running = Signal::kTotal) const {
    const std::optional<uint64_t> total = cycles(running);
    const std::optional<uint64_t> stalls = stall_cycles();
    if (!total || !stalls || (stalls > total && !has_stall_group())) return std::nullopt;
    return *total - std::min(*total, *stalls);
  }

  static constexpr Signal kStallKinds[] = {Signal::kMemoryStall, Signal::kStreamStall,
                                           Signal::kCascadeStall, Signal::kLockStall};

 private:
  friend class Analysis;

  struct Count {
    Signal signal;
    bool is_timed = true;
    uint64_t cycles = 0;
    uint64_t elapsed = 0;
  };

  // `elapsed` is 0 if the time is not known.
  void Add(Signal signal, uint64_t cycles, uint64_t elapsed) {
    auto count = std::ranges::find(counts_, signal, &Count::signal);
    if (count == counts_.end()) count = counts_.insert(count, {signal});
    count->cycles += cycles;
    count->elapsed += elapsed;
    count->is_timed &= elapsed > 0;
  }

  const Count* Of(Signal signal) const {
    const auto count = std::ranges::find(counts_, signal, &Count::signal);
    return count == counts_.end() ? nullptr : &*count;
  }

  std::vector<Count> counts_;
};

}  // namespace pmukit::aie::results

#endif  // PMUKIT_AIE_RESULTS_USAGE_H_
