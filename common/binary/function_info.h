#ifndef PMUKIT_COMMON_BINARY_FUNCTION_INFO_H_
#define PMUKIT_COMMON_BINARY_FUNCTION_INFO_H_

#include <elfutils/libdw.h>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "pmukit/common/binary/instruction.h"

namespace pmukit::internal {

struct CodeRange {
  uint64_t start;
  uint64_t end;
};

// What DWARF says of a function's variables, those of inlined code included. Types are left as
// entries, since few are ever needed.
struct FunctionInfo {
  // One of a location's operations. That of DW_OP_entry_value has the register's number.
  struct Step {
    uint8_t code;
    uint64_t number = 0;
    uint64_t second_number = 0;
  };
  struct Variable {
    Dwarf_Die entry;
    Dwarf_Die type;
    bool moves;             // It has a list of locations, and not one for all its scope.
    uint16_t inlining = 0;  // How many inlined calls it lies in.
  };
  struct Location {
    CodeRange range;  // If it is empty, the location holds just before the instruction there.
    uint32_t variable;
    uint32_t first_step;
    uint32_t step_count;
  };

  std::span<const Step> StepsOf(const Location& location) const {
    return std::span(steps).subspan(location.first_step, location.step_count);
  }

  // What DW_OP_fbreg is relative to. kNoGpr stands for the canonical frame address.
  std::optional<Gpr> frame_base;
  Dwarf_Die entry = {};
  std::optional<Dwarf_Die> result;
  std::vector<Variable> variables;
  std::vector<Location> locations;
  std::vector<Step> steps;
  absl::flat_hash_map<uint64_t, Dwarf_Die> callees;  // By the address that they return to.
};

// It leaves out numbers that move, which tell nothing of memory, scopes nested over 256 deep, and
// all after the first 2^20 locations or steps.
FunctionInfo ReadFunctionInfo(Dwarf_Die function);

// The type of the parameter that is in `gpr` when the function starts at `address`.
std::optional<Dwarf_Die> ParameterIn(Dwarf_Die function, uint64_t address, Gpr gpr);

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_BINARY_FUNCTION_INFO_H_
