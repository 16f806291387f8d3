#ifndef PMUKIT_IBS_TALLY_CALL_TREE_H_
#define PMUKIT_IBS_TALLY_CALL_TREE_H_

#include <cstdint>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "pmukit/ibs/profile/tally.h"

namespace pmukit::ibs::internal {

// Stacks, added up from their outermost frames. Under the root come the events, then the names of
// threads, and then functions. A node comes after its parent.
class CallTree {
 public:
  struct Node {
    uint32_t parent;
    const std::string* name;  // Equal names are one object. The root has none.
    // With all that lies under it.
    Weight periods = 0;
    Weight miss_latency = 0;
  };

  std::span<const Node> nodes() const { return nodes_; }

  uint32_t ChildOf(uint32_t parent, const std::string* name) {
    const auto [child, is_new] = children_.try_emplace({parent, name}, nodes_.size());
    if (is_new) nodes_.push_back({parent, name});
    return child->second;
  }

  void Add(uint32_t node, Weight periods, Weight miss_latency) {
    nodes_[node].periods += periods;
    nodes_[node].miss_latency += miss_latency;
  }

  void Merge(const CallTree& other) {
    std::vector<uint32_t> own = {0};
    for (const Node& node : other.nodes().subspan(1)) {
      Add(own.emplace_back(ChildOf(own[node.parent], node.name)), node.periods, node.miss_latency);
    }
  }

 private:
  std::vector<Node> nodes_ = {{0, nullptr}};
  absl::flat_hash_map<std::pair<uint32_t, const std::string*>, uint32_t> children_;
};

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_TALLY_CALL_TREE_H_
