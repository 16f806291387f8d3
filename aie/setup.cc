#include "pmukit/aie/setup.h"

#include <algorithm>
#include <bit>
#include <span>

#include "absl/strings/str_cat.h"
#include "pmukit/aie/events.h"
#include "pmukit/aie/names.h"
#include "pmukit/aie/registers.h"

namespace pmukit::aie {
namespace {

using internal::EventRegisters;
using internal::FactsOf;
using internal::ModuleFacts;

constexpr Direction kDirections[] = {Direction::kMm2s, Direction::kS2mm};
constexpr int kBroadcastLines = 16;

std::span<const Module> ModulesIn(const Array& array, int row) {
  static constexpr Module kModules[] = {Module::kInterface, Module::kMemoryTile, Module::kCore,
                                        Module::kMemory};
  if (row >= array.first_core_row) return std::span(kModules).subspan(2);
  return std::span(kModules).subspan(row == 0 ? 0 : 1, 1);
}

bool Within(uint32_t offset, uint32_t start, uint32_t words) {
  return start != 0 && offset % 4 == 0 && offset - start < 4 * words;
}

// The place of `event` among `count` events that start at `first`.
std::optional<int> IndexAmong(int event, int first, int count) {
  return first != 0 && event >= first && event < first + count ? std::optional(event - first)
                                                               : std::nullopt;
}

// A port event's place among those of the module: four for each slot.
std::optional<int> PortIndexOf(const ModuleFacts& facts, int event) {
  return facts.port_select == 0 ? std::nullopt
                                : IndexAmong(event, facts.slot0_idle, 4 * facts.slots);
}

std::optional<int> ComboOf(Device device, Module module, int event) {
  return FactsOf(device).combo_control == 0 ? std::nullopt
                                            : IndexAmong(event, FactsOf(device, module).combo0, 3);
}

CounterId OtherModuleOf(const CounterId& counter) {
  return {counter.tile, counter.module == Module::kCore ? Module::kMemory : Module::kCore};
}

bool IsEventRegister(Device device, Module module, uint32_t offset) {
  constexpr int kGroups = 12;
  const EventRegisters events(device, module);
  if (events.base == 0) return false;
  // The blocks follow the lines.
  const bool of_broadcast = Within(offset, events.broadcast(0), kBroadcastLines + 16);
  return (of_broadcast && FactsOf(device, module).broadcast0 != 0) ||
         Within(offset, events.group(0), kGroups) ||
         (FactsOf(device).combo_control != 0 &&
          (offset == events.combo_inputs() || offset == events.combo_control()));
}

// The register that holds a counter's reset event, and the byte. The first such register serves
// the control registers before it, and each later one follows its own.
std::pair<uint32_t, int> ResetOf(const ModuleFacts& facts, int counter) {
  const uint32_t first = facts.control[0] + 8;
  const uint32_t control = facts.control[counter / 2];
  return control < first ? std::pair(first, counter) : std::pair(control + 4, counter % 2);
}

}  // namespace

bool internal::IsCountingRegister(const Array& array, uint32_t address) {
  const auto [tile, offset] = LocationOf(array.device, address);
  return std::ranges::any_of(ModulesIn(array, tile.row), [&, offset = offset](Module module) {
    const ModuleFacts& facts = FactsOf(array.device, module);
    const internal::DeviceFacts& device = FactsOf(array.device);
    if (facts.counters == 0) return false;
    if (Within(offset, facts.counter0, facts.counters) || Within(offset, facts.port_select, 2)) {
      return true;
    }
    for (int counter = 0; counter < facts.counters; counter += 2) {
      if (offset == facts.control[counter / 2] ||
          (device.has_known_resets && offset == ResetOf(facts, counter).first)) {
        return true;
      }
    }
    return IsEventRegister(array.device, module, offset) ||
           (module == Module::kMemoryTile && offset == internal::kChannelSelect) ||
           (module == Module::kCore && Within(offset, device.pc_event2, 2));
  });
}

internal::WrittenWord internal::WordAt(const Setup& setup, Tile tile, uint32_t offset) {
  return setup.Read(tile, offset);
}

void Setup::Write(uint32_t address, std::optional<uint32_t> value, uint32_t mask, size_t line) {
  if (!internal::IsCountingRegister(array_, address)) return;
  Word& word = words_[address];
  word = {(word.value & ~mask) | (value.value_or(0) & mask), line,
          !value || (word.unknown && mask != UINT32_MAX)};
}

Setup::Word Setup::Read(Tile tile, uint32_t offset) const {
  const auto found = words_.find(AddressOf(array_.device, {tile, offset}).value_or(0));
  return found == words_.end() ? Word() : found->second;
}

std::optional<CounterId> Setup::CounterAt(uint32_t address) const {
  const auto [tile, offset] = LocationOf(array_.device, address);
  for (const Module module : ModulesIn(array_, tile.row)) {
    const ModuleFacts& facts = FactsOf(array_.device, module);
    if (Within(offset, facts.counter0, facts.counters)) {
      return CounterId{tile, module, static_cast<int>((offset - facts.counter0) / 4)};
    }
  }
  return std::nullopt;
}

std::optional<std::pair<int, int>> Setup::StartAndStop(const CounterId& counter) const {
  const ModuleFacts& facts = FactsOf(array_.device, counter.module);
  const Word word = Read(counter.tile, facts.control[counter.index / 2]);
  const auto events = [half = counter.index % 2](auto control) {
    return std::pair<int, int>(*control.template Get<"Start">(half),
                               *control.template Get<"Stop">(half));
  };
  const std::pair<int, int> both = facts.narrow_events ? events(NarrowCounterControl(word.value))
                                                       : events(CounterControl(word.value));
  return word.unknown || both.first == 0 ? std::nullopt : std::optional(both);
}

int Setup::ResetEvent(const CounterId& counter) const {
  if (!FactsOf(array_.device).has_known_resets) return 0;
  const auto [offset, byte] = ResetOf(FactsOf(array_.device, counter.module), counter.index);
  return static_cast<int>(*CounterReset(Read(counter.tile, offset).value).Get<"Event">(byte));
}

Measurement Setup::Measure(const CounterId& counter) const {
  const std::optional<std::pair<int, int>> events = StartAndStop(counter);
  if (!events) return {};
  Measurement measurement = {.event = events->first};
  if (const auto index = PortIndexOf(FactsOf(array_.device, counter.module), events->first)) {
    measurement.slot = *index / 4;
  }
  if (events->first == events->second && ResetEvent(counter) == 0) {
    measurement.metric = MetricOf(counter, events->first);
  }
  return measurement;
}

std::optional<Metric> Setup::PortMetric(const CounterId& counter, int slot, Signal signal) const {
  const ModuleFacts& facts = FactsOf(array_.device, counter.module);
  const Word select = Read(counter.tile, facts.port_select + (slot / 4 * 4));
  const internal::Port port = internal::PortIn(PortSelect(select.value), slot);
  const Direction direction = port.master ? Direction::kS2mm : Direction::kMm2s;
  if (select.unknown) return std::nullopt;
  for (int channel = 0; channel < facts.ChannelsOf(direction); ++channel) {
    if (internal::PortOf(facts, direction, channel) == port) {
      return Metric{counter.module, signal, direction, static_cast<uint8_t>(channel)};
    }
  }
  for (const Signal of_trace : AllSignals()) {
    if (!internal::IsOfTracePort(of_trace) || port == internal::Port()) continue;
    const internal::TraceWatch watch =
        internal::TraceWatchOf(array_.device, {counter.module, of_trace});
    if (watch.port == port && watch.state == signal) return Metric{counter.module, of_trace};
  }
  return std::nullopt;
}

// A broadcast reaches the tile's other module unless it was blocked, and not unblocked since.
bool Setup::IsBlockedFromOther(const CounterId& sender, int line) const {
  const EventRegisters events(array_.device, sender.module);
  const auto side =
      sender.module == Module::kCore ? EventRegisters::Side::kEast : EventRegisters::Side::kWest;
  const Word block = Read(sender.tile, events.block(side));
  const Word unblock = Read(sender.tile, events.unblock(side));
  const auto names = [&](const Word& word) {
    return BroadcastBlock(word.value).Get<"Line">(line) == true;
  };
  return names(block) && !(names(unblock) && unblock.line >= block.line);
}

std::optional<Metric> Setup::PlainMetric(const CounterId& counter, int event) const {
  const Device device = array_.device;
  const std::optional<Signal> signal = internal::PlainSignalOf(device, counter.module, event);
  if (!signal) return std::nullopt;
  const Metric metric = {counter.module, *signal};
  if (signal == Signal::kTotal) {
    const uint32_t start = FactsOf(device).pc_event2;
    const std::array range = {Read(counter.tile, start).value, Read(counter.tile, start + 4).value};
    return range == internal::WholeProgramOf(device) ? std::optional(metric) : std::nullopt;
  }
  const internal::PlainEvent plain = internal::PlainEventOf(device, metric);
  if (plain.group == 0) return metric;
  const Word mask = Read(counter.tile, EventRegisters(device, counter.module).group(plain.group));
  if (mask.unknown) return std::nullopt;
  if (plain.mask == 0) {
    constexpr int kBanks = 16;
    const int bank = std::countr_zero(mask.value);
    if (counter.module == Module::kMemoryTile && signal == Signal::kConflictGroup &&
        std::has_single_bit(mask.value) && bank < kBanks) {
      return Metric{counter.module,
                    static_cast<Signal>(static_cast<int>(Signal::kBank0Conflict) + bank)};
    }
    return mask.line == 0 || mask.value != 0 ? std::optional(metric) : std::nullopt;
  }
  // A signal of a channel has four forms: two directions, on two channels.
  for (int form = 0; form < (IsOfChannel(*signal) ? 4 : 1); ++form) {
    const Metric one = {counter.module, *signal, kDirections[form / 2],
                        static_cast<uint8_t>(form % 2)};
    if (internal::PlainEventOf(device, one).mask == mask.value) return one;
  }
  return std::nullopt;
}

// What is behind an event that is neither of a port nor a combo. A broadcast is followed to the
// tile's other module.
std::optional<Metric> Setup::SourceOf(CounterId counter, int event) const {
  const Device device = array_.device;
  const auto line = IndexAmong(event, FactsOf(device, counter.module).broadcast0, kBroadcastLines);
  if (line && counter.module >= Module::kCore) {
    counter = OtherModuleOf(counter);
    if (IsBlockedFromOther(counter, *line)) return std::nullopt;
    const Word source = Read(counter.tile, EventRegisters(device, counter.module).broadcast(*line));
    event = static_cast<int>(Broadcast(source.value).Get<"Event">());
  }
  std::optional<Metric> metric = internal::DmaMetricOf(device, counter.module, event);
  if (!metric) return PlainMetric(counter, event);
  if (counter.module != Module::kMemoryTile) return metric;
  const Word select = Read(counter.tile, internal::kChannelSelect);
  metric->channel =
      internal::ChannelIn(ChannelSelect(select.value), metric->direction, metric->channel);
  return select.unknown ? std::nullopt : metric;
}

std::optional<Metric> Setup::ComboMetric(const CounterId& counter, int combo) const {
  const EventRegisters events(array_.device, counter.module);
  const ComboInputs inputs(Read(counter.tile, events.combo_inputs()).value);
  const ComboControl control(Read(counter.tile, events.combo_control()).value);
  const auto input = [&](int i) {
    return SourceOf(counter, static_cast<int>(*inputs.Get<"Input">(i)));
  };
  const auto joins = [&](int which, uint32_t logic, const Metric& one, const Metric& other) {
    const std::optional<Metric> left = input(2 * which);
    const std::optional<Metric> right = input((2 * which) + 1);
    return control.Get<"Logic">(which) == logic &&
           ((left == one && right == other) || (left == other && right == one));
  };
  const auto with = [](Metric metric, Signal signal) {
    metric.signal = signal;
    return metric;
  };
  if (combo == 2) {
    const std::optional<Metric> lock = input(0);
    if (!lock || lock->signal != Signal::kLock) return std::nullopt;
    const auto [of_stream, of_memory] = internal::FlowStallsOf(lock->direction);
    if (control.Get<"Logic">(2) != internal::kAndNot ||
        !(joins(0, internal::kAnd, *lock, *lock) || joins(0, internal::kOr, *lock, *lock)) ||
        !joins(1, internal::kOr, with(*lock, of_stream), with(*lock, of_memory))) {
      return std::nullopt;
    }
    return with(*lock, Signal::kLockAlone);
  }
  for (const std::optional<Metric>& stall : {input(2 * combo), input((2 * combo) + 1)}) {
    if (!stall || !joins(combo, internal::kAnd, {Module::kCore, Signal::kLockStall}, *stall))
      continue;
    const bool starves = stall->signal == Signal::kStreamStarvation;
    if (!starves && stall->signal != Signal::kMemoryBackpressure) continue;
    return Metric{counter.module, starves ? Signal::kLockStarvation : Signal::kLockBackpressure,
                  stall->direction, stall->channel};
  }
  return std::nullopt;
}

std::optional<Metric> Setup::MetricOf(const CounterId& counter, int event) const {
  if (const auto index = PortIndexOf(FactsOf(array_.device, counter.module), event)) {
    return PortMetric(counter, *index / 4, static_cast<Signal>(*index % 4));
  }
  if (const auto combo = ComboOf(array_.device, counter.module, event)) {
    return ComboMetric(counter, *combo);
  }
  std::optional<Metric> metric = SourceOf(counter, event);
  if (!metric || metric->module == counter.module) return metric;
  metric->module = counter.module;
  return internal::IsBroadcast(array_.device, *metric) ? metric : std::nullopt;
}

std::string Setup::ExplainEvent(const CounterId& counter, int event, int depth) const {
  constexpr int kMostDepth = 4;  // Combos and broadcasts can form a loop.
  const ModuleFacts& facts = FactsOf(array_.device, counter.module);
  const std::optional<Metric> metric = event == 0 ? std::nullopt : MetricOf(counter, event);
  if (metric && depth > 0) return NameOf(*metric);
  std::string text = absl::StrCat("event ", event);
  if (depth > kMostDepth) return text;

  if (metric && metric->signal == Signal::kDmaActivity) {
    const bool mm2s = metric->direction == Direction::kMm2s;
    return absl::StrCat(
        text, " -> the DMA group -> ", mm2s ? "mm2s" : "s2mm", metric->channel,
        mm2s ? " waits for its stream or for memory" : " waits for a lock or for memory");
  }
  if (const auto index = PortIndexOf(facts, event)) {
    const int slot = *index / 4;
    const Word select = Read(counter.tile, facts.port_select + (slot / 4 * 4));
    const internal::Port port = internal::PortIn(PortSelect(select.value), slot);
    absl::StrAppend(&text, " -> ", NameOf(static_cast<Signal>(*index % 4)), " on slot ", slot,
                    select.line == 0 ? " (never selected)" : "", " -> ",
                    port.master ? "master" : "slave", " port ", port.index);
    return metric ? text : text + ", which is no DMA channel's";
  }
  if (const auto line = IndexAmong(event, facts.broadcast0, kBroadcastLines);
      line && counter.module >= Module::kCore) {
    const CounterId other = OtherModuleOf(counter);
    const Word source =
        Read(counter.tile, EventRegisters(array_.device, other.module).broadcast(*line));
    const std::string carried =
        source.line == 0 ? "from elsewhere"
                         : ExplainEvent(other, Broadcast(source.value).Get<"Event">(), depth + 1);
    return depth > 0 && source.line != 0
               ? carried
               : absl::StrCat(text, " -> broadcast ", *line, " -> ", carried);
  }
  if (const auto combo = ComboOf(array_.device, counter.module, event)) {
    constexpr std::string_view kLogic[] = {" and ", " and not ", " or ", " (unknown logic) "};
    const EventRegisters events(array_.device, counter.module);
    const ComboInputs inputs(Read(counter.tile, events.combo_inputs()).value);
    const auto input = [&](int side) {
      return ExplainEvent(
          counter, *combo == 2 ? facts.combo0 + side : *inputs.Get<"Input">((2 * *combo) + side),
          depth + 1);
    };
    const uint32_t logic =
        *ComboControl(Read(counter.tile, events.combo_control()).value).Get<"Logic">(*combo);
    return absl::StrCat(text, " -> (", input(0), kLogic[logic], input(1), ")");
  }
  return text;
}

std::string Setup::Explain(const CounterId& counter) const {
  const std::optional<std::pair<int, int>> events = StartAndStop(counter);
  if (!events) return "never set up";
  const int reset = ResetEvent(counter);
  const std::string zeroed = reset == 0 ? "" : ", zeroed by " + ExplainEvent(counter, reset, 1);
  if (events->first == events->second) return ExplainEvent(counter, events->first, 0) + zeroed;
  return absl::StrCat("the cycles from ", ExplainEvent(counter, events->first, 1), " to ",
                      ExplainEvent(counter, events->second, 1), zeroed);
}

}  // namespace pmukit::aie
