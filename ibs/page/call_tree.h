#ifndef PMUKIT_IBS_PAGE_CALL_TREE_H_
#define PMUKIT_IBS_PAGE_CALL_TREE_H_

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "pmukit/ibs/profile/profile.h"

namespace pmukit::ibs::internal {

// A profile's stacks, added up from their outermost frames, as far as a flame graph can show them.
// Under the root come the events, then the names of threads, and then functions.
class CallTree {
 public:
  struct Node {
    uint32_t parent;
    const std::string* name;  // Equal names are one object. The root has none.
    // With all that lies under it.
    Weight periods = 0;
    Weight miss_latency = 0;
  };

  // A frame is kept if it has one in so many parts of either weight of its event.
  static constexpr int kMostParts = 2000;
  static constexpr size_t kDeepest = 128;

  explicit CallTree(const Profile& profile);

  // A node comes after its parent.
  std::span<const Node> nodes() const { return nodes_; }

 private:
  void AddChildren(std::span<const Stack*> stacks, size_t depth, uint32_t event);

  const Profile& profile_;
  const std::vector<const std::string*> texts_;
  std::vector<Node> nodes_ = {{0, nullptr}};
};

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_PAGE_CALL_TREE_H_
