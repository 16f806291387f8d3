#ifndef PMUKIT_COMMON_REGISTERS_FAMILY_H_
#define PMUKIT_COMMON_REGISTERS_FAMILY_H_

#include <span>
#include <string_view>

#include "pmukit/common/registers/register.h"

namespace pmukit {

struct GenerationName {
  std::string_view name;
  std::string_view meaning;
  std::string_view alias = {};
};

// One more name for a generation, such as that of a chip.
struct OtherName {
  std::string_view name;
  int generation = 0;
};

// Everything that a hardware family declares. It and what it points at are static constants.
struct RegisterFamily {
  std::string_view name;
  std::span<const GenerationName> generations;  // Indexed by generation number.
  int default_generation = 0;
  std::span<const Register> registers;  // Those of one name share no generation.
  std::span<const OtherName> other_names = {};
};

}  // namespace pmukit

#endif  // PMUKIT_COMMON_REGISTERS_FAMILY_H_
