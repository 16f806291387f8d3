// What an event-based branch costs with a callback that counts.

#include "pmukit/bench/ebb_cost.h"

#include "pmukit/common/base/test_status.h"
#include "pmukit/ebb/runtime/sampler.h"

int main() {
  using namespace pmukit::ebb;
  const Counter cycles = {{0x1001e}, Period(kCostPeriod)};
  Sampler sampler = pmukit::Must(Sampler::Open({&cycles, 1}));
  const auto count = [](Overflow, void* context) { ++*static_cast<uint64_t*>(context); };
  for (const Saves saves : {Saves::kIntegerState, Saves::kEverything}) {
    PrintCost(
        saves == Saves::kEverything ? "pmukit full" : "pmukit integer",
        [&] { pmukit::Must(sampler.Start({count, const_cast<uint64_t*>(&branches), saves})); },
        [&] { sampler.Stop(); });
  }
}
