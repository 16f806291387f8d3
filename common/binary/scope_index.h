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
#include "pmukit/common/binary/language.h"
#include "pmukit/common/binary/partial_units.h"
#include "pmukit/common/binary/split_units.h"
#include "pmukit/common/binary/template_names.h"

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

  // `dwarf` may be null. All must outlive it.
  ScopeIndex(Dwarf* dwarf, SplitUnits& split, SpareThreads& threads);

  // Any thread may ask this.
  std::optional<Dwarf_Die> UnitAt(uint64_t address) const;
  // None if its unit has no types, as with -g1.
  std::optional<Dwarf_Die> FunctionAt(uint64_t address);
  // One inside a function is found only in the unit that has the code at `used_at`.
  std::optional<Dwarf_Die> VariableAt(Address address, std::optional<uint64_t> used_at);

  // The type that Go's runtime describes at this address, where the descriptors start at `first`.
  std::optional<Dwarf_Die> GoTypeAt(uint64_t address, uint64_t first);
  // Whether its unit describes any type or variable.
  bool HasTypes(Dwarf_Die entry);
  Language LanguageOf(Dwarf_Die entry);

  Path PathOf(Dwarf_Die entry);
  // The types and typedefs with that name in all units, declarations included.
  std::span<const Dwarf_Die> Named(const Path& path);
  // These two also look in the unit of `user`, the function that asks.
  // Whether a type in its unit holds it, as a member or a base, and has a byte so far from it.
  bool HasRoomAround(Dwarf_Die record, int64_t offset, Dwarf_Die user);
  // Whether its unit declares an array of it, or a container such as std::vector.
  bool HasArraysOf(Dwarf_Die record, Dwarf_Die user);

 private:
  struct Child {
    Dwarf_Die entry;
    int tag;
    const void* end;  // Null for the last.
  };
  using Scopes = absl::node_hash_map<const void*, std::vector<Child>>;
  using Variables = absl::flat_hash_map<std::pair<uint64_t, bool>, Dwarf_Die>;
  // What lies in a unit's namespaces, or else at any depth.
  struct Contents {
    AddressSpace<Dwarf_Die> functions;
    Variables variables;
  };
  struct Unit {
    Dwarf_Die entry;
    std::optional<Dwarf_Die> whole = {};
    std::unique_ptr<Contents> shallow = {};
    std::unique_ptr<Contents> deep = {};
  };
  struct Room {
    int64_t first = 0;
    int64_t end = 0;
  };
  // These are by the address of a type's entry.
  using Rooms = absl::flat_hash_map<const void*, Room>;
  using Elements = absl::flat_hash_set<const void*>;

  struct Name {
    std::vector<Dwarf_Die> entries;
    bool is_listed = false;
    absl::flat_hash_map<std::string_view, std::unique_ptr<Name>> inner;
  };

  const std::vector<Child>& ChildrenOf(const Dwarf_Die& scope);
  // The unit that has its entries.
  Dwarf_Die WholeOf(Unit& unit);
  // Those that tell how a type is used.
  std::vector<Dwarf_Die> UnitsAround(Dwarf_Die record, Dwarf_Die user);
  const Rooms& RoomsIn(Dwarf_Die unit);
  const Elements& ElementsIn(Dwarf_Die unit);
  void Walk(const Dwarf_Die& scope, bool is_deep, int depth, auto& visit);
  const Contents& ContentsOf(Unit& unit, bool is_deep);
  void ReadAllUnits();
  void ListRoots();
  void List(Name& name);
  std::string_view ScopeNameOf(Dwarf_Die entry, int tag);

  SplitUnits& split_;
  SpareThreads& threads_;
  PartialUnits partial_;
  absl::flat_hash_map<const Dwarf_CU*, bool> has_types_;
  std::deque<Unit> units_;
  AddressSpace<Unit*> by_address_;
  // Each unit has its own, so that threads can read different units at once.
  absl::node_hash_map<const Dwarf_CU*, Scopes> scopes_;
  std::optional<Variables> all_variables_;
  std::optional<absl::flat_hash_map<uint64_t, Dwarf_Die>> go_types_;
  Name root_;
  TemplateNames template_names_{[this](Dwarf_Die entry) { return PathOf(entry); }};
  absl::flat_hash_map<const Dwarf_CU*, Rooms> rooms_;
  absl::flat_hash_map<const Dwarf_CU*, Elements> elements_;
};

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_BINARY_SCOPE_INDEX_H_
