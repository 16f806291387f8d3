#ifndef PMUKIT_COMMON_REGISTERS_LOOKUP_H_
#define PMUKIT_COMMON_REGISTERS_LOOKUP_H_

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "pmukit/common/registers/family.h"
#include "pmukit/common/registers/generation_set.h"
#include "pmukit/common/registers/register.h"

namespace pmukit {

// A register as one generation has it.
struct RegisterLayout {
  const RegisterFamily* family;
  const Register* description;
  int generation;

  std::string name() const;  // Such as "ibs.op_ctl".
  std::string_view generation_name() const;
};

// Names match in any letter case, and an unknown one gets the nearest known ones.

absl::StatusOr<int> FindGeneration(const RegisterFamily& family, std::string_view name);

// `name` is "family.register", or "register" if one family alone has it. Without a generation, the
// family's default is taken, or else the newest that has the register.
absl::StatusOr<RegisterLayout> FindRegister(std::span<const RegisterFamily* const> families,
                                            std::string_view name,
                                            std::optional<std::string_view> generation = {});

namespace internal {
// Such as "zen4 to zen6", or "all".
std::string DescribeGenerations(const RegisterFamily& family, GenerationSet generations);
}  // namespace internal

}  // namespace pmukit

#endif  // PMUKIT_COMMON_REGISTERS_LOOKUP_H_
