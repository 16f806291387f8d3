#include "pmukit/aie/results/profile_run.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <tuple>
#include <utility>

#include "absl/strings/str_cat.h"
#include "pmukit/aie/events.h"
#include "pmukit/aie/names.h"

namespace pmukit::aie::results::internal {
namespace {

namespace hardware = aie::internal;

struct Event {
  Module module;
  int number;
};

// Each module's events are numbered from a base. Files of version 1.1 brought the larger bases.
std::optional<Event> EventOf(uint64_t id, bool is_old) {
  constexpr Module kModules[] = {Module::kCore, Module::kMemory, Module::kInterface,
                                 Module::kMemoryTile};
  constexpr uint64_t kOldStep = 128;
  constexpr uint64_t kStep = 1000;
  const uint64_t step = is_old ? kOldStep : kStep;
  const uint64_t index = std::min<uint64_t>(id / step, std::size(kModules) - 1);
  const uint64_t number = id - (index * step);
  if (number > UINT8_MAX) return std::nullopt;
  return Event{kModules[index], static_cast<int>(number)};
}

// What the plugin says of the port that a counter watches.
struct Payload {
  explicit Payload(uint64_t bits)
      : id(bits & 0x7f), is_channel((bits >> 7 & 1) != 0), is_master((bits >> 8 & 1) != 0) {}

  // In a core the plugin sets the bit for MM2S, though that feeds a slave.
  Direction DirectionIn(Module module) const {
    return is_master != (module == Module::kCore) ? Direction::kS2mm : Direction::kMm2s;
  }

  uint8_t id;
  bool is_channel;  // Otherwise, at the interface, `id` numbers a stream.
  bool is_master;
};

class Interpreter {
 public:
  Interpreter(const ProfileFile& file, const Array& array) : file_(file), array_(array) {
    const auto all = [&](auto holds) { return std::ranges::all_of(file.counters, holds); };
    is_old_ = file.version.value_or(1) < 1.05 && array.device != Device::kAie4 &&
              all([](const PolledCounter& one) { return one.start < 1000; });
    // On PCs the plugin reads no timer, and gives rows as the hardware numbers them.
    has_absolute_rows_ =
        file.version && all([&](const PolledCounter& one) {
          const std::optional<Event> event = EventOf(one.start, is_old_);
          return one.timers.back() == 0 && (!event || one.tile.row >= FirstRowOf(event->module));
        });
    for (const PolledCounter& one : file.counters) {
      const std::optional<Event> event = EventOf(one.start, is_old_);
      if (has_absolute_rows_ || !event || event->module != Module::kMemoryTile) continue;
      array_.first_core_row = std::max(array_.first_core_row, one.tile.row + 2);
    }
  }

  // Empty if it measures nothing that is known, or the same as an earlier one.
  std::optional<Slot> SlotOf(const PolledCounter& counter) {
    const std::optional<Event> event = EventOf(counter.start, is_old_);
    if (!event || counter.end != counter.start || counter.reset != 0) return std::nullopt;
    const int first_row = FirstRowOf(event->module);
    const Tile tile = {counter.tile.column,
                       counter.tile.row + (has_absolute_rows_ ? 0 : first_row)};
    const std::optional<Payload> payload =
        counter.payload ? std::optional(Payload(*counter.payload)) : std::nullopt;

    const hardware::ModuleFacts& facts = hardware::FactsOf(array_.device, event->module);
    const int port_index = event->number - facts.slot0_idle;
    const bool is_of_port =
        facts.slot0_idle != 0 && port_index >= 0 && port_index < 4 * facts.slots;
    const std::optional<Metric> metric =
        is_of_port ? PortMetric(event->module, tile, static_cast<Signal>(port_index % 4), payload)
                   : OtherMetric(*event, payload);
    const bool is_stream =
        is_of_port && event->module == Module::kInterface && payload && !payload->is_channel;
    if (!metric || !seen_.emplace(tile, *metric, is_stream).second) return std::nullopt;
    return Slot{.variable = "", .counter = Counter{tile, 0, *metric}, .is_stream = is_stream};
  }

 private:
  int FirstRowOf(Module module) const {
    return module >= Module::kCore ? array_.first_core_row
                                   : static_cast<int>(module == Module::kMemoryTile);
  }

  std::optional<Metric> PortMetric(Module module, Tile tile, Signal state,
                                   std::optional<Payload> payload) const {
    const std::set<Tile>& traced =
        module == Module::kCore ? file_.traced_cores : file_.traced_memory_tiles;
    if (module != Module::kInterface &&
        traced.contains({tile.column, tile.row - FirstRowOf(module)})) {
      // A core tile's set has the memory module's port first.
      const Metric of_memory = {module, state == Signal::kRunning ? Signal::kMemoryTraceRunning
                                                                  : Signal::kMemoryTraceStalled};
      if (module == Module::kCore && !seen_.contains({tile, of_memory, false})) return of_memory;
      return Metric{module, static_cast<Signal>(static_cast<int>(Signal::kTraceIdle) +
                                                static_cast<int>(state))};
    }
    if (!payload || (module == Module::kCore && !payload->is_channel)) return std::nullopt;
    return Metric{module, state, payload->DirectionIn(module), payload->id};
  }

