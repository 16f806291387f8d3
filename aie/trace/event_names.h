#ifndef PMUKIT_AIE_TRACE_EVENT_NAMES_H_
#define PMUKIT_AIE_TRACE_EVENT_NAMES_H_

#include <optional>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "pmukit/aie/device.h"

// AMD's names for events, such as "LOCK_STALL".
namespace pmukit::aie::trace::internal {

// Empty if the module has no event of that number.
std::string_view EventName(Device device, Module module, int number);

// In any letter case. On AIE2PS the prefixes "NOC0_" and "STREAM_SWITCH_" may be left out.
std::optional<int> FindEvent(Device device, Module module, std::string_view name);

// The same, with the nearest names in its error.
absl::StatusOr<int> ParseEvent(Device device, Module module, std::string_view name);

}  // namespace pmukit::aie::trace::internal

#endif  // PMUKIT_AIE_TRACE_EVENT_NAMES_H_
