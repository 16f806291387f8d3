#ifndef PMUKIT_AIE_FAMILY_H_
#define PMUKIT_AIE_FAMILY_H_

#include <optional>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "pmukit/aie/device.h"
#include "pmukit/common/registers/family.h"

namespace pmukit::aie {

// The registers and devices, for looking up by name.
const RegisterFamily& Family();

// Such as "aie2ps".
std::string_view NameOf(Device device);
// That of its chip if that is known, such as "npu2", or else of its generation.
std::string_view NameOf(const Array& array);

// These take any name of a generation or of a chip. The array is a whole one. That of a generation
// has no `chip`, its usual rows, and the most columns that there can be.
absl::StatusOr<Device> ParseDevice(std::string_view name);
absl::StatusOr<Array> FindArray(std::string_view name);

namespace internal {

// By AMD's number for a hardware generation.
std::optional<Array> ArrayOfGeneration(double number);

// The first name of each device, for a command's help.
std::string DeviceNames();

// What follows an assumed clock in a report, and the same as a warning.
inline constexpr char kAssumedClockUnit[] = "MHz, assumed; --clock-mhz gives the real one";
std::string AssumedClockWarning(double clock_mhz);

}  // namespace internal
}  // namespace pmukit::aie

#endif  // PMUKIT_AIE_FAMILY_H_
