#ifndef PMUKIT_AIE_EVENT_NAMES_H_
#define PMUKIT_AIE_EVENT_NAMES_H_

#include <optional>
#include <string_view>

#include "absl/status/statusor.h"
#include "pmukit/aie/device.h"
#include "pmukit/aie/metric.h"

// AMD's names for events, such as "LOCK_STALL".
namespace pmukit::aie::internal {

// Empty if the module has no event of that number.
std::string_view EventName(Device device, Module module, int number);

// By AMD's name or its signal's, in any letter case. On AIE2PS the prefixes "NOC0_" and
// "STREAM_SWITCH_" may be left out.
std::optional<int> FindEvent(Device device, Module module, std::string_view name);

// The same, with the nearest names in its error.
absl::StatusOr<int> ParseEvent(Device device, Module module, std::string_view name);

// The signal that AMD's name stands for in any module of the device, such as kVector for
// "INSTR_VECTOR".
std::optional<Signal> SignalOfEvent(Device device, std::string_view name);

}  // namespace pmukit::aie::internal

#endif  // PMUKIT_AIE_EVENT_NAMES_H_
