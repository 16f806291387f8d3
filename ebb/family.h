#ifndef PMUKIT_EBB_FAMILY_H_
#define PMUKIT_EBB_FAMILY_H_

#include <string_view>

#include "absl/status/statusor.h"
#include "pmukit/common/registers/family.h"
#include "pmukit/ebb/cpu.h"

namespace pmukit::ebb {

// The registers and CPUs, for looking up by name.
const RegisterFamily& Family();

// Such as "power9".
std::string_view NameOf(Cpu cpu);
absl::StatusOr<Cpu> ParseCpu(std::string_view name);

}  // namespace pmukit::ebb

#endif  // PMUKIT_EBB_FAMILY_H_
