#include "pmukit/cell/explain.h"

#include <algorithm>
#include <array>
#include <bit>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "pmukit/cell/bus.h"
#include "pmukit/cell/describe.h"
#include "pmukit/cell/registers.h"
#include "pmukit/cell/signal.h"
#include "pmukit/common/text/numbers.h"
#include "pmukit/common/text/quote.h"

namespace pmukit::cell {
namespace {

class Explainer {
 public:
  Explainer(const Run& run, size_t counter)
      : run_(run), control_(run.pm07_control[counter]), reading_{counter} {}

  Reading Read() && {
    const auto counter = static_cast<int>(reading_.counter);
    const bool split = *PmControl(run_.pm_control).Get<"Split">(counter % 4);
    if (counter >= 4 && !split) {
      Problem("it does not exist, since pm_control does not split counter ", counter % 4);
    } else if (!control_.Get<"Input">()) {
      FollowBus();
    } else if (control_.Get<"Bit">() == internal::kClockInput && !control_.Get<"Slot">()) {
      reading_.event = {.signal = kCycles, .cycles = true};
    } else {
      FollowLane();
    }
    if (reading_.event) {
      reading_.event->mode = static_cast<CountMode>(PmControl(run_.pm_control).Get<"CountMode">());
      if (*PmStatus(run_.pm_status).Get<"Overflow">(counter)) {
        reading_.event->count =
            LargestCountOf(split ? Width::k16 : Width::k32) - run_.reset[counter];
      }
    }
    return std::move(reading_);
  }

 private:
  void Problem(const auto&... parts) { reading_.problems.push_back(absl::StrCat(parts...)); }

  void FollowBus() {
    const int slot = control_.Get<"Slot">() ? 1 : 0;
    const auto word = static_cast<uint8_t>(*GroupControl(run_.group_control).Get<"Word">(slot));
    const Route* route = nullptr;
    for (const Route& one : run_.routing()) {
      const Group* const group = FindGroup(one.group);
      if (group == nullptr || group->on_lane() || (one.words >> word & 1) == 0) continue;
      if (route != nullptr && (route->group != one.group || route->spe != one.spe)) {
        return Problem("word ", word, " is given both ", ToString(*route), " and ", ToString(one));
      }
      route = &one;
    }
    if (route == nullptr) {
      return Problem("slot ", slot, " reads word ", word, ", to which nothing is routed");
    }
    const Group& group = *FindGroup(route->group);
    const uint8_t needed = internal::Feed{&group}.Taken(word);
    if ((group.words & route->words & needed) != needed) {
      Problem("group ", group.number, " needs ", internal::DescribeWords(group));
    }
    const uint32_t type = *DebugBusControl(run_.debug_bus_control).Get<"WordType">(word);
    if (type != group.bus_type) {
      Problem("word ", word, " has bus type ", type, ", but pmukit gives group ", group.number,
              " type ", group.bus_type);
    }
    const uint32_t half = group.path == Group::Path::kWordPair ? word % 2 : 0;
    Found(*route, group.first_bit + (half * internal::kBitsOfWord) + control_.Get<"Bit">(), word);
  }

  // Which input is which lane is not known, so only the first lane that is routed can be meant.
  void FollowLane() {
    const std::span<const Route> routes = run_.routing();
    const auto route = std::ranges::find_if(routes, [](const Route& one) {
      return FindGroup(one.group) != nullptr && FindGroup(one.group)->on_lane();
    });
    if (route == routes.end()) {
      return Problem("it selects an input that is not known, and no lane is routed");
    }
    Found(*route, route->bit, std::countr_zero(route->words));
  }

  void Found(const Route& route, uint32_t bit, uint8_t word) {
    const Event event = {.signal = (route.group * 100U) + bit,
                         .cycles = control_.Get<"Counts">(),
                         .positive = control_.Get<"Polarity">(),
                         .spe = route.spe,
                         .word = word};
    reading_.event = event;
    const Signal* const signal = FindSignal(event.signal);
    if (signal == nullptr) {
      return Problem("no signal is known at bit ", bit, " of group ", route.group);
    }
    if (signal->counts == (*event.cycles ? Signal::Counts::kEdges : Signal::Counts::kCycles)) {
      Problem("this signal is meant to be counted in ", NameOf(signal->counts));
    }
  }

  const Run& run_;
  const Pm07Control control_;
  Reading reading_;
};

}  // namespace

std::vector<Reading> Explain(const Run& run) {
  std::vector<Reading> readings;
  for (size_t counter = 0; counter < run.pm07_control.size(); ++counter) {
    if (Pm07Control(run.pm07_control[counter]).Get<"Enable">()) {
      readings.push_back(Explainer(run, counter).Read());
    }
  }
  return readings;
}

absl::StatusOr<Route> ParseRoute(std::string_view text) {
  const auto error = [&](std::string_view cause) {
    return absl::InvalidArgumentError(
        absl::StrCat("route ", pmukit::internal::Quoted(text), ": ", cause));
  };
  const std::vector<std::string_view> parts = absl::StrSplit(text, '/');
  std::array<uint64_t, 4> numbers = {};
  if (parts.size() < 2 || parts.size() > numbers.size()) {
    return error("expected GROUP/WORDS[/SPE[/BIT]], as in 21/0x2");
  }
  for (size_t i = 0; i < parts.size(); ++i) {
    const absl::StatusOr<uint64_t> number = pmukit::internal::ParseNumber(parts[i]);
    if (!number.ok()) return error(number.status().message());
    numbers[i] = *number;
  }
  const auto [number, words, spe, bit] = numbers;
  const Group* const group = number > UINT16_MAX ? nullptr : FindGroup(number);
  if (group == nullptr) return error("there is no such group");
  if (words == 0 || words >= 1 << internal::kWords) {
    return error("WORDS is a mask from 0x1 (word 0) to 0xf");
  }
  if (spe >= (group->has_spe() ? internal::kSpes : 1)) return error("the group has no such SPE");
  if (bit >= 100) return error("BIT is below 100");
  return Route{group->number, static_cast<uint8_t>(words), static_cast<uint8_t>(spe),
               static_cast<uint8_t>(bit)};
}

std::string ToString(const Route& route) {
  return absl::StrCat(route.group, "/", pmukit::internal::Hex(route.words), "/", route.spe, "/",
                      route.bit);
}

}  // namespace pmukit::cell
