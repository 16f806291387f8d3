// The same for paflib. ebb_side_by_side.sh links it with Debian's build of that library.

#include "pmukit/bench/ebb_cost.h"
#include "pmukit/ebb/registers.h"
#include "pmukit/ebb/runtime/hardware.h"

extern "C" {
using PafCallback = void (*)(void*);
int paf_ebb_pmu_init(uint64_t code, int group);
void paf_ebb_pmu_set_period(uint32_t period);
void paf_ebb_pmu_reset();
PafCallback paf_ebb_register_handler(PafCallback callback, void* context, int type, int flags);
}

int main() {
  using namespace pmukit::ebb;
  constexpr int kSaveGpr = 0;
  constexpr int kSaveVsr = 3;
  constexpr int kResetPmu = 1;
  if (paf_ebb_pmu_init(0x1001e, -1) < 0) return 1;
  paf_ebb_pmu_set_period(kCostPeriod);
  const auto count = [](void* context) { ++*static_cast<uint64_t*>(context); };
  for (const int type : {kSaveGpr, kSaveVsr}) {
    paf_ebb_register_handler(count, const_cast<uint64_t*>(&branches), type, kResetPmu);
    // paflib enables branches through BESCRS, which QEMU ignores.
    PrintCost(
        type == kSaveVsr ? "paflib full" : "paflib integer",
        [] {
          internal::WriteSpr<PMUKIT_SPR_BESCR>(
              Bescr().WithFlag<"GE">(true).WithFlag<"PME">(true).raw());
          paf_ebb_pmu_reset();
        },
        [] { internal::WriteSpr<PMUKIT_SPR_MMCR0>(Mmcr0().WithFlag<"FC">(true).raw()); });
  }
}
