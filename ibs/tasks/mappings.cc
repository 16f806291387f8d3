#include "pmukit/ibs/tasks/mappings.h"

#include <algorithm>
#include <utility>

#include "absl/hash/hash.h"

namespace pmukit::ibs::internal {

// A treap: a search tree by address, and a heap by a random priority, which keeps it shallow.
// Nodes never change, so a change copies the path to them.
struct Mappings::Node {
  Mapping mapping;
  size_t priority;
  std::shared_ptr<const Node> below;
  std::shared_ptr<const Node> above;
};

namespace {

using Node = Mappings::Node;
using Tree = std::shared_ptr<const Node>;

Tree WithChildren(const Tree& tree, Tree below, Tree above) {
  if (below == tree->below && above == tree->above) return tree;
  return std::make_shared<const Node>(
      Node{tree->mapping, tree->priority, std::move(below), std::move(above)});
}

// What lies before `address`. A mapping that reaches it is cut short.
Tree Before(const Tree& tree, uint64_t address) {
  if (!tree) return nullptr;
  if (tree->mapping.first >= address) return Before(tree->below, address);
  if (tree->mapping.last < address) {
    return WithChildren(tree, tree->below, Before(tree->above, address));
  }
  Node cut = {tree->mapping, tree->priority, tree->below, nullptr};
  cut.mapping.last = address - 1;
  return std::make_shared<const Node>(std::move(cut));
}

// The mappings that start after `address`.
Tree After(const Tree& tree, uint64_t address) {
  if (!tree) return nullptr;
  if (tree->mapping.first <= address) return After(tree->above, address);
  return WithChildren(tree, After(tree->below, address), tree->above);
}

Tree Join(const Tree& low, const Tree& high) {
  if (!low || !high) return low ? low : high;
  return low->priority > high->priority ? WithChildren(low, low->below, Join(low->above, high))
                                        : WithChildren(high, Join(low, high->below), high->above);
}

Tree Leaf(const Mapping& mapping) {
  return std::make_shared<const Node>(
      Node{mapping, absl::HashOf(mapping.first, mapping.last), nullptr, nullptr});
}

}  // namespace

void Mappings::Add(const Mapping& mapping, uint64_t version) {
  Tree middle = Leaf(mapping);
  if (const Mapping* const old = Find(mapping.last); old != nullptr && old->last > mapping.last) {
    Mapping rest = *old;
    rest.first = mapping.last + 1;
    middle = Join(middle, Leaf(rest));
  }
  root_ = Join(Join(Before(root_, mapping.first), middle), After(root_, mapping.last));
  version_ = version;
  if (mapping.to_common == 0) return;
  first_shared_ = std::min(first_shared_, mapping.first);
  last_shared_ = std::max(last_shared_, mapping.last);
}

const Mapping* Mappings::Find(uint64_t address) const {
  for (const Node* node = root_.get(); node != nullptr;
       node = (address < node->mapping.first ? node->below : node->above).get()) {
    if (address >= node->mapping.first && address <= node->mapping.last) return &node->mapping;
  }
  return nullptr;
}

const Mapping* Mappings::FindAtOrBelow(uint64_t address) const {
  const Mapping* found = nullptr;
  for (const Node* node = root_.get(); node != nullptr;
       node = (address < node->mapping.first ? node->below : node->above).get()) {
    if (address >= node->mapping.first) found = &node->mapping;
  }
  return found;
}

const Mapping* Mappings::FindAbove(uint64_t address) const {
  const Mapping* found = nullptr;
  for (const Node* node = root_.get(); node != nullptr;
       node = (address < node->mapping.first ? node->below : node->above).get()) {
    if (address < node->mapping.first) found = &node->mapping;
  }
  return found;
}

}  // namespace pmukit::ibs::internal
