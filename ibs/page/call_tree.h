#ifndef PMUKIT_IBS_PAGE_CALL_TREE_H_
#define PMUKIT_IBS_PAGE_CALL_TREE_H_

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/functional/function_ref.h"
#include "pmukit/ibs/profile/stack_table.h"
#include "pmukit/ibs/tally/analysis.h"

namespace pmukit::ibs::internal {

// By the name that a stack shows: the other names of that function, for the few that have any.
using Aliases = absl::flat_hash_map<const std::string*, std::vector<const std::string*>>;
Aliases AliasesOf(const Analysis& analysis);

// A profile's stacks, added up from their outermost frames. Under the root come the events, then
// the names of threads, and then functions.
class CallTree {
 public:
  using Names = absl::flat_hash_set<const std::string*>;

  struct Node {
    uint32_t parent;
    uint32_t depth;             // An event's is 0.
    const std::string* name;    // Equal names are one object. The root has none.
    StackWeights weights = {};  // With all that lies under it.
  };

  // In recursive code nearly every stack is distinct. So once the tree has very many nodes, it goes
  // on only under those with one in so many parts of their event.
  static constexpr uint64_t kPartsOfCut = 20'000;

  // `profile` must outlive it.
  explicit CallTree(const Profile& profile);

  bool is_cut() const { return is_cut_; }

  // The root is first, and a node comes after its parent.
  std::span<const Node> nodes() const { return nodes_; }

  // The functions that pass by any of their names, as with `--on-stack`.
  Names Matching(absl::FunctionRef<bool(std::string_view)> test, const Aliases& aliases) const;
  // Under each event are those functions, and under each the ones that called it. A stack counts
  // once, at the outermost of them. Both count every stack, even if the tree is cut.
  CallTree CallersOf(const Names& functions) const;
  // Under each event is every function, with all the stacks that it is on.
  CallTree Totals() const;

  // The numbers of the nodes that have at least one in `parts` of either weight of their event, or
  // with 0 of all. Each is followed by those under it, by name.
  std::vector<uint32_t> WideNodes(uint64_t parts) const;

 private:
  CallTree() = default;

  // Its events, with the same numbers and no weights.
  CallTree EventsAlone() const;

  // Returns the child.
  uint32_t AddToChild(uint32_t parent, const std::string* name, const StackWeights& weights);
  void AddTo(uint32_t node, const StackWeights& weights);

  bool IsWide(uint32_t node, uint32_t event, uint64_t parts) const;

  std::span<const Stack> stacks_;
  std::vector<const std::string*> texts_;  // By frame.
  std::map<uint32_t, uint32_t> events_;    // From ids to nodes, since two may have one name.
  bool is_cut_ = false;
  std::vector<Node> nodes_ = {{0, 0, nullptr}};
  absl::flat_hash_map<std::pair<uint32_t, const std::string*>, uint32_t> children_;
};

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_PAGE_CALL_TREE_H_
