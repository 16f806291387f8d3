#ifndef PMUKIT_COMMON_BINARY_SCOPE_INDEX_H_
#define PMUKIT_COMMON_BINARY_SCOPE_INDEX_H_

#include <elfutils/libdw.h>

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/container/node_hash_map.h"
#include "pmukit/common/base/spare_threads.h"
#include "pmukit/common/binary/address_space.h"

namespace pmukit::internal {

// Finds functions, variables and types in DWARF. It lists a scope's children only once they are
// needed, and looks at most 64 scopes deep. It is for one thread at a time.
class ScopeIndex {
 public:
  // A variable's address. That of a thread-local one is its offset among those of its binary.
  struct Address {
    uint64_t value;
    bool is_thread_local = false;
  };
  using Path = std::vector<std::string_view>;  // From the outermost scope.

  // `dwarf` may be null. Both must outlive it.
  ScopeIndex(Dwarf* dwarf, SpareThreads& threads);

  // Any thread may ask this.
  std::optional<Dwarf_Die> UnitAt(uint64_t address) const;
  // None if its unit has no types, as with -g1.
  std::optional<Dwarf_Die> FunctionAt(uint64_t address);
  // One inside a function is found only in the unit that has the code at `used_at`.
  std::optional<Dwarf_Die> VariableAt(Address address, std::optional<uint64_t> used_at);

  Path PathOf(Dwarf_Die entry);
  // The types and typedefs with that name in all units, declarations included.
  std::span<const Dwarf_Die> Named(const Path& path);
  // Whether a type in its unit holds it, as a member or a base, and has a byte so far from it.
  bool HasRoomAround(Dwarf_Die record, int64_t offset);
  // Whether its unit declares an array of it, or a container such as std::vector.
  bool HasArraysOf(Dwarf_Die record);

 private:
  struct Child {
    Dwarf_Die entry;
    int tag;
    const void* end;  // Null for the last.
  };
  struct Scope {
    std::vector<Child> children = {};
    bool has_types = false;
  };
  using Scopes = absl::node_hash_map<const void*, Scope>;
  using Variables = absl::flat_hash_map<std::pair<uint64_t, bool>, Dwarf_Die>;
  // What lies in a unit's namespaces, or else at any depth.
  struct Contents {
    AddressSpace<Dwarf_Die> functions;
    Variables variables;
  };
  struct Unit {
    Dwarf_Die entry;
    std::unique_ptr<Contents> shallow = {};
    std::unique_ptr<Contents> deep = {};
  };
  struct Room {
    int64_t first = 0;
    int64_t end = 0;
  };

  struct Name {
    std::vector<Dwarf_Die> entries;
    bool is_listed = false;
    absl::flat_hash_map<std::string_view, std::unique_ptr<Name>> inner;
  };

  const Scope& ScopeOf(const Dwarf_Die& entry);
  const std::vector<Child>& ChildrenOf(const Dwarf_Die& scope) { return ScopeOf(scope).children; }
  void Walk(const Dwarf_Die& scope, bool is_deep, int depth, auto& visit);
  const Contents& ContentsOf(Unit& unit, bool is_deep);
  void ReadAllUnits();
  void List(Name& name);

  SpareThreads& threads_;
  std::deque<Unit> units_;
  AddressSpace<Unit*> by_address_;
  // Each unit has its own, so that threads can read different units at once.
  absl::node_hash_map<const Dwarf_CU*, Scopes> scopes_;
  std::optional<Variables> all_variables_;
  Name root_;
  absl::flat_hash_map<const Dwarf_CU*, absl::flat_hash_map<const void*, Room>> rooms_;
  absl::flat_hash_map<const Dwarf_CU*, absl::flat_hash_set<const void*>> elements_;
};

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_BINARY_SCOPE_INDEX_H_
