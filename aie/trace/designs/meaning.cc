#include "pmukit/aie/trace/designs/meaning.h"

#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "pmukit/aie/event_names.h"
#include "pmukit/aie/events.h"
#include "pmukit/aie/names.h"
#include "pmukit/aie/trace/decoding/registers.h"
#include "pmukit/aie/trace/designs/ports.h"

namespace pmukit::aie::trace::internal {
namespace {

using aie::internal::EventName;
using aie::internal::FactsOf;
using aie::internal::FindEvent;
using Severity = Finding::Severity;
using Word = Configuration::Word;

constexpr int kMostDepth = 4;  // Combos, edges and broadcasts can form a loop.

std::optional<int> IndexAmong(int event, std::optional<int> first, int count) {
  return first > 0 && event >= *first && event < *first + count ? std::optional(event - *first)
                                                                : std::nullopt;
}

// Follows one event of one module.
class Follower {
 public:
  Follower(const Configuration& configuration, Site site, int depth)
      : configuration_(configuration),
        device_(configuration.array().device),
        site_(site),
        at_(site.module),
        depth_(depth) {}

  Meaning Follow(int event) {
    const std::string name(EventName(device_, site_.module, event));
    meaning_.event = {event, name, name};
    if (name.empty()) {
      meaning_.event.name = meaning_.event.hardware_name = absl::StrCat("event ", event);
      meaning_.flaw = "the module has no such event";
    } else if (depth_ < kMostDepth) {
      Resolve(event);
    }
    return std::move(meaning_);
  }

 private:
  void Resolve(int event) {
    const auto among = [&](std::string_view first, int count) {
      return IndexAmong(event, FindEvent(device_, site_.module, first), count);
    };
    if (const auto index = among("PORT_IDLE_0", 4 * aie::internal::kSlotCount)) {
      FollowPort(*index / 4, static_cast<Signal>(*index % 4));
    } else if (const auto line = BroadcastLineOf(device_, site_.module, event)) {
      FollowBroadcast(*line);
    } else if (const auto edge = among("EDGE_DETECTION_EVENT_0", 2)) {
      FollowEdge(*edge);
    } else if (const auto combo = among("COMBO_EVENT_0", 3)) {
      FollowCombo(*combo, event - *combo);
    } else if (site_.module == Module::kMemoryTile) {
      if (const auto metric = aie::internal::DmaMetricOf(device_, site_.module, event))
        FollowChannel(*metric);
    } else if (site_.module == Module::kCore) {
      for (const Signal signal : AllSignals()) {
        const int number = aie::internal::PlainEventOf(device_, {Module::kCore, signal}).number;
        if (event != 0 && number == event && signal != Signal::kTotal)
          meaning_.event.signal = signal;
      }
    }
  }

  Word Read(uint32_t offset) const { return configuration_.Read(site_.tile, offset); }

  // The meaning of an event that this one is made from, whose flaw is this one's too.
  TracedEvent Source(Module module, int event) {
    Meaning source = Follower(configuration_, {site_.tile, module}, depth_ + 1).Follow(event);
    if (!source.flaw.empty()) Flaw(source.severity, std::move(source.flaw));
    return std::move(source.event);
  }

  void Flaw(Severity severity, std::string flaw) {
    meaning_.severity = severity;
    meaning_.flaw = std::move(flaw);
  }

  void FollowPort(int slot, Signal signal) {
    meaning_.event.signal = signal;
    if (const auto named = configuration_.slot_names.find({site_.tile, slot});
        named != configuration_.slot_names.end()) {
      meaning_.event.name = absl::StrCat(named->second, " ", aie::NameOf(signal));
      return;
    }
    const Word word = Read(FactsOf(device_, site_.module).port_select + (slot / 4 * 4));
    if (word.unknown) return;
    const Port port = aie::internal::PortIn(PortSelect(word.value), slot);
    const std::string name = PortName(device_, site_.module, port);
    const bool is_written = aie::internal::PortIn(PortSelect(word.written), slot).master;
    // A write of the whole word leaves zeros in the slots that it does not care for. Only on a
    // memory tile is that a DMA channel.
    const bool is_left_zero =
        word.written == UINT32_MAX && port == Port() && site_.module != Module::kMemoryTile;
    if (is_written) meaning_.event.name = absl::StrCat(name, " ", aie::NameOf(signal));
    if (is_written && !is_left_zero) return;
    Flaw(Severity::kError, absl::StrCat("port slot ", slot, " is not set, so it watches ", name));
  }

