#include "pmukit/ibs/page/flame_graph.h"

#include <algorithm>
#include <span>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "pmukit/common/table/render.h"
#include "pmukit/ibs/page/flame_script.h"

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

class DataWriter {
 public:
  DataWriter(const CallTree& tree, const Anchors& anchors)
      : nodes_(tree.nodes()), children_(ChildrenOf(nodes_)), anchors_(anchors) {}

  bool empty() const { return children_.front().empty(); }

  std::string Json() {
    AddChildren(0, 0);
    // No name can end the script.
    return absl::StrReplaceAll(absl::StrCat(R"({"names":[)", names_, R"(],"nodes":[)", rows_, "]}"),
                               {{"<", R"(\u003c)"}});
  }

 private:
  void AddChildren(uint32_t parent, size_t depth) {
    for (const uint32_t child : children_[parent]) {
      const Node& node = nodes_[child];
      absl::StrAppendFormat(&rows_, "%s[%d,%d,%.9g,%.9g]", rows_.empty() ? "" : ",", depth,
                            NumberOf(node.name), static_cast<double>(node.periods),
                            static_cast<double>(node.miss_latency));
      AddChildren(child, depth + 1);
    }
  }

  size_t NumberOf(const std::string* name) {
    const auto [number, is_new] = numbers_.try_emplace(name, numbers_.size());
    if (is_new) {
      absl::StrAppend(&names_, names_.empty() ? "[" : ",[", pmukit::internal::JsonText(*name),
                      ",\"", anchors_.OfFunctionNamed(*name), "\"]");
    }
    return number->second;
  }

  const std::span<const Node> nodes_;
  const std::vector<std::vector<uint32_t>> children_;
  const Anchors& anchors_;
  absl::flat_hash_map<const std::string*, size_t> numbers_;
  std::string names_;
  std::string rows_;
};

}  // namespace

std::string FlameGraph(const CallTree& tree, const Anchors& anchors) {
  DataWriter data(tree, anchors);
  if (data.empty()) return "";
  return absl::StrCat(
      "<p>Under each thread are the functions that it ran, and under each of those the ones that "
      "it called, if call chains were "
      "recorded. Click a box to zoom, or use the arrow keys, Enter and Escape. Boxes under 0.05%, "
      "or over 128 deep, are left out, "
      "from searches too.</p>\n<script id=flame-data type=application/json>",
      data.Json(), "</script>\n", kFlameHtml);
}

}  // namespace pmukit::ibs::internal
