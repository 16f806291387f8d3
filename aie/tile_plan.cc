#include "pmukit/aie/tile_plan.h"

#include <algorithm>
#include <utility>

#include "pmukit/aie/events.h"
#include "pmukit/aie/registers.h"

namespace pmukit::aie {
namespace {

using Purpose = Write::Purpose;
using Rule = Refusal::Rule;
using Side = internal::EventRegisters::Side;

// The event of each port or DMA signal on slot or selector 0, by signal and direction; otherwise 0.
// With it, such a metric costs no branch that depends on its signal.
using FirstEvents =
    std::array<std::array<uint8_t, 2>, static_cast<size_t>(Signal::kUcStreamPut) + 1>;

constexpr FirstEvents FirstEventsOf(Device device, Module module) {
  FirstEvents events = {};
  const internal::ModuleFacts& facts = internal::FactsOf(device, module);
  for (size_t i = 0; i < 2 * static_cast<size_t>(Signal::kDmaActivity); ++i) {
    const Metric metric = {module, static_cast<Signal>(i / 2), static_cast<Direction>(i % 2)};
    events[i / 2][i % 2] = IsOfPort(metric.signal) && facts.port_select != 0
                               ? internal::PortEvent(facts, metric.signal, 0)
                               : internal::DmaEvent(device, metric, 0);
  }
  return events;
}

template <Module kModule>
constexpr auto kFirstEvents = [] {
  std::array<FirstEvents, internal::kAllDevices.size()> events = {};
  for (size_t i = 0; i < events.size(); ++i) {
    events[i] = FirstEventsOf(static_cast<Device>(i), kModule);
  }
  return events;
}();

// Gives each distinct key below 16 the next place.
class Places {
 public:
  // Takes a place only if `wanted`; otherwise the result means nothing.
  unsigned PlaceOf(unsigned key, bool wanted = true) {
    const unsigned known = places_ >> 4 * key & 15;
    const unsigned fresh = static_cast<unsigned>(wanted) & static_cast<unsigned>(known == 0);
    count_ += fresh;
    places_ |= uint64_t{fresh * count_} << 4 * key;
    return known + (fresh * count_) - 1;
  }
  unsigned size() const { return count_; }

 private:
  uint64_t places_ = 0;  // Four bits for each key: its place plus one.
  unsigned count_ = 0;
};

Module KindOfTile(Module module) { return module == Module::kMemory ? Module::kCore : module; }

}  // namespace

template <Module kModule>
class TilePlan::ModulePlanner {
 public:
  ModulePlanner(TilePlan& plan, Device device, Tile tile, uint32_t tile_address,
                std::span<const Metric> metrics)
      : plan_(plan), device_(device), tile_(tile), tile_address_(tile_address), metrics_(metrics) {}

  std::optional<Refusal> Run() {
    unsigned first = 0;
    if (kModule == Module::kCore) {
      first = std::clamp<ptrdiff_t>(
          facts_.counters - std::ranges::count(metrics_, kModule, &Metric::module), 0,
          internal::FactsOf(device_).latest_first_counter);
    }
    unsigned next = first;
    Counter* counter = plan_.counters_.data() + plan_.counter_count_;
    std::array<uint8_t, internal::kMostCounters> events = {};
    for (const Metric& metric : metrics_) {
      if (KindOfTile(metric.module) != KindOfTile(kModule)) {
        return Refusal{Rule::kNoSuchTile, metric};
      }
      if (metric.module != kModule) continue;
      const unsigned first_event =
          first_events_[static_cast<size_t>(metric.signal)][static_cast<size_t>(metric.direction)];
      if (first_event == 0 && !internal::HasSignal(device_, metric)) {
        return Refusal{Rule::kNoSuchSignal, metric};
      }
      if (metric.channel >= channels_[static_cast<size_t>(metric.direction)] &&
          IsOfChannel(metric.signal)) {
        return Refusal{Rule::kNoSuchChannel, metric};
      }
      if (std::cmp_equal(next, facts_.counters)) return Refusal{Rule::kOutOfCounters, metric};
      const unsigned event =
          first_event != 0 ? ChannelEvent(metric, first_event) : OtherEvent(metric);
      if (event == 0) return Refusal{ShortageOf(metric), metric};
      events[next] = event;
      *counter++ = {tile_, static_cast<int>(next++), metric};
    }

    if (kModule >= Module::kCore) RouteBroadcasts();
    if (kModule == Module::kMemoryTile && selectors_[0].size() + selectors_[1].size() > 0) {
      Add(internal::kChannelSelect, channel_select_.raw(), Purpose::kChannelSelect, 0);
    }
    if (kModule != Module::kInterface && combo_inputs_ != ComboInputs()) {
      Add(events_.combo_inputs(), combo_inputs_.raw(), Purpose::kComboInputs, 0);
      Add(events_.combo_control(), combo_control_.raw(), Purpose::kComboControl, 0);
    }
    for (unsigned slot = 0; slot < slots_.size(); slot += 4) {
      Add(facts_.port_select + slot, static_cast<uint32_t>(port_selects_ >> 8 * slot),
          Purpose::kPortSelect, slot);
    }
    for (unsigned i = first; i < next; ++i) {
      Add(facts_.counter0 + (4 * i), 0, Purpose::kZeroCounter, i);
    }
    for (unsigned even = first / 2 * 2; even < next; even += 2) {
      const CounterControl both =
          internal::WithEvent(internal::WithEvent({}, 0, events[even]), 1, events[even + 1]);
      Add(facts_.control[even / 2], both.raw(), Purpose::kCounterControl, even);
      if (even == 0 && first == 1) write_[-1].mask = internal::WithEvent({}, 1, UINT8_MAX).raw();
    }
    plan_.counter_count_ += next - first;
    plan_.write_count_ = write_ - plan_.writes_.data();
    return std::nullopt;
  }