  void FollowChannel(const Metric& metric) {
    const Word word = Read(aie::internal::kChannelSelect);
    const auto channel_in = [&](uint32_t bits) {
      return aie::internal::ChannelIn(ChannelSelect(bits), metric.direction, metric.channel);
    };
    if (word.unknown) return;
    if (channel_in(word.written) == 0) {
      if (metric.channel == 0) return;
      return Flaw(Severity::kWarning, "no channel is selected for SEL1, so it watches channel 0");
    }
    meaning_.event.name = absl::StrCat(
        metric.direction == Direction::kS2mm ? "S2MM " : "MM2S ", channel_in(word.value), " ",
        absl::StrReplaceAll(aie::NameOf(metric.signal),
                            {{"_", " "}, {"lock", "lock stall"}, {"bd", "BD"}}));
  }

  // The two modules of a core's tile hear each other.
  void FollowBroadcast(int line) {
    if (site_.module != Module::kCore && site_.module != Module::kMemory) return;
    const Module other = site_.module == Module::kCore ? Module::kMemory : Module::kCore;
    const int event = configuration_.BroadcastAt({site_.tile, other}, line);
    if (event == 0) return;
    const TracedEvent source = Source(other, event);
    meaning_.event.name = source.name;
    meaning_.event.signal = source.signal;
  }

  void FollowEdge(int edge) {
    const Word word = Read(at_.edge_control());
    const EdgeControl control(word.value);
    const bool rising = *control.Get<"Rising">(edge);
    const bool falling = *control.Get<"Falling">(edge);
    if (word.unknown) return;
    if (!rising && !falling) {
      // IRON's default events for a memory module end with two of these. They mislead nobody.
      meaning_.never_fires = true;
      return Flaw(Severity::kWarning,
                  absl::StrCat("edge detector ", edge, " is not set up, so it never fires"));
    }
    meaning_.event.name = absl::StrCat(!falling  ? "rise of "
                                       : !rising ? "fall of "
                                                 : "edges of ",
                                       Source(site_.module, *control.Get<"Event">(edge)).name);
  }

  void FollowCombo(int combo, int combo0) {
    constexpr std::string_view kLogic[] = {" and ", " and not ", " or ", " or not "};
    const Word inputs = Read(at_.combo_inputs());
    const Word control = Read(at_.combo_control());
    if (inputs.unknown || control.unknown) return;
    const auto input = [&](int side) -> int {
      return combo == 2 ? combo0 + side
                        : *ComboInputs(inputs.value).Get<"Input">((2 * combo) + side);
    };
    if (inputs.value == 0 || (input(0) == 0 && input(1) == 0)) {
      return Flaw(Severity::kError, absl::StrCat("combo ", combo, " has no inputs"));
    }
    const std::string left = Source(site_.module, input(0)).name;
    const std::string name =
        absl::StrCat(left, kLogic[*ComboControl(control.value).Get<"Logic">(combo)],
                     Source(site_.module, input(1)).name);
    meaning_.event.name = depth_ == 0 ? name : absl::StrCat("(", name, ")");
  }

  const Configuration& configuration_;
  Device device_;
  Site site_;
  TraceRegisters at_;
  int depth_;
  Meaning meaning_;
};

}  // namespace

Meaning MeaningOf(const Configuration& configuration, Site site, int event) {
  return Follower(configuration, site, 0).Follow(event);
}

std::optional<int> BroadcastLineOf(Device device, Module module, int event) {
  return IndexAmong(event, FactsOf(device, module).broadcast0, kBroadcastLines);
}

UnitSetup SetupAt(const Configuration& configuration, Site site) {
  const TraceRegisters at(site.module);
  const Control0 control(configuration.Read(site.tile, at.control0()).value);
  const TimerControl timer(configuration.Read(site.tile, at.timer_control()).value);
  UnitSetup setup = {
      .tile = site.tile, .module = site.module, .unplaced = configuration.UnplacedAt(site.tile)};
  if (site.module == Module::kCore && control.Get<"Mode">() < std::size(kModes)) {
    setup.mode = static_cast<Mode>(control.Get<"Mode">());
  }
  const Word packet = configuration.Read(site.tile, at.control1());
  if (!packet.unknown && Control1(packet.written).Get<"Type">() != 0) {
    setup.packet_type = Control1(packet.value).Get<"Type">();
  }
  if (!packet.unknown && Control1(packet.written).Get<"Id">() != 0) {
    setup.packet_id = Control1(packet.value).Get<"Id">();
  }
  setup.start_resets_timer =
      control.Get<"Start">() != 0 && timer.Get<"ResetEvent">() == control.Get<"Start">();
  for (int position = 0; position < kPositions; ++position) {
    const Word word = configuration.Read(site.tile, at.events(position));
    const int event = *Events(word.value).Get<"Event">(position % 4);
    if (event != 0) setup.events[position] = MeaningOf(configuration, site, event).event;
  }
  return setup;
}

}  // namespace pmukit::aie::trace::internal
