#ifndef PMUKIT_IBS_PAGE_FLAME_GRAPH_H_
#define PMUKIT_IBS_PAGE_FLAME_GRAPH_H_

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "pmukit/common/document/document.h"
#include "pmukit/ibs/profile/profile.h"
#include "pmukit/ibs/profile/site.h"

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

  // The names of those events that are clocks.
  std::vector<std::string> Clocks() const;

 private:
  void AddChildren(std::span<const Stack*> stacks, size_t depth, uint32_t event);

  const Profile& profile_;
  const std::vector<const std::string*> texts_;
  std::vector<Node> nodes_ = {{0, nullptr}};
};

// A flame graph that zooms, searches, and leads to the code of `listed`. The section is empty if no
// sample has a period.
pmukit::internal::Section FlameGraph(const CallTree& tree, std::span<const Function* const> listed);

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_PAGE_FLAME_GRAPH_H_
