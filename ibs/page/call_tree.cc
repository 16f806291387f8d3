#include "pmukit/ibs/page/call_tree.h"

#include <algorithm>
#include <cstddef>
#include <map>
#include <memory>

#include "pmukit/common/text/plain_text.h"
#include "pmukit/ibs/stream/sample_filter.h"
#include "pmukit/ibs/symbols/symbol_source.h"

namespace pmukit::ibs::internal {

Aliases AliasesOf(const Analysis& analysis) {
  Aliases aliases;
  absl::flat_hash_map<const MappedBinary*, std::vector<std::pair<uint64_t, const std::string*>>>
      by_binary;
  for (const auto& [function, place] : analysis.frame_places()) {
    by_binary[place.first].emplace_back(place.second, function->name);
  }
  for (const auto& [mapped, functions] : by_binary) {
    const std::shared_ptr<BinaryNames> binary = NamesOf(mapped, analysis.symbols());
    for (const auto& [offset, name] : functions) {
      for (const std::string& alias : binary->AliasesAt(offset)) {
        if (WithoutVersion(alias) == WithoutVersion(*name)) continue;
        aliases[name].push_back(pmukit::internal::PlainText(WithoutVersion(alias)));
      }
    }
  }
  for (auto& [name, others] : aliases) {
    std::ranges::sort(others);
    others.erase(std::ranges::unique(others).begin(), others.end());
  }
  return aliases;
}

// Two events may have one name, so they are not found by it.
CallTree::CallTree(const Profile& profile) {
  std::map<uint32_t, uint32_t> events;
  for (const auto& [id, event] : profile.events()) {
    events[id] = nodes_.size();
    nodes_.push_back({0, 0, profile.names().Intern(event.name)});
  }
  const std::vector<const std::string*> texts = profile.names().Texts();
  children_.reserve(2 * profile.stacks().stacks().size());
  for (const Stack& stack : profile.stacks().stacks()) {
    uint32_t node = events.at(stack.event);
    AddTo(node, stack.weights);
    node = AddToChild(node, stack.thread_name, stack.weights);
    for (size_t i = stack.frames.size(); i-- > 0;)
      node = AddToChild(node, texts[stack.frames[i]], stack.weights);
  }
}

void CallTree::AddTo(uint32_t node, const StackWeights& weights) {
  for (size_t i = 0; i < weights.size(); ++i) nodes_[node].weights[i] += weights[i];
}

uint32_t CallTree::AddToChild(uint32_t parent, const std::string* name,
                              const StackWeights& weights) {
  const auto [child, is_new] = children_.try_emplace({parent, name}, nodes_.size());
  if (is_new) nodes_.push_back({parent, nodes_[parent].depth + 1, name});
  AddTo(child->second, weights);
  return child->second;
}

CallTree::Names CallTree::Matching(absl::FunctionRef<bool(std::string_view)> test,
                                   const Aliases& aliases) const {
  Names seen;
  Names matching;
  for (const Node& node : nodes_) {
    if (node.depth < kFirstFunctionDepth || !seen.insert(node.name).second) continue;
    const auto others = aliases.find(node.name);
    if (test(WithoutVersion(*node.name)) ||
        (others != aliases.end() && std::ranges::any_of(others->second, test))) {
      matching.insert(node.name);
    }
  }
  return matching;
}

CallTree CallTree::CallersOf(const Names& functions) const {
  CallTree callers;
  std::vector<uint32_t> event_of(nodes_.size());
  std::vector<bool> is_counted(nodes_.size());
  for (uint32_t i = 1; i < nodes_.size(); ++i) {
    const Node& node = nodes_[i];
    // The events come first, and so have the same numbers in both trees.
    if (node.depth == 0) callers.nodes_.push_back({0, 0, node.name});
    event_of[i] = node.depth == 0 ? i : event_of[node.parent];
    is_counted[i] = is_counted[node.parent];
    if (is_counted[i] || node.depth < kFirstFunctionDepth || !functions.contains(node.name))
      continue;
    is_counted[i] = true;
    uint32_t at = event_of[i];
    callers.AddTo(at, node.weights);
    for (const Node* frame = &node; frame->depth >= kFirstFunctionDepth;
         frame = &nodes_[frame->parent]) {
      at = callers.AddToChild(at, frame->name, node.weights);
    }
  }
  return callers;
}

std::vector<uint32_t> CallTree::WideNodes(uint64_t parts) const {
  std::vector<uint32_t> event_of(nodes_.size());
  std::vector<std::pair<uint32_t, uint32_t>> kept;  // Each after its parent.
  for (uint32_t i = 1; i < nodes_.size(); ++i) {
    const Node& node = nodes_[i];
    event_of[i] = node.depth == 0 ? i : event_of[node.parent];
    const auto is_wide = [&](size_t weight) {
      return node.weights[weight] != 0 &&
             (parts == 0 || node.weights[weight] * parts >= nodes_[event_of[i]].weights[weight]);
    };
    if (node.depth == 0 || is_wide(0) || is_wide(1)) kept.emplace_back(node.parent, i);
  }
  std::ranges::sort(kept, [&](const auto& a, const auto& b) {
    if (a.first != b.first || a.first == 0) return a < b;
    return *nodes_[a.second].name < *nodes_[b.second].name;
  });
  std::vector<uint32_t> ends(nodes_.size());  // Of each node's children, in `kept`.
  for (uint32_t i = 0; i < kept.size(); ++i) ends[kept[i].first] = i + 1;
  std::vector<uint32_t> order;
  for (std::vector<uint32_t> waiting = {0}; !waiting.empty();) {
    const uint32_t node = waiting.back();
    waiting.pop_back();
    if (node != 0) order.push_back(node);
    for (uint32_t i = ends[node]; i-- > 0 && kept[i].first == node;)
      waiting.push_back(kept[i].second);
  }
  return order;
}

}  // namespace pmukit::ibs::internal
