#include "pmukit/cell/run.h"

#include <bit>

#include "pmukit/cell/bus.h"
#include "pmukit/cell/group.h"
#include "pmukit/cell/registers.h"
#include "pmukit/cell/signal.h"

namespace pmukit::cell {
namespace {

using enum Refusal::Rule;
using internal::Feed;

constexpr uint16_t kSpuGroup = 41;
constexpr uint16_t kSpuEventGroup = 43;
constexpr uint32_t kShortestTraceInterval = 10;

// The two input slots, and the words that they read.
class Slots {
 public:
  // Returns the event's slot. Events that name two words for one group take both slots.
  std::optional<int> Add(const Feed& feed) {
    for (int slot = 0; slot < count_; ++slot) {
      if (!feeds_[slot].SameSignals(feed) || (feeds_[slot].words & feed.words) == 0) continue;
      feeds_[slot].words &= feed.words;
      return slot;
    }
    if (count_ == 2) return std::nullopt;
    feeds_[count_] = feed;
    return count_++;
  }

  // Takes the lowest words that do not clash.
  bool ChooseWords() {
    for (unsigned firsts = feeds_[0].words; firsts != 0; firsts &= firsts - 1) {
      words_[0] = std::countr_zero(firsts);
      if (count_ == 1) return true;
      // The halves of a group share its pair.
      const unsigned taken =
          feeds_[0].SameSource(feeds_[1]) ? 1 << words_[0] : feeds_[0].Taken(words_[0]);
      for (unsigned seconds = feeds_[1].words & ~taken; seconds != 0; seconds &= seconds - 1) {
        words_[1] = std::countr_zero(seconds);
        if (feeds_[0].SameSource(feeds_[1]) || (feeds_[1].Taken(words_[1]) & taken) == 0) {
          return true;
        }
      }
    }
    return count_ == 0;
  }

  void Program(Run& run) const {
    GroupControl inputs;
    DebugBusControl bus;
    for (int slot = 0; slot < count_; ++slot) {
      const Feed& feed = feeds_[slot];
      const Route route = {feed.group->number, feed.Taken(words_[slot]), feed.spe};
      inputs = *inputs.With<"Word">(slot, words_[slot]);
      bus = *bus.With<"WordType">(words_[slot], feed.group->bus_type);
      if (feed.group->path == Group::Path::kWordPair) {
        bus = *bus.With<"WordType">(words_[slot] ^ 1, feed.group->bus_type);
      }
      if (slot == 0 || route != run.routes[0]) run.routes[run.route_count++] = route;
    }
    run.group_control = inputs.raw();
    run.debug_bus_control = bus.raw();
  }

 private:
  std::array<Feed, 2> feeds_;
  std::array<int, 2> words_ = {};
  int count_ = 0;
};

bool CountsCycles(const Event& event) {
  if (event.cycles) return *event.cycles;
  const Signal* const signal = FindSignal(event.signal);
  return signal == nullptr || signal->counts != Signal::Counts::kEdges;
}

Run SpuCyclesRun() {
  Run run;
  for (uint8_t spe = 0; spe < internal::kSpes; ++spe) {
    run.routes[run.route_count++] = {kSpuGroup, static_cast<uint8_t>(1 << (spe / 2)), spe,
                                     internal::kAddressTraceBit};
  }
  return run;
}

// As Linux does, so that an overflow can be tied to an SPU address.
void TraceSpuAddresses(uint8_t spe, Run& run) {
  run.pm_control = PmControl(run.pm_control)
                       .WithFlag<"TraceWraps">(true)
                       .With<"TraceMode">(2)
                       ->With<"SpuAddressTrace">(1)
                       ->raw();
  run.pm_interval = UINT32_MAX - kShortestTraceInterval;
  for (const uint8_t lanes : {4, 8}) {
    run.routes[run.route_count++] = {kSpuEventGroup, lanes, spe, internal::kAddressTraceBit};
  }
}

uint32_t MonitorControl(CountMode mode, Width width, bool interrupts) {
  PmControl control = *PmControl()
                           .WithFlag<"Enable">(true)
                           .WithFlag<"StopAtMax">(interrupts)
                           .WithFlag<"Freeze">(interrupts)
                           .With<"CountMode">(static_cast<uint64_t>(mode));
  for (int counter = 0; counter < 4; ++counter) {
    control = *control.With<"Split">(counter, width == Width::k16);
  }
  return control.raw();
}

}  // namespace

Packed<Run, Refusal> PackRun(std::span<const Event> events, Width width) {
  Run run;
  Slots slots;
  const Group* group = nullptr;
  for (size_t i = 0; i < events.size(); ++i) {
    const Event& event = events[i];
    group = GroupOf(event.signal);
    if (group == nullptr && event.signal != kCycles && event.signal != kSpuCycles) {
      return Refusal{kNoSuchSignal, i};
    }
    if (event.spe >= (group != nullptr && group->has_spe() ? internal::kSpes : 1)) {
      return Refusal{kNoSuchSpe, i};
    }
    if (internal::MustRunAlone(event, group) && events.size() > 1) return Refusal{kMustRunAlone, i};
    if (event.signal == kSpuCycles) return SpuCyclesRun();
    if (event.count > LargestCountOf(width)) return Refusal{kCountTooLarge, i};
    if (event.mode != events[0].mode) return Refusal{kOtherCountMode, i};
    if (i == CountersOf(width)) return Refusal{kOutOfCounters, i};

    Pm07Control control = Pm07Control().WithFlag<"Enable">(true);
    if (group == nullptr) {
      control = *control.WithFlag<"Input">(true).WithFlag<"Counts">(true).With<"Bit">(
          internal::kClockInput);
    } else {
      const Feed feed = internal::FeedOf(event, *group);
      if (feed.words == 0) return Refusal{kWordNotAllowed, i};
      control =
          control.WithFlag<"Counts">(CountsCycles(event)).WithFlag<"Polarity">(event.positive);
      const auto bit = static_cast<uint8_t>(event.signal % 100);
      if (group->on_lane()) {
        // No source says which input selects a lane.
        control = control.WithFlag<"Input">(true);
        run.routes[run.route_count++] = {group->number, feed.Taken(std::countr_zero(feed.words)),
                                         event.spe, bit};
      } else {
        const std::optional<int> slot = slots.Add(feed);
        if (!slot) return Refusal{kOutOfSlots, i};
        control = *control.WithFlag<"Slot">(*slot == 1).With<"Bit">(bit % internal::kBitsOfWord);
      }
    }
    run.pm07_control[i] = control.raw();
    run.reset[i] = event.count == 0 ? 0 : LargestCountOf(width) - event.count;
    run.pm_status =
        PmStatus(run.pm_status).With<"Overflow">(static_cast<int>(i), event.count != 0)->raw();
  }
  if (!slots.ChooseWords()) return Refusal{kWordTaken, events.size() - 1};
  slots.Program(run);
  if (events.empty()) return run;
  run.pm_control = MonitorControl(events[0].mode, width, run.pm_status != 0);
  if (events.size() == 1 && events[0].count != 0 && group != nullptr &&
      group->island == Island::kSpu) {
    TraceSpuAddresses(events[0].spe, run);
  }
  return run;
}

}  // namespace pmukit::cell
