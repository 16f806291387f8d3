#include "pmukit/aie/setup.h"

#include <algorithm>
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

// The register that holds a counter's reset event, and the byte. The first such register serves
// the control registers before it, and each later one follows its own.
std::pair<uint32_t, int> ResetOf(const ModuleFacts& facts, int counter) {
  const uint32_t first = facts.control[0] + 8;
  const uint32_t control = facts.control[counter / 2];
  return control < first ? std::pair(first, counter) : std::pair(control + 4, counter % 2);
}

}  // namespace

bool Setup::IsKnownRegister(uint32_t address) const {
  const auto [tile, offset] = LocationOf(array_.device, address);
  return std::ranges::any_of(ModulesIn(array_, tile.row), [&, offset = offset](Module module) {
    const ModuleFacts& facts = FactsOf(array_.device, module);
    const EventRegisters events(module);
    for (int counter = 0; counter < facts.counters; counter += 2) {
      if (offset == ResetOf(facts, counter).first) return true;
    }
    return Within(offset, facts.counter0, facts.counters) || Within(offset, facts.port_select, 2) ||
           (offset != 0 && std::ranges::count(facts.control, offset) > 0) ||
           Within(offset, events.broadcast(0),
                  kBroadcastLines + 16) ||  // The blocks follow the lines.
           Within(offset, events.combo_inputs(), 2) ||
           Within(offset, events.group(0), 4) ||
           (module == Module::kMemoryTile && offset == internal::kChannelSelect) ||
           (module == Module::kCore && Within(offset, internal::kPcEvent2, 2));
  });
}

void Setup::Write(uint32_t address, std::optional<uint32_t> value, uint32_t mask, size_t line) {
  if (!IsKnownRegister(address)) return;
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
  const auto [offset, byte] = ResetOf(FactsOf(array_.device, counter.module), counter.index);
  return static_cast<int>(*CounterReset(Read(counter.tile, offset).value).Get<"Event">(byte));
}

Measurement Setup::Measure(const CounterId& counter) const {
  const std::optional<std::pair<int, int>> events = StartAndStop(counter);
  if (!events) return {};
  Measurement measurement = {.event = events->first};
  const int slot0_idle = FactsOf(array_.device, counter.module).slot0_idle;
  if (const auto index = IndexAmong(events->first, slot0_idle, 4 * internal::kSlotCount)) {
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
  for (int channel = 0; channel < facts.channels && !select.unknown; ++channel) {
    if (internal::PortOf(facts, direction, channel) == port) {
      return Metric{counter.module, signal, direction, static_cast<uint8_t>(channel)};
    }
  }
  return std::nullopt;
}

// A core's broadcasts reach its memory module unless they were blocked, and not unblocked since.
bool Setup::IsBlockedEastwards(Tile tile, int line) const {
  const EventRegisters core(Module::kCore);
  const Word block = Read(tile, core.block(EventRegisters::Side::kEast));
  const Word unblock = Read(tile, core.unblock(EventRegisters::Side::kEast));
  const auto names = [&](const Word& word) {
    return BroadcastBlock(word.value).Get<"Line">(line) == true;
  };
  return names(block) && !(names(unblock) && unblock.line >= block.line);
}

std::optional<Metric> Setup::MetricOf(const CounterId& counter, int event) const {
  const Device device = array_.device;
  const ModuleFacts& facts = FactsOf(device, counter.module);
  if (const auto index = IndexAmong(event, facts.slot0_idle, 4 * internal::kSlotCount)) {
    return PortMetric(counter, *index / 4, static_cast<Signal>(*index % 4));
  }
  const auto value_of = [&](uint32_t offset) { return Read(counter.tile, offset).value; };
  if (std::optional<Metric> metric = internal::DmaMetricOf(device, counter.module, event)) {
    if (counter.module != Module::kMemoryTile) return metric;
    metric->channel = internal::ChannelIn(ChannelSelect(value_of(internal::kChannelSelect)),
                                          metric->direction, metric->channel);
    return metric;
  }
  const std::optional<int> line = IndexAmong(event, facts.broadcast0, kBroadcastLines);
  for (const Signal signal : AllSignals().subspan(static_cast<size_t>(Signal::kDmaActivity))) {
    // A signal of a channel has four forms: two directions, on two channels.
    for (int form = 0; form < (IsOfChannel(signal) ? 4 : 1); ++form) {
      const Metric metric = {counter.module, signal, kDirections[form / 2],
                             static_cast<uint8_t>(form % 2)};
      if (line && internal::IsBroadcast(device, metric) &&
          !IsBlockedEastwards(counter.tile, *line) &&
          std::cmp_equal(
              Broadcast(value_of(EventRegisters(Module::kCore).broadcast(*line))).Get<"Event">(),
              internal::CoreEventOf(signal))) {
        return metric;
      }
      const internal::PlainEvent plain = internal::PlainEventOf(device, metric);
      if (plain.number != event) continue;
      if (plain.mask != 0 &&
          value_of(EventRegisters(counter.module).group(plain.group)) != plain.mask) {
        continue;
      }
      if (signal != Signal::kTotal ||
          (value_of(internal::kPcEvent2) == internal::kWholeProgram[0].raw() &&
           value_of(internal::kPcEvent2 + 4) == internal::kWholeProgram[1].raw())) {
        return metric;
      }
    }
  }
  return std::nullopt;
}

std::string Setup::ExplainEvent(const CounterId& counter, int event, int depth) const {
  constexpr int kMostDepth = 4;  // Combos and broadcasts can form a loop.
  const ModuleFacts& facts = FactsOf(array_.device, counter.module);
  const std::optional<Metric> metric = event == 0 ? std::nullopt : MetricOf(counter, event);
  if (metric && depth > 0) return NameOf(*metric);
  std::string text = absl::StrCat("event ", event);
  if (depth > kMostDepth) return text;

  if (const auto index = IndexAmong(event, facts.slot0_idle, 4 * internal::kSlotCount)) {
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
    const CounterId other = {counter.tile,
                             counter.module == Module::kCore ? Module::kMemory : Module::kCore};
    const Word source = Read(counter.tile, EventRegisters(other.module).broadcast(*line));
    const std::string carried =
        source.line == 0 ? "from elsewhere"
                         : ExplainEvent(other, Broadcast(source.value).Get<"Event">(), depth + 1);
    return depth > 0 && source.line != 0
               ? carried
               : absl::StrCat(text, " -> broadcast ", *line, " -> ", carried);
  }
  if (const auto combo = IndexAmong(event, facts.combo0, 3);
      combo && array_.device == Device::kAie2ps) {
    constexpr std::string_view kLogic[] = {" and ", " and not ", " or ", " (unknown logic) "};
    const EventRegisters events(counter.module);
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
