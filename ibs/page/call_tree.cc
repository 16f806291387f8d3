#include "pmukit/ibs/page/call_tree.h"

#include <algorithm>

namespace pmukit::ibs::internal {

CallTree::CallTree(const Profile& profile) : profile_(profile), texts_(profile.names().Texts()) {
  std::vector<const Stack*> stacks;
  for (const Stack& stack : profile.stacks().stacks()) stacks.push_back(&stack);
  AddChildren(stacks, 0, 0);
}

// The stacks are those of the last node, which is at this depth.
void CallTree::AddChildren(std::span<const Stack*> stacks, size_t depth, uint32_t event) {
  const auto ends = [&](const Stack* one) { return one->frames.size() + 2 <= depth; };
  const auto id_of = [&](const Stack* one) {
    return depth == 0   ? one->event
           : depth == 1 ? IdOf(one->thread_name)
                        : one->frames.rbegin()[depth - 2];
  };
  const auto parent = static_cast<uint32_t>(nodes_.size() - 1);
  stacks = std::ranges::partition(stacks, ends);
  std::ranges::sort(stacks, {}, id_of);
  while (!stacks.empty()) {
    const uint32_t id = id_of(stacks.front());
    Node node = {parent,
                 depth == 0 ? profile_.names().Intern(profile_.events().at(id).name) : texts_[id]};
    size_t count = 0;
    for (; count < stacks.size() && id_of(stacks[count]) == id; ++count) {
      node.periods += stacks[count]->weights[0];
      node.miss_latency += stacks[count]->weights[1];
    }
    const auto is_wide = [&](Weight Node::* weight) {
      return node.*weight != 0 && node.*weight * kMostParts >= nodes_[event].*weight;
    };
    if (is_wide(&Node::periods) || is_wide(&Node::miss_latency)) {
      nodes_.push_back(node);
      if (depth < kDeepest)
        AddChildren(stacks.first(count), depth + 1, depth == 0 ? nodes_.size() - 1 : event);
    }
    stacks = stacks.subspan(count);
  }
}

}  // namespace pmukit::ibs::internal
