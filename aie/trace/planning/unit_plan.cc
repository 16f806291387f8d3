#include "pmukit/aie/trace/planning/unit_plan.h"

#include <algorithm>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "pmukit/aie/event_names.h"
#include "pmukit/aie/events.h"
#include "pmukit/aie/names.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/common/text/names.h"
#include "pmukit/common/text/quote.h"
#include "re2/re2.h"

namespace pmukit::aie::trace::internal {
namespace {

using aie::internal::EventName;
using aie::internal::FactsOf;
using aie::internal::FindEvent;
using aie::internal::ParseEvent;
using pmukit::internal::Quoted;
using pmukit::internal::SameName;

constexpr size_t kSelectors = 2;
constexpr size_t kEdges = 2;

absl::Status Refuse(const auto&... cause) {
  return absl::InvalidArgumentError(absl::StrCat(cause...));
}

absl::StatusOr<Signal> ParseChannelSignal(std::string_view name) {
  if (SameName(name, "lock stall")) return Signal::kLock;
  std::vector<std::string> names;
  for (const Signal signal : AllSignals()) {
    if (signal < Signal::kDmaActivity) names.emplace_back(NameOf(signal));
  }
  PMUKIT_ASSIGN_OR_RETURN(const size_t index,
                          pmukit::internal::FindName("state of a port or channel", name, names));
  return AllSignals()[index];
}

absl::Status ParseNamed(Device device, std::string_view name, WantedEvent& event) {
  static constexpr LazyRE2 kNeedsSetUp = {
      R"((STREAM_SWITCH_)?PORT_[A-Z]+_\d|(EDGE_DETECTION|COMBO)_EVENT_\d|NONE)"};
  if (event.module == Module::kCore && !FindEvent(device, Module::kCore, name) &&
      FindEvent(device, Module::kMemory, name)) {
    event.module = Module::kMemory;
  }
  PMUKIT_ASSIGN_OR_RETURN(event.number, ParseEvent(device, event.module, name));
  const bool names_selector = event.module == Module::kMemoryTile &&
                              aie::internal::DmaMetricOf(device, event.module, event.number);
  if (!names_selector &&
      !RE2::FullMatch(EventName(device, event.module, event.number), *kNeedsSetUp)) {
    return absl::OkStatus();
  }
  return Refuse(Quoted(name), " does not say what it watches; name that, as in s2mm0.running, ",
                "mm2s1.finished_bd, north2.master.stalled or rise_of.LOCK_STALL");
}

// The index of the item, which is added if it is new.
template <typename T>
size_t Allot(std::vector<T>& items, const T& item) {
  const size_t index = std::ranges::find(items, item) - items.begin();
  if (index == items.size()) items.push_back(item);
  return index;
}

}  // namespace

absl::StatusOr<WantedEvent> WantedEvent::Parse(Device device, Module main, std::string_view name) {
  static constexpr LazyRE2 kModule = {R"((?i)(core|memory|memory_tile|interface)\.)"};
  static constexpr LazyRE2 kEdge = {R"((?i)(rise|fall)[ _.]of[ _.])"};
  static constexpr LazyRE2 kOfChannel = {R"((?i)(s2mm|mm2s)[ _.]?(\d)[ _.](.+))"};
  static constexpr LazyRE2 kOfPort = {R"((?i)([a-z]+)[ _.]?(\d)[ _.](master|slave)[ _.](.+))"};
  const std::string_view whole = name;
  WantedEvent event = {main};
  std::string_view word;
  if (RE2::Consume(&name, *kModule, &word)) {
    PMUKIT_ASSIGN_OR_RETURN(event.module, ParseModule(word));
    if (event.module != main && (main != Module::kCore || event.module != Module::kMemory)) {
      return Refuse("this tile has no ", NameOf(event.module), " module for ", Quoted(whole));
    }
  }
  if (RE2::Consume(&name, *kEdge, &word)) event.rising = absl::EqualsIgnoreCase(word, "rise");

  std::string_view bundle = "DMA";
  std::string_view state;
  if (!RE2::FullMatch(name, *kOfChannel, &word, &event.channel, &state) &&
      !RE2::FullMatch(name, *kOfPort, &bundle, &event.channel, &word, &state)) {
    PMUKIT_RETURN_IF_ERROR(ParseNamed(device, name, event));
    return event;
  }
  const bool master =
      absl::EqualsIgnoreCase(word, "s2mm") || absl::EqualsIgnoreCase(word, "master");
  PMUKIT_ASSIGN_OR_RETURN(event.signal, ParseChannelSignal(state));
  if (IsOfPort(event.signal)) {
    event.port = FindPort(device, event.module, bundle, event.channel, master);
    if (!event.port) return Refuse("the module has no such port as in ", Quoted(whole));
    return event;
  }
  if (event.module == Module::kCore) event.module = Module::kMemory;
  event.direction = master ? Direction::kS2mm : Direction::kMm2s;
  if (!absl::EqualsIgnoreCase(bundle, "DMA") ||
      event.channel >= FactsOf(device, event.module).channels ||
      aie::internal::DmaEvent(device, {event.module, event.signal, *event.direction}, 0) == 0) {
    return Refuse("the module has no such DMA event as ", Quoted(whole));
  }
  return event;
}

absl::StatusOr<int> UnitPlan::NumberOf(const WantedEvent& event) {
  if (event.port) {
    return aie::internal::PortEvent(FactsOf(device_, module_), event.signal,
                                    Allot(ports_, *event.port));
  }
  if (!event.direction) return event.number;
  size_t selector = event.channel;
  if (module_ == Module::kMemoryTile) {
    selector = Allot(channels_[static_cast<size_t>(*event.direction)], event.channel);
  }
  if (selector >= kSelectors)
    return Refuse("it has DMA events of at most two channels in each direction");
  return aie::internal::DmaEvent(device_, {module_, event.signal, *event.direction}, selector);
}

absl::Status UnitPlan::Add(const WantedEvent& event) {
  if (Allot(wanted_, event) < events_.size()) return absl::OkStatus();
  if (events_.size() == kPositions) return Refuse("a unit traces at most 8 events");
  PMUKIT_ASSIGN_OR_RETURN(int number, NumberOf(event));
  if (event.rising) {
    const std::optional<int> first = FindEvent(device_, module_, "EDGE_DETECTION_EVENT_0");
    if (!first) return Refuse("it has no edge detector");
    if (edges_.size() == kEdges) return Refuse("it has only two edge detectors");
    edges_.push_back({number, *event.rising});
    number = *first + static_cast<int>(edges_.size()) - 1;
  }
  events_.push_back(number);
  return absl::OkStatus();
}

void UnitPlan::Write(ModuleWriter& writer) const {
  // Unused positions are written too, to clear what an earlier run left there.
  for (size_t i = 0; i < kPositions; ++i) writer.SetEvent(i, i < events_.size() ? events_[i] : 0);
  for (size_t slot = 0; slot < ports_.size(); ++slot) writer.SetPort(slot, ports_[slot]);
  for (const Direction direction : {Direction::kMm2s, Direction::kS2mm}) {
    const std::vector<int>& channels = channels_[static_cast<size_t>(direction)];
    for (size_t i = 0; i < channels.size(); ++i) writer.SetChannel(direction, i, channels[i]);
  }
  for (size_t i = 0; i < edges_.size(); ++i)
    writer.SetEdge(i, edges_[i].event, edges_[i].rising, !edges_[i].rising);
}

std::vector<std::string> UnitPlan::Ops() const {
  const auto name = [&](int event) {
    return absl::StrCat("<\"", EventName(device_, module_, event), "\">");
  };
  std::vector<std::string> ops;
  for (size_t i = 0; i < edges_.size(); ++i) {
    ops.push_back(absl::StrCat("edge_event<", i, "> event=", name(edges_[i].event),
                               " trigger=", edges_[i].rising ? "RISING" : "FALLING"));
  }
  for (const int event : events_) ops.push_back("event" + name(event));
  for (size_t slot = 0; slot < ports_.size(); ++slot) {
    const auto [bundle, channel] = SwitchBundleOf(device_, module_, ports_[slot]);
    ops.push_back(absl::StrCat("port<", slot, "> port=", bundle, " channel=", channel,
                               " direction=", ports_[slot].master ? "S2MM" : "MM2S"));
  }
  return ops;
}

}  // namespace pmukit::aie::trace::internal
