#ifndef PMUKIT_COMMON_BINARY_PARTIAL_UNITS_H_
#define PMUKIT_COMMON_BINARY_PARTIAL_UNITS_H_

#include <elfutils/libdw.h>

#include <optional>
#include <span>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/node_hash_map.h"

namespace pmukit::internal {

// dwz moves the entries that units have in common to partial units, which those then import. Some
// lie in its shared file, among those of other binaries. It is for one thread at a time.
class PartialUnits {
 public:
  // Takes the binary's own units, in their order.
  void AddImportsOf(Dwarf_Die unit);

  // Those that some unit imports.
  std::span<const Dwarf_Die> all() const { return all_; }
  // The first unit that imports the one that `entry` lies in, if any does.
  std::optional<Dwarf_Die> ImporterOf(Dwarf_Die entry) const;
  // The unit, and all that it imports at any depth.
  std::span<const Dwarf_Die> WithImports(Dwarf_Die unit);

 private:
  std::vector<Dwarf_Die> all_;
  absl::flat_hash_map<const Dwarf_CU*, Dwarf_Die> importers_;
  absl::node_hash_map<const Dwarf_CU*, std::vector<Dwarf_Die>> closures_;
};

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_BINARY_PARTIAL_UNITS_H_
