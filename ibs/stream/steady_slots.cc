#include "pmukit/ibs/stream/steady_slots.h"

namespace pmukit::ibs::internal {
namespace {

constexpr uint64_t kFewestSightings = 16;

}  // namespace

void SteadySlots::Builder::Add(int32_t tid, uint64_t time, const Slot& seen,
                               const Registers& registers) {
  const uint64_t pointer = registers.values[seen.gpr];
  Sightings& sightings =
      slots_.try_emplace({tid, seen.address.ValueIn(registers.values)}, Sightings{pointer})
          .first->second;
  ++sightings.count;
  sightings.agree &= sightings.pointer == pointer;
  sightings.when.Widen({time, time});
}

SteadySlots SteadySlots::Builder::Build() const {
  SteadySlots steady;
  for (const auto& [slot, seen] : slots_) {
    if (!seen.agree || seen.count < kFewestSightings) continue;
    steady.pointers_[{slot.first, slot.second, seen.when.last, seen.when.first}] = seen.pointer;
  }
  return steady;
}

uint64_t SteadySlots::AddressOf(int32_t tid, uint64_t time, const Slot& lost,
                                const Registers& registers) const {
  const uint64_t slot = lost.address.ValueIn(registers.values);
  const auto found = pointers_.lower_bound({tid, slot, time, 0});
  if (found == pointers_.end()) return 0;
  const auto [its_tid, its_slot, last, first] = found->first;
  return its_tid == tid && its_slot == slot && first <= time ? found->second + lost.offset : 0;
}

}  // namespace pmukit::ibs::internal
