#include "pmukit/aie/family.h"

#include "pmukit/aie/registers.h"
#include "pmukit/aie/trace_layouts.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/common/registers/lookup.h"

namespace pmukit::aie {
namespace {

constexpr GenerationName kDeviceNames[] = {
    {"aie1", "The first AI Engine", "aie"},    {"aie2", "AIE-ML", "aieml"}, {"aie2p", "Ryzen AI"},
    {"aie2ps", "Versal AI Edge Gen 2", "ve2"}, {"aie4", "NPU3", "npu3"},
};

constexpr Register kRegisters[] = {
    internal::kAddress.description(),
    internal::kPortSelect.description(),
    internal::kCounterControl.description(),
    internal::kNarrowCounterControl.description(),
    internal::kCounterReset.description(),
    internal::kChannelSelectLayout.description(),
    internal::kComboInputs.description(),
    internal::kComboControl.description(),
    internal::kPcEvent.description(),
    internal::kBroadcast.description(),
    internal::kBroadcastBlock.description(),
    // Of tracing.
    trace::internal::kControl0.description(),
    trace::internal::kControl1.description(),
    trace::internal::kStatus.description(),
    trace::internal::kEvents.description(),
    trace::internal::kPacketHeader.description(),
    trace::internal::kTimerControl.description(),
    trace::internal::kEventGenerate.description(),
    trace::internal::kWideBroadcast.description(),
    trace::internal::kEdgeControl.description(),
};

constexpr RegisterFamily kFamily = {"aie", kDeviceNames, static_cast<int>(Device::kAie2ps),
                                    kRegisters};

}  // namespace

const RegisterFamily& Family() { return kFamily; }

std::string_view NameOf(Device device) { return kDeviceNames[static_cast<size_t>(device)].name; }

absl::StatusOr<Device> ParseDevice(std::string_view name) {
  PMUKIT_ASSIGN_OR_RETURN(const int number, FindGeneration(kFamily, name));
  return static_cast<Device>(number);
}

}  // namespace pmukit::aie
