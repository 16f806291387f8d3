#ifndef PMUKIT_AIE_FAMILY_H_
#define PMUKIT_AIE_FAMILY_H_

#include <string_view>

#include "absl/status/statusor.h"
#include "pmukit/aie/device.h"
#include "pmukit/common/registers/family.h"

namespace pmukit::aie {

// The registers and devices, for looking up by name.
const RegisterFamily& Family();

// Such as "aie2ps".
std::string_view NameOf(Device device);
absl::StatusOr<Device> ParseDevice(std::string_view name);

}  // namespace pmukit::aie

#endif  // PMUKIT_AIE_FAMILY_H_
