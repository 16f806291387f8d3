#ifndef PMUKIT_IBS_FAMILY_H_
#define PMUKIT_IBS_FAMILY_H_

#include <string_view>

#include "absl/status/statusor.h"
#include "pmukit/common/registers/family.h"
#include "pmukit/ibs/generation.h"

namespace pmukit::ibs {

// The IBS registers and generations, for looking up by name.
const RegisterFamily& Family();

// Such as "zen4".
std::string_view NameOf(Generation generation);
absl::StatusOr<Generation> ParseGeneration(std::string_view name);

// The kernel's name: "ibs_op" or "ibs_fetch".
constexpr std::string_view NameOf(Pmu pmu) { return pmu == Pmu::kOp ? "ibs_op" : "ibs_fetch"; }

}  // namespace pmukit::ibs

#endif  // PMUKIT_IBS_FAMILY_H_
