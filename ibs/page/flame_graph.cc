#include "pmukit/ibs/page/flame_graph.h"

#include <algorithm>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "pmukit/common/document/row_builder.h"
#include "pmukit/ibs/page/flame_graph.css.h"
#include "pmukit/ibs/page/flame_graph.html.h"
#include "pmukit/ibs/page/flame_graph.js.h"
#include "pmukit/ibs/profile/page_ids.h"

namespace pmukit::ibs::internal {
namespace {

using Node = CallTree::Node;

// By name.
std::vector<std::vector<uint32_t>> ChildrenOf(std::span<const Node> nodes) {
  std::vector<std::vector<uint32_t>> children(nodes.size());
  for (uint32_t i = 1; i < nodes.size(); ++i) children[nodes[i].parent].push_back(i);
  for (std::vector<uint32_t>& some : children) {
    std::ranges::sort(some, {}, [&](uint32_t i) { return std::string_view(*nodes[i].name); });
  }
  return children;
}

// The data of flame_graph.js.
struct Frames {
  void AddChildren(uint32_t parent, size_t depth) {
    for (const uint32_t child : children[parent]) {
      const Node& node = nodes[child];
      const auto [number, is_new] = numbers.try_emplace(node.name, names.size());
      if (is_new) names.push_back(*node.name);
      rows.Next()
          .Add("depth", "", depth)
          .Add("name", "", number->second)
          .Add("periods", "", static_cast<double>(node.periods))
          .Add("latency", "", static_cast<double>(node.miss_latency));
      AddChildren(child, depth + 1);
    }
  }

  std::span<const Node> nodes;
  std::vector<std::vector<uint32_t>> children = ChildrenOf(nodes);
  absl::flat_hash_map<const std::string*, size_t> numbers = {};
  std::vector<std::string> names = {};
  pmukit::internal::RowBuilder rows{"frames"};
};

}  // namespace

CallTree::CallTree(const Profile& profile) : profile_(profile), texts_(profile.names().Texts()) {
  std::vector<const Stack*> stacks;
  for (const Stack& stack : profile.stacks().stacks()) stacks.push_back(&stack);
  AddChildren(stacks, 0, 0);
}

std::vector<std::string> CallTree::Clocks() const {
  std::vector<std::string> names;
  for (const auto& [id, event] : profile_.events()) {
    if (event.is_clock) names.push_back(event.name);
  }
  return names;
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

pmukit::internal::Section FlameGraph(const CallTree& tree,
                                     std::span<const Function* const> listed) {
  Frames frames = {tree.nodes()};
  frames.AddChildren(0, 0);
  if (frames.names.empty()) return {};
  pmukit::internal::Widget widget = {
      .name = "flame",
      .html = pmukit::internal::kFlameGraphHtml,
      .css = pmukit::internal::kFlameGraphCss,
      .script = pmukit::internal::kFlameGraphJs,
      .facts = {{"names", "", frames.names}, {"clocks", "", tree.Clocks()}}};
  widget.tables.push_back(frames.rows.Take());
  for (const std::string& name : frames.names) {
    const auto found =
        std::ranges::find_if(listed, [&](const Function* one) { return *one->name == name; });
    widget.links.push_back(found != listed.end() ? PageIdOf(**found) : "");
  }
  pmukit::internal::Section section = {
      "Flame graph",
      {pmukit::internal::Prose("Under each thread are the functions that it ran, and under each of "
                               "those the ones that it called, if call chains were recorded. Click "
                               "a box to zoom, or use the arrow keys, Enter and Escape. Boxes "
                               "under 0.05%, or over 128 deep, are left out, from searches too.")}};
  section.parts.emplace_back(std::move(widget));
  return section;
}

}  // namespace pmukit::ibs::internal
