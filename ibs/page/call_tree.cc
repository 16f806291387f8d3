#include "pmukit/ibs/page/call_tree.h"

#include <algorithm>
#include <cstddef>
#include <map>
#include <memory>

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
        aliases[name].push_back(analysis.names().Intern(WithoutVersion(alias)));
      }
    }
  }
  for (auto& [name, others] : aliases) {
    std::ranges::sort(others, {}, [](const std::string* one) { return std::string_view(*one); });
    others.erase(std::ranges::unique(others).begin(), others.end());
  }
  return aliases;
}

CallTree::CallTree(const Profile& profile)
    : stacks_(profile.stacks().stacks()), texts_(profile.names().Texts()) {
  constexpr size_t kManyNodes = 800'000;
  for (const auto& [id, event] : profile.events()) {
    events_[id] = nodes_.size();
    nodes_.push_back({0, 0, profile.names().Intern(event.name)});
  }
  // It grows level by level, so that a node's weight is whole before its children are made.
  struct Growing {
    std::span<const Frame> rest;
    uint32_t stack;
    uint32_t node;
  };
  std::vector<Growing> growing;
  for (uint32_t i = 0; i < stacks_.size(); ++i) {
    const Stack& stack = stacks_[i];
    const uint32_t event = events_.at(stack.event);
    AddTo(event, stack.weights);
    growing.push_back({stack.frames, i, AddToChild(event, stack.thread_name, stack.weights)});
  }
  while (!growing.empty()) {
    std::erase_if(growing, [&](const Growing& one) { return one.rest.empty(); });
    if (nodes_.size() > kManyNodes) {
      is_cut_ |= std::erase_if(growing, [&](const Growing& one) {
                   return !IsWide(one.node, events_.at(stacks_[one.stack].event), kPartsOfCut);
                 }) != 0;
    }
    children_.clear();
    children_.reserve(growing.size() / 2);
    for (auto& [rest, stack, node] : growing) {
      node = AddToChild(node, texts_[rest.back()], stacks_[stack].weights);
      rest = rest.first(rest.size() - 1);
    }
  }
}

bool CallTree::IsWide(uint32_t node, uint32_t event, uint64_t parts) const {
  const auto is_wide = [&](size_t weight) {
    const Weight own = nodes_[node].weights[weight];
    return own != 0 && (parts == 0 || own * parts >= nodes_[event].weights[weight]);
  };
  return is_wide(0) || is_wide(1);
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
  std::vector<bool> seen(texts_.size());
  Names matching;
  for (const Stack& stack : stacks_) {
    for (const Frame frame : stack.frames) {
      if (seen[frame]) continue;
      seen[frame] = true;
      const auto others = aliases.find(texts_[frame]);
      if (PassesByAnyName(*texts_[frame], others != aliases.end() ? &others->second : nullptr,
                          test)) {
        matching.insert(texts_[frame]);
      }
    }
  }
  return matching;
}

CallTree CallTree::EventsAlone() const {
  CallTree tree;
  for (const auto& [id, node] : events_) tree.nodes_.push_back({0, 0, nodes_[node].name});
  return tree;
}

CallTree CallTree::Totals() const {
  CallTree totals = EventsAlone();
  std::vector<const Stack*> last_counted(texts_.size());  // By frame.
  for (const Stack& stack : stacks_) {
    const uint32_t event = events_.at(stack.event);
    totals.AddTo(event, stack.weights);
    for (const Frame frame : stack.frames) {
      if (std::exchange(last_counted[frame], &stack) != &stack)
        totals.AddToChild(event, texts_[frame], stack.weights);
    }
  }
  return totals;
}

CallTree CallTree::CallersOf(const Names& functions) const {
  CallTree callers = EventsAlone();
  std::vector<uint8_t> is_wanted(texts_.size());
  for (const std::string* const name : functions) {
    if (IdOf(name) < is_wanted.size()) is_wanted[IdOf(name)] = 1;
  }
  for (const Stack& stack : stacks_) {
    const auto outermost = std::find_if(stack.frames.rbegin(), stack.frames.rend(),
                                        [&](Frame frame) { return is_wanted[frame] != 0; });
    if (outermost == stack.frames.rend()) continue;
    uint32_t at = events_.at(stack.event);
    callers.AddTo(at, stack.weights);
    for (const Frame frame : stack.frames.last(outermost - stack.frames.rbegin() + 1)) {
      at = callers.AddToChild(at, texts_[frame], stack.weights);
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
    if (node.depth == 0 || IsWide(i, event_of[i], parts)) kept.emplace_back(node.parent, i);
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