 private:
  static Rule ShortageOf(const Metric& metric) {
    if (internal::IsCombo(metric.signal)) return Rule::kCombosInUse;
    return kModule == Module::kMemoryTile ? Rule::kOutOfSelectors : Rule::kGroupInUse;
  }

  // These take what the event needs, and return 0 if that has run out.
  unsigned ChannelEvent(const Metric& metric, unsigned first_event) {
    const bool of_port = IsOfPort(metric.signal);
    if (kModule == Module::kMemoryTile && !of_port) {
      const unsigned selector =
          selectors_[static_cast<size_t>(metric.direction)].PlaceOf(metric.channel);
      if (selector == 2) return 0;
      channel_select_ =
          internal::WithChannel(channel_select_, metric.direction, selector, metric.channel);
      return first_event + selector;
    }
    const unsigned if_port = -static_cast<unsigned>(of_port);
    const unsigned slot =
        if_port &
        slots_.PlaceOf((2 * metric.channel) + static_cast<unsigned>(metric.direction), of_port);
    const internal::Port port = internal::PortOf(facts_, metric.direction, metric.channel);
    port_selects_ |= uint64_t{if_port & internal::WithPort({}, 0, port).raw()} << 8 * slot;
    return first_event + (4 * slot) +
           (~if_port &
            (metric.channel * facts_.dma.channel_steps[static_cast<size_t>(metric.direction)]));
  }

  unsigned DmaEvent(Metric metric, Signal signal) {
    metric.signal = signal;
    return ChannelEvent(metric, internal::DmaEvent(device_, metric, 0));
  }

  unsigned TraceEvent(const Metric& metric) {
    constexpr unsigned kFirstKey = 12;  // After those of six channels.
    const auto [port, state] = internal::TraceWatchOf(device_, metric);
    const unsigned slot = slots_.PlaceOf(kFirstKey + port.index - facts_.trace_port);
    port_selects_ |= uint64_t{internal::WithPort({}, 0, port).raw()} << 8 * slot;
    return internal::PortEvent(facts_, state, static_cast<int>(slot));
  }

  // Makes combo 0 or 1 join two events, unless it joins others.
  bool Join(int combo, unsigned left, unsigned right, uint32_t logic) {
    const ComboInputs inputs =
        *combo_inputs_.With<"Input">(2 * combo, left)->With<"Input">((2 * combo) + 1, right);
    if (combo_inputs_.Get<"Input">(2 * combo) != 0U && inputs != combo_inputs_) return false;
    combo_inputs_ = inputs;
    combo_control_ = *combo_control_.With<"Logic">(combo, logic);
    return left != 0;
  }

  unsigned ComboEvent(const Metric& metric) {
    const auto [of_stream, of_memory] = internal::FlowStallsOf(metric.direction);
    if (metric.signal == Signal::kLockAlone) {
      const unsigned lock = DmaEvent(metric, Signal::kLock);
      combo_control_ = *combo_control_.With<"Logic">(2, internal::kAndNot);
      return Join(0, lock, lock, internal::kAnd) && Join(1, DmaEvent(metric, of_memory),
                                                         DmaEvent(metric, of_stream), internal::kOr)
                 ? facts_.combo0 + 2
                 : 0;
    }
    // What the other module of the tile sees comes on a broadcast line.
    const unsigned lock = kModule == Module::kCore
                              ? internal::CoreEventOf(device_, Signal::kLockStall)
                              : facts_.broadcast0 + internal::BroadcastLineOf(Signal::kLockStall);
    const unsigned stall =
        facts_.dma.first == 0
            ? facts_.broadcast0 + internal::BackpressureLineOf(metric.channel)
            : DmaEvent(metric, metric.signal == Signal::kLockStarvation ? of_stream : of_memory);
    return Join(metric.channel, lock, stall, internal::kAnd) ? facts_.combo0 + metric.channel : 0;
  }

