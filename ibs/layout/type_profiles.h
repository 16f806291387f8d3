#ifndef PMUKIT_IBS_LAYOUT_TYPE_PROFILES_H_
#define PMUKIT_IBS_LAYOUT_TYPE_PROFILES_H_

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "pmukit/ibs/layout/enclosures.h"
#include "pmukit/ibs/layout/flat_struct.h"
#include "pmukit/ibs/layout/struct_model.h"
#include "pmukit/ibs/layout/type_layout.h"
#include "pmukit/ibs/profile/type_uses.h"

namespace pmukit::ibs::internal {

// Gives each sample to every struct around its bytes, and makes layouts of those.
class TypeProfiles {
 public:
  // `uses` must outlive it. The misses on the members of an `overlapping` type do.
  // The latencies are those of the whole memory view.
  TypeProfiles(const TypeUses& uses, double all_latency, Weight not_inferred_latency,
               bool is_by_clock, absl::flat_hash_set<const DataType*> overlapping = {});

  // The types that were accessed, those with the most miss latency first.
  std::span<const DataType* const> ranked() const { return ranked_; }
  bool IsOnlyInsideOthers(const DataType* type) const {
    return !profiles_.at(type).outermost.contains(type);
  }

  // It need not have been accessed.
  TypeLayout LayoutOf(const DataType& type) const;

 private:
  struct Profile {
    AccessSums sums;
    absl::flat_hash_map<const DataSite*, Enclosure> sites;
    absl::flat_hash_set<const DataType*> outermost;  // The types of those sites.
    bool may_be_on_heap = false;
  };

  using Object = std::pair<int64_t, uint64_t>;  // A process, and where the object starts.

  std::vector<Object> ObjectsOf(const DataType* type) const;
  CommonStart CommonStartOf(const DataType& type) const;
  std::vector<size_t> UntypedIn(std::span<const ObjectAccess> accesses,
                                const FlatStruct& flat) const;
  void CountMembers(const Profile& profile, const FlatStruct& flat, TypeLayout& layout) const;
  std::vector<Touch> TouchesOf(const Profile& profile, const FlatStruct& flat) const;
  std::vector<ObjectAccess> AccessesOf(const Profile& profile, const FlatStruct& flat) const;

  const TypeUses* uses_;
  double all_latency_;
  Weight not_inferred_latency_;
  bool is_by_clock_;
  absl::flat_hash_set<const DataType*> overlapping_;
  absl::flat_hash_map<const DataType*, Profile> profiles_;
  std::vector<const DataType*> ranked_;
  std::vector<std::pair<Object, const DataType*>> objects_;  // Of all types, sorted.
  std::vector<Object>
      untyped_;  // The addresses of some accesses that are in no known struct, sorted.
};

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_LAYOUT_TYPE_PROFILES_H_
