// The POWER paths that run on any machine.

#include <random>
#include <vector>

#include "benchmark/benchmark.h"
#include "pmukit/ebb/group.h"
#include "pmukit/ebb/test_events.h"

namespace pmukit::ebb {
namespace {

// An item is a random group of six events, which Linux accepts or else refuses.
void PackSixEvents(benchmark::State& state, Cpu cpu, bool accepted) {
  std::mt19937_64 random(1);
  std::vector<Event> events;
  while (events.size() < kCounters << 12) {
    const std::vector<Event> group = RandomGroup(cpu, kCounters, random);
    if (PackGroup(cpu, group).ok() == accepted)
      events.insert(events.end(), group.begin(), group.end());
  }
  for ([[maybe_unused]] auto iteration : state) {
    for (size_t i = 0; i < events.size(); i += kCounters) {
      benchmark::DoNotOptimize(PackGroup(cpu, {&events[i], kCounters}, kAllButUser));
    }
  }
  state.SetItemsProcessed(state.iterations() * std::ssize(events) / kCounters);
}
BENCHMARK_CAPTURE(PackSixEvents, power8, Cpu::kPower8, true);
BENCHMARK_CAPTURE(PackSixEvents, power9, Cpu::kPower9, true);
BENCHMARK_CAPTURE(PackSixEvents, power10, Cpu::kPower10, true);
BENCHMARK_CAPTURE(PackSixEvents, refused, Cpu::kPower10, false);

}  // namespace
}  // namespace pmukit::ebb