  std::optional<Metric> OtherMetric(Event event, std::optional<Payload> payload) const {
    if (std::optional<Metric> metric =
            hardware::DmaMetricOf(array_.device, event.module, event.number)) {
      if (event.module != Module::kMemoryTile) return metric;
      if (!payload) return std::nullopt;
      metric->channel = payload->id;
      return metric;
    }
    const std::optional<Signal> signal =
        hardware::PlainSignalOf(array_.device, event.module, event.number);
    if (!signal || signal == Signal::kTotal) return std::nullopt;
    if (signal != Signal::kDmaActivity) return Metric{event.module, *signal};
    if (!payload) return std::nullopt;
    return Metric{event.module, *signal, hardware::Opposite(payload->DirectionIn(event.module)),
                  static_cast<uint8_t>(payload->is_channel && payload->id != 0 ? 1 : 0)};
  }

  const ProfileFile& file_;
  Array array_;
  bool is_old_ = false;
  bool has_absolute_rows_ = false;
  std::set<std::tuple<Tile, Metric, bool>> seen_;
};

// The tile's timer gives the time where it was read, since the host's timestamps have only six
// digits. Returns false if the time is beyond belief.
bool AddSamples(std::span<const PolledCounter* const> counters, double clock_mhz, Series& series,
                bool& used_timestamps) {
  constexpr double kMostTicks = 1e15;
  const PolledCounter& first = *counters.front();
  double time = 0;
  for (size_t poll = 0, last = 0; poll < first.values.size(); ++poll) {
    if (poll > 0) {
      const bool has_timer = first.timers[last] != 0 && first.timers[poll] >= first.timers[last];
      const double ticks = has_timer
                               ? static_cast<double>(first.timers[poll] - first.timers[last])
                               : std::round((first.milliseconds[poll] - first.milliseconds[last]) *
                                            1000 * clock_mhz);
      if (ticks == 0) continue;
      used_timestamps |= !has_timer;
      time += ticks;
      if (time > kMostTicks) return false;
    }
    last = poll;
    series.samples.emplace_back(static_cast<int64_t>(time), series.values.size());
    for (const PolledCounter* counter : counters) series.values.push_back(counter->values[poll]);
  }
  return true;
}

}  // namespace

absl::StatusOr<ProfileRun> RunOf(const ProfileFile& file, const Array& array, double clock_mhz) {
  struct Group {
    std::vector<const PolledCounter*> counters;
    std::vector<Slot> slots;
  };
  constexpr size_t kGroupsTried = 8;
  Interpreter interpreter(file, array);
  std::map<Tile, std::vector<Group>> tiles;
  std::vector<const PolledCounter*> unknown;
  bool has_dma_group = false;
  for (const PolledCounter& counter : file.counters) {
    std::optional<Slot> slot = interpreter.SlotOf(counter);
    if (!slot) {
      unknown.push_back(&counter);
      continue;
    }
    has_dma_group |= slot->counter->metric.signal == Signal::kDmaActivity;
    std::vector<Group>& groups = tiles[slot->counter->tile];
    const auto tried = std::span(groups).last(std::min(groups.size(), kGroupsTried));
    const auto same = std::ranges::find_if(tried, [&](const Group& group) {
      return group.counters.front()->timers == counter.timers;
    });
    Group& group = same == tried.end() ? groups.emplace_back() : *same;
    group.counters.push_back(&counter);
    group.slots.push_back(*std::move(slot));
  }

  ProfileRun run;
  bool used_timestamps = false;
  for (auto& [tile, groups] : tiles) {
    for (Group& group : groups) {
      run.slots.push_back(std::make_unique<std::vector<Slot>>(std::move(group.slots)));
      Series& series = run.series.emplace_back(Series{run.slots.back().get()});
      if (!AddSamples(group.counters, clock_mhz, series, used_timestamps)) {
        return absl::InvalidArgumentError(
            absl::StrCat("the polls of ", NameOf(tile), " span more than 10^15 cycles"));
      }
    }
  }
  if (!unknown.empty()) {
    run.warnings.push_back(absl::StrCat(unknown.size(),
                                        " of the counters are left out, since they repeat another "
                                        "or what they count is not known; the first has the event ",
                                        unknown.front()->start, ", on line ",
                                        unknown.front()->line));
  }
  if (has_dma_group) {
    run.warnings.emplace_back(
        "aie_profile gives the interface's DMA group the mask of the other direction, so "
        "dma_activity is shown for the channel whose stalls it really counts");
  }
  if (used_timestamps) {
    run.warnings.emplace_back(
        "where a tile's timer is missing or steps back, times come from the host's coarser "
        "timestamps");
  }
  return run;
}

}  // namespace pmukit::aie::results::internal