  unsigned OtherEvent(const Metric& metric) {
    if (kModule != Module::kInterface) {
      if (internal::IsOfTracePort(metric.signal)) return TraceEvent(metric);
      if (internal::IsCombo(metric.signal)) return ComboEvent(metric);
    }
    if (internal::IsBroadcast(device_, metric)) {
      return facts_.broadcast0 + internal::BroadcastLineOf(metric.signal);
    }
    const internal::PlainEvent plain = internal::PlainEventOf(device_, metric);
    if (metric.signal == Signal::kTotal) {
      for (const int end : {0, 1}) {
        Add(internal::FactsOf(device_).pc_event2 + (4 * end),
            internal::WholeProgramOf(device_)[end], Purpose::kProgramRange, end);
      }
    }
    if (plain.mask != 0) {
      for (const Write* write = plan_.writes_.data(); write != write_; ++write) {
        if (write->address == tile_address_ + events_.group(plain.group) &&
            write->value != plain.mask) {
          return 0;
        }
      }
      Add(events_.group(plain.group), plain.mask, Purpose::kGroupMask,
          static_cast<int>(metric.signal));
    }
    return plain.number;
  }

  // Events go between the core and the memory module, which is to its east, and no further.
  void RouteBroadcasts() {
    if (!internal::HasMemoryModule(device_)) return;
    BroadcastBlock all;
    BroadcastBlock own;
    const auto send = [&](Module from, int line, int event, Signal signal) {
      all = *all.With<"Line">(line, 1);
      if (from != kModule) return;
      own = *own.With<"Line">(line, 1);
      Add(events_.broadcast(line), event, Purpose::kBroadcast, static_cast<int>(signal));
    };
    for (const Signal stall :
         {Signal::kStreamStall, Signal::kCascadeStall, Signal::kLockStall, Signal::kMemoryStall}) {
      const auto wants = [&](const Metric& metric) {
        return (metric.signal == stall && internal::IsBroadcast(device_, metric)) ||
               (metric.signal == Signal::kLockStarvation && stall == Signal::kLockStall);
      };
      if (std::ranges::none_of(metrics_, wants)) continue;
      send(Module::kCore, internal::BroadcastLineOf(stall), internal::CoreEventOf(device_, stall),
           stall);
    }
    for (const uint8_t channel : {0, 1}) {
      const Metric combo = {Module::kCore, Signal::kLockBackpressure, Direction::kS2mm, channel};
      if (std::ranges::count(metrics_, combo) == 0) continue;
      const Metric stall = {Module::kMemory, Signal::kMemoryBackpressure, Direction::kS2mm};
      send(Module::kMemory, internal::BackpressureLineOf(channel),
           internal::DmaEvent(device_, stall, channel), stall.signal);
    }
    for (const Side side : {Side::kSouth, Side::kWest, Side::kNorth, Side::kEast}) {
      const bool faces_other = side == (kModule == Module::kCore ? Side::kEast : Side::kWest);
      const uint32_t open = faces_other ? own.raw() : 0;
      const auto index = static_cast<int>(side);
      if (all.raw() != open) {
        Add(events_.block(side), all.raw() & ~open, Purpose::kBlockBroadcasts, index);
      }
      if (open != 0) Add(events_.unblock(side), open, Purpose::kUnblockBroadcasts, index);
    }
  }

  void Add(uint32_t offset, uint32_t value, Purpose purpose, unsigned index) {
    *write_++ = {tile_address_ + offset,     value, UINT32_MAX, kModule, purpose,
                 static_cast<uint8_t>(index)};
  }

  TilePlan& plan_;
  const Device device_;
  const Tile tile_;
  const uint32_t tile_address_;
  const std::span<const Metric> metrics_;
  const internal::ModuleFacts& facts_ = internal::FactsOf(device_, kModule);
  const internal::EventRegisters events_{device_, kModule};
  const FirstEvents& first_events_ = kFirstEvents<kModule>[static_cast<size_t>(device_)];
  const std::array<int, 2> channels_ = {facts_.mm2s_channels, facts_.channels};  // By direction.

  Write* write_ = plan_.writes_.data() + plan_.write_count_;
  Places slots_;
  uint64_t port_selects_ = 0;        // Both words.
  std::array<Places, 2> selectors_;  // By direction.
  ChannelSelect channel_select_;
  ComboInputs combo_inputs_;
  ComboControl combo_control_;
};

[[gnu::flatten]] std::optional<Refusal> TilePlan::Make(Device device, Tile tile,
                                                       std::span<const Metric> metrics) {
  write_count_ = counter_count_ = 0;
  if (metrics.empty()) return std::nullopt;
  const Module kind = KindOfTile(metrics.front().module);
  const uint32_t address = AddressOf(device, {tile, 0}).value_or(1);  // No tile starts at 1.
  if (address == 1 || (tile.row == 0) != (kind == Module::kInterface)) {
    return Refusal{Rule::kNoSuchTile, metrics.front()};
  }
  if (kind == Module::kInterface) {
    return ModulePlanner<Module::kInterface>(*this, device, tile, address, metrics).Run();
  }
  if (kind == Module::kMemoryTile) {
    return ModulePlanner<Module::kMemoryTile>(*this, device, tile, address, metrics).Run();
  }
  const std::optional<Refusal> refusal =
      ModulePlanner<Module::kCore>(*this, device, tile, address, metrics).Run();
  return refusal ? refusal
                 : ModulePlanner<Module::kMemory>(*this, device, tile, address, metrics).Run();
}

}  // namespace pmukit::aie
