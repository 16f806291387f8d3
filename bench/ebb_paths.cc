#include <random>
#include <vector>

#include "benchmark/benchmark.h"
#include "pmukit/bench/hot_path.h"
#include "pmukit/ebb/group.h"
#include "pmukit/ebb/test_events.h"

namespace pmukit::bench {
namespace {

using namespace ebb;

// Random groups that Linux accepts, or else refuses.
template <Cpu kCpu, bool kAccepted>
Work PackGroups() {
  std::mt19937_64 random(1);
  std::vector<Event> events;
  while (events.size() < kCounters << 12) {
    const std::vector<Event> group = RandomGroup(kCpu, kCounters, random);
    if (PackGroup(kCpu, group).ok() == kAccepted) {
      events.insert(events.end(), group.begin(), group.end());
    }
  }
  return WorkOn(events, events.size() / kCounters, [](const std::vector<Event>& all) {
    for (size_t i = 0; i < all.size(); i += kCounters) {
      benchmark::DoNotOptimize(PackGroup(kCpu, {&all[i], kCounters}, kAllButUser));
    }
  });
}

}  // namespace

std::vector<HotPath> EbbPaths() {
  constexpr char kItem[] = "group of six events";
  return {{"ebb/pack_power8", kItem, PackGroups<Cpu::kPower8, true>},
          {"ebb/pack_power9", kItem, PackGroups<Cpu::kPower9, true>},
          {"ebb/pack_power10", kItem, PackGroups<Cpu::kPower10, true>},
          {"ebb/refuse", kItem, PackGroups<Cpu::kPower10, false>}};
}

}  // namespace pmukit::bench
