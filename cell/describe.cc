#include "pmukit/cell/describe.h"

#include <algorithm>
#include <set>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "pmukit/cell/bus.h"
#include "pmukit/cell/registers.h"
#include "pmukit/cell/signal.h"

namespace pmukit::cell {
namespace {

using internal::NameAndNumber;

// Each group and SPE among the events, with the words that it may take.
std::string DescribeFeeds(std::span<const Event> events) {
  std::set<std::string> feeds;
  for (const Event& event : events) {
    const Group* const group = GroupOf(event.signal);
    if (group == nullptr) continue;
    const internal::Feed feed = internal::FeedOf(event, *group);
    const char* const half = feed.half == 0 ? "the lower half of " : "the upper half of ";
    feeds.insert(absl::StrCat(group->path == Group::Path::kWordPair ? half : "", "group ",
                              group->number,
                              group->has_spe() ? absl::StrCat(" of SPE ", event.spe) : "", " (",
                              event.word ? absl::StrCat("word ", *event.word, " by its mask")
                                         : internal::DescribeWords(*group),
                              ")"));
  }
  return absl::StrJoin(feeds, ", ");
}

std::string Cause(const Refusal& refusal, std::span<const Event> events, Width width) {
  const Event& event = events[refusal.event];
  const std::string name = NameAndNumber(event.signal);
  switch (refusal.rule) {
    using enum Refusal::Rule;
    case kNoSuchSignal:
      return absl::StrCat(event.signal, " is in no group of signals");
    case kNoSuchSpe:
      return absl::StrCat(name, " does not exist on SPE ", event.spe);
    case kWordNotAllowed:
      return absl::StrCat(name, " can only use ", internal::DescribeWords(*GroupOf(event.signal)));
    case kCountTooLarge:
      return absl::StrCat("the count of ", name, " is above ", LargestCountOf(width),
                          ", the most that its counter holds");
    case kOutOfCounters:
      return absl::StrCat("all ", CountersOf(width), " counters are taken before ", name);
    case kMustRunAlone:
      return name + " must run alone";
    case kOtherCountMode:
      return absl::StrCat("a run has one count mode, but kernel:user gives ", name, " '",
                          NameOf(event.mode), "' and ", NameAndNumber(events[0].signal), " '",
                          NameOf(events[0].mode), "'");
    case kOutOfSlots:
      return "the counters read only two bus words, too few for " +
             DescribeFeeds(events.first(refusal.event + 1));
    case kWordTaken:
      return "one bus word would have to carry " + DescribeFeeds(events);
  }
  return "";
}

}  // namespace

absl::Status ToStatus(const Refusal& refusal, std::span<const Event> events, Width width) {
  return absl::InvalidArgumentError(Cause(refusal, events, width));
}

std::vector<Caveat> CaveatsOf(const Run& run) {
  const auto routes = [&](auto wanted) {
    return std::ranges::any_of(run.routing(), [&](const Route& route) {
      const Group* const group = FindGroup(route.group);
      return group != nullptr && wanted(*group, route);
    });
  };
  const auto routes_island = [&](Island island) {
    return routes([&](const Group& group, const Route&) { return group.island == island; });
  };
  std::vector<Caveat> caveats;
  if (routes_island(Island::kPpss)) {
    caveats.push_back(
        {"D1",
         "the sources disagree on the bus type of groups 31 to 35: Linux programs 0, and libpfm "
         "2. pmukit takes 2, since these signals run at half rate"});
  }
  if (routes_island(Island::kMfc)) {
    caveats.push_back(
        {"D2",
         "the sources disagree on the bus type of groups 51 to 54: Linux would program 0, and "
         "libpfm has 2. pmukit takes 2, which may be wrong"});
  }
  if (std::ranges::any_of(run.pm07_control, [](uint32_t raw) {
        return Pm07Control(raw).Get<"Input">() &&
               Pm07Control(raw).Get<"Bit">() != internal::kClockInput;
      })) {
    caveats.push_back(
        {"K3",
         "how a counter selects a trigger or event lane is not known: pmukit leaves bits 31:26 of "
         "pm07_control 0 for you to set, and gives firmware one bit for each lane"});
  }
  if (run.route_count > 1 && routes([](const Group& group, const Route& route) {
        return group.island == Island::kMic && route.words == 0b1100;
      })) {
    caveats.push_back({"pair",
                       "no source puts the memory controller on words 2+3 beside another route; "
                       "that it works is inferred"});
  }
  return caveats;
}

std::string_view NameOf(CountMode mode) {
  return internal::kCountModes[static_cast<size_t>(mode)].name;
}

std::string internal::NameAndNumber(uint32_t signal) {
  const Signal* const known = FindSignal(signal);
  return known == nullptr ? absl::StrCat("signal ", signal)
                          : absl::StrCat(known->name(), " (", signal, ")");
}

std::string internal::DescribeWords(const Group& group) {
  if (group.on_lane()) {
    return group.path == Group::Path::kEventLane ? "event lanes 0 to 3" : "trigger lanes 0 to 3";
  }
  if (group.path == Group::Path::kWordPair) return "words 0+1 or 2+3";
  std::vector<int> words;
  for (int word = 0; word < kWords; ++word) {
    if ((group.words >> word & 1) != 0) words.push_back(word);
  }
  return "word " + absl::StrJoin(words, " or ");
}

}  // namespace pmukit::cell
