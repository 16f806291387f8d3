#include "pmukit/cell/family.h"

#include "pmukit/cell/registers.h"

namespace pmukit::cell {
namespace {

constexpr GenerationName kChips[] = {{"cell", "Cell Broadband Engine", "cell-be"}};

constexpr Register kRegisters[] = {
    internal::kPm07Control.description(),     internal::kGroupControl.description(),
    internal::kDebugBusControl.description(), internal::kPmControl.description(),
    internal::kPmStatus.description(),        internal::kPmInterval.description(),
    internal::kPmCounter.description(),       internal::kPmStartStop.description(),
    internal::kTraceAddress.description(),    internal::kExtTrTimer.description(),
    internal::kTraceCycles.description(),     internal::kTraceEvent.description(),
    internal::kUnitMask.description(),
};

constexpr RegisterFamily kFamily = {"cell", kChips, 0, kRegisters};

}  // namespace

const RegisterFamily& Family() { return kFamily; }

}  // namespace pmukit::cell
