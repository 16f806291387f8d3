#include "pmukit/aie/ct/repair.h"

#include <algorithm>
#include <array>
#include <optional>

#include "pmukit/aie/events.h"
#include "pmukit/aie/registers.h"

namespace pmukit::aie::ct::internal {
namespace {

namespace hardware = aie::internal;

// The place that already holds `value`, else `own` if that is free, else the first free one.
template <typename T, size_t kCount>
std::optional<int> Claim(std::array<std::optional<T>, kCount>& places, T value,
                         std::optional<int> own) {
  auto place = std::ranges::find(places, std::optional(value));
  if (own && (places[*own] == value || (place == places.end() && !places[*own]))) {
    place = places.begin() + *own;
  }
  if (place == places.end()) place = std::ranges::find(places, std::optional<T>());
  if (place == places.end()) return std::nullopt;
  *place = value;
  return static_cast<int>(place - places.begin());
}

class Repairer {
 public:
  Repairer(const Setup& setup, Tile tile, Module module)
      : setup_(setup), tile_(tile), module_(module) {}

  std::map<uint32_t, uint32_t> Run(std::span<const Counter> wanted) {
    for (int index = 0; index < facts_.counters; ++index) {
      if (std::ranges::count(wanted, index, &Counter::index) == 0) {
        Keep(setup_.Measure({tile_, module_, index}));
      }
    }
    for (const Counter& counter : wanted) {
      const Metric& metric = counter.metric;
      if (!hardware::HasSignal(device_, metric) || hardware::IsCombo(metric.signal) ||
          metric.channel >= facts_.ChannelsOf(metric.direction)) {
        return {};
      }
      const std::optional<int> event =
          EventFor(metric, setup_.Measure({tile_, module_, counter.index}));
      if (!event) return {};
      uint32_t& control = Word(facts_.control[counter.index / 2]);
      control = hardware::WithEvent(CounterControl(control), counter.index, *event).raw();
    }
    if (std::ranges::any_of(wanted, [](const Counter& counter) {
          return IsOfPort(counter.metric.signal) || hardware::IsOfTracePort(counter.metric.signal);
        })) {
      for (int slot = 0; slot < facts_.slots; ++slot) {
        uint32_t& select = Word(facts_.port_select + (slot / 4 * 4));
        if (slot % 4 == 0) select = 0;
        select =
            hardware::WithPort(PortSelect(select), slot, slots_[slot].value_or(hardware::Port()))
                .raw();
      }
    }
    std::erase_if(words_, [&](const auto& word) {
      return aie::internal::WordAt(setup_, tile_, word.first).value == word.second;
    });
    return words_;
  }

 private:
  uint32_t& Word(uint32_t offset) {
    return words_.try_emplace(offset, aie::internal::WordAt(setup_, tile_, offset).value)
        .first->second;
  }

  // The selector that a memory tile's DMA event goes through.
  std::optional<int> SelectorOf(const Metric& metric, std::optional<int> event) const {
    for (const int selector : {0, 1}) {
      if (hardware::DmaEvent(device_, metric, selector) == event) return selector;
    }
    return std::nullopt;
  }

  void Keep(const Measurement& other) {
    if (other.slot) {
      slots_[*other.slot] = hardware::PortIn(
          PortSelect(Word(facts_.port_select + (*other.slot / 4 * 4))), *other.slot);
    } else if (const auto selector =
                   other.metric ? SelectorOf(*other.metric, other.event) : std::nullopt) {
      selectors_[static_cast<size_t>(other.metric->direction)][*selector] = other.metric->channel;
    }
  }

  std::optional<int> EventFor(const Metric& metric, const Measurement& now) {
    if (IsOfPort(metric.signal)) {
      const auto slot =
          Claim(slots_, hardware::PortOf(facts_, metric.direction, metric.channel), now.slot);
      return slot ? std::optional(hardware::PortEvent(facts_, metric.signal, *slot)) : std::nullopt;
    }
    if (hardware::IsOfTracePort(metric.signal)) {
      const auto [port, state] = hardware::TraceWatchOf(device_, metric);
      const auto slot = Claim(slots_, port, now.slot);
      return slot ? std::optional(hardware::PortEvent(facts_, state, *slot)) : std::nullopt;
    }
    if (module_ == Module::kMemoryTile && IsOfChannel(metric.signal)) {
      const auto selector = Claim(selectors_[static_cast<size_t>(metric.direction)], metric.channel,
                                  SelectorOf(metric, now.event));
      if (!selector) return std::nullopt;
      uint32_t& select = Word(hardware::kChannelSelect);
      select =
          hardware::WithChannel(ChannelSelect(select), metric.direction, *selector, metric.channel)
              .raw();
      return hardware::DmaEvent(device_, metric, *selector);
    }
    if (hardware::IsBroadcast(device_, metric)) {
      const int line = hardware::BroadcastLineOf(metric.signal);
      Word(hardware::EventRegisters(device_, Module::kCore).broadcast(line)) =
          hardware::CoreEventOf(device_, metric.signal);
      return facts_.broadcast0 + line;
    }
    const hardware::PlainEvent plain = hardware::PlainEventOf(device_, metric);
    if (plain.mask != 0)
      Word(hardware::EventRegisters(device_, module_).group(plain.group)) = plain.mask;
    for (const int end : {0, 1}) {
      if (metric.signal == Signal::kTotal) {
        Word(hardware::FactsOf(device_).pc_event2 + (4 * end)) =
            hardware::WholeProgramOf(device_)[end];
      }
    }
    return plain.number != 0 ? plain.number : hardware::DmaEvent(device_, metric, metric.channel);
  }

  const Setup& setup_;
  const Tile tile_;
  const Module module_;
  const Device device_ = setup_.array().device;
  const hardware::ModuleFacts& facts_ = hardware::FactsOf(device_, module_);

  std::array<std::optional<hardware::Port>, hardware::kSlotCount> slots_;
  std::array<std::array<std::optional<uint8_t>, 2>, 2> selectors_;  // By direction.
  std::map<uint32_t, uint32_t> words_;
};

}  // namespace

std::map<uint32_t, uint32_t> Repair(const Setup& setup, std::span<const Counter> wanted) {
  return Repairer(setup, wanted.front().tile, wanted.front().metric.module).Run(wanted);
}

}  // namespace pmukit::aie::ct::internal
