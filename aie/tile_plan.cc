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

constexpr size_t kSignalCount = static_cast<size_t>(Signal::kLockGroup) + 1;

// The event of each port or DMA signal on slot or selector 0, by device, module, signal and
// direction; otherwise 0. With it, such a metric costs no branch that depends on its signal.
constexpr auto kFirstEvents = [] {
  std::array<std::array<std::array<std::array<uint8_t, 2>, kSignalCount>, 4>, 4> events = {};
  for (size_t i = 0; i < 16 * kSignalCount * 2; ++i) {
    const size_t signal = i / 32;
    const auto device = static_cast<Device>(i % 4);
    const Metric metric = {static_cast<Module>(i / 4 % 4), static_cast<Signal>(signal),
                           static_cast<Direction>(i / 16 % 2)};
    if (!internal::HasSignal(device, metric)) continue;
    events[i % 4][i / 4 % 4][signal][i / 16 % 2] =
        IsOfPort(metric.signal)
            ? internal::PortEvent(internal::FactsOf(device, metric.module), metric.signal, 0)
            : internal::DmaEvent(device, metric, 0);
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
      first = std::max<ptrdiff_t>(
          facts_.counters - std::ranges::count(metrics_, kModule, &Metric::module), 0);
    }
    unsigned next = first;
    Counter* counter = plan_.counters_.data() + plan_.counter_count_;
    uint64_t events = 0;  // A byte for each counter.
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
      if (metric.channel >= facts_.channels && IsOfChannel(metric.signal)) {
        return Refusal{Rule::kNoSuchChannel, metric};
      }
      if (std::cmp_equal(next, facts_.counters)) return Refusal{Rule::kOutOfCounters, metric};
      const uint64_t event =
          first_event != 0 ? ChannelEvent(metric, first_event) : OtherEvent(metric);
      if (event == 0) {
        return Refusal{kModule == Module::kMemoryTile ? Rule::kOutOfSelectors : Rule::kGroupInUse,
                       metric};
      }
      events |= event << 8 * next;
      *counter++ = {tile_, static_cast<int>(next++), metric};
    }

    if (kModule >= Module::kCore) RouteBroadcasts();
    if (kModule == Module::kMemoryTile && selectors_[0].size() + selectors_[1].size() > 0) {
      Add(internal::kChannelSelect, channel_select_.raw(), Purpose::kChannelSelect, 0);
    }
    for (unsigned slot = 0; slot < slots_.size(); slot += 4) {
      Add(facts_.port_select + slot, static_cast<uint32_t>(port_selects_ >> 8 * slot),
          Purpose::kPortSelect, slot);
    }
    for (unsigned i = first; i < next; ++i) {
      Add(facts_.counter0 + (4 * i), 0, Purpose::kZeroCounter, i);
    }
    for (unsigned even = first / 2 * 2; even < next; even += 2) {
      const CounterControl one =
          internal::WithEvent({}, 0, static_cast<uint8_t>(events >> 8 * even));
      const CounterControl both =
          internal::WithEvent(one, 1, static_cast<uint8_t>(events >> 8 * (even + 1)));
      Add(facts_.control[even / 2], both.raw(), Purpose::kCounterControl, even);
      if (even == 0 && first == 1) write_[-1].mask = internal::WithEvent({}, 1, UINT8_MAX).raw();
    }
    plan_.counter_count_ += next - first;
    plan_.write_count_ = write_ - plan_.writes_.data();
    return std::nullopt;
  }

 private:
  // These two take what the event needs, and return 0 if that has run out.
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
    return first_event + (4 * slot) + (~if_port & metric.channel);
  }

  unsigned OtherEvent(const Metric& metric) {
    if (internal::IsBroadcast(device_, metric)) {
      return facts_.broadcast0 + internal::BroadcastLineOf(metric.signal);
    }
    const internal::PlainEvent plain = internal::PlainEventOf(device_, metric);
    if (metric.signal == Signal::kTotal) {
      for (const int end : {0, 1}) {
        Add(internal::kPcEvent2 + (4 * end), internal::kWholeProgram[end].raw(),
            Purpose::kProgramRange, end);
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

  // The stalls go from the core to the memory module, which is to its east, and no further.
  void RouteBroadcasts() {
    BroadcastBlock lines;
    for (const Signal stall :
         {Signal::kStreamStall, Signal::kCascadeStall, Signal::kLockStall, Signal::kMemoryStall}) {
      const auto wants = [&](const Metric& metric) {
        return metric.signal == stall && internal::IsBroadcast(device_, metric);
      };
      if (std::ranges::none_of(metrics_, wants)) continue;
      const int line = internal::BroadcastLineOf(stall);
      lines = *lines.With<"Line">(line, 1);
      if (kModule != Module::kCore) continue;
      Add(events_.broadcast(line), internal::CoreEventOf(stall), Purpose::kBroadcast,
          static_cast<int>(stall));
    }
    if (lines == BroadcastBlock()) return;
    for (const Side side : {Side::kSouth, Side::kWest, Side::kNorth, Side::kEast}) {
      const bool open = kModule == Module::kCore && side == Side::kEast;
      Add(open ? events_.unblock(side) : events_.block(side), lines.raw(),
          open ? Purpose::kUnblockBroadcasts : Purpose::kBlockBroadcasts, static_cast<int>(side));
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
  const internal::EventRegisters events_{kModule};
  const std::array<std::array<uint8_t, 2>, kSignalCount>& first_events_ =
      kFirstEvents[static_cast<size_t>(device_)][static_cast<size_t>(kModule)];

  Write* write_ = plan_.writes_.data() + plan_.write_count_;
  Places slots_;
  uint64_t port_selects_ = 0;        // Both words.
  std::array<Places, 2> selectors_;  // By direction.
  ChannelSelect channel_select_;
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
