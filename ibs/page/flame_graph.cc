#include "pmukit/ibs/page/flame_graph.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "pmukit/common/document/row_builder.h"
#include "pmukit/common/document/writer.h"
#include "pmukit/ibs/page/flame_graph.css.h"
#include "pmukit/ibs/page/flame_graph.html.h"
#include "pmukit/ibs/page/flame_graph.js.h"
#include "pmukit/ibs/profile/page_ids.h"

namespace pmukit::ibs::internal {
namespace {

using pmukit::internal::Facts;
using pmukit::internal::Prose;

// A served page has the frames with at least one in so many parts of their event.
constexpr uint64_t kPartsOfServed = 5000;

// One weight of these nodes, as multiples of a unit that keeps their digits few and exact.
void AddWeights(const CallTree& tree, std::span<const uint32_t> order, size_t weight,
                const std::string& key, Facts& facts) {
  constexpr Weight kLargest = Weight{1} << 62;
  Weight most = 0;
  for (const uint32_t node : order) most = std::max(most, tree.nodes()[node].weights[weight]);
  const Weight scale = (most / kLargest) + 1;
  std::vector<int64_t> values;
  int64_t unit = 0;
  for (const uint32_t node : order.first(most != 0 ? order.size() : 0)) {
    values.push_back(static_cast<int64_t>(tree.nodes()[node].weights[weight] / scale));
    if (unit != 1) unit = std::gcd(unit, values.back());
  }
  for (int64_t& value : values) value /= unit;
  facts.push_back({key, "", std::move(values)});
  facts.push_back({key + "_unit", "", static_cast<double>(scale * unit)});
}

// The Tree of flame_graph.js.
Facts FactsOf(const CallTree& tree, std::span<const uint32_t> order) {
  absl::flat_hash_map<const std::string*, int64_t> numbers;
  std::vector<std::string> names;
  std::vector<int64_t> depths;
  std::vector<int64_t> frames;
  for (const uint32_t node : order) {
    const std::string* const name = tree.nodes()[node].name;
    const auto [number, is_new] = numbers.try_emplace(name, names.size());
    if (is_new) names.push_back(*name);
    depths.push_back(tree.nodes()[node].depth);
    frames.push_back(number->second);
  }
  Facts facts;
  facts.push_back({"names", "", std::move(names)});
  facts.push_back({"depths", "", std::move(depths)});
  facts.push_back({"frames", "", std::move(frames)});
  AddWeights(tree, order, 0, "periods", facts);
  AddWeights(tree, order, 1, "latency", facts);
  return facts;
}

pmukit::internal::Table AliasTable(const Aliases& aliases) {
  std::vector<const std::string*> names;
  for (const auto& [name, others] : aliases) names.push_back(name);
  std::ranges::sort(names, {}, [](const std::string* name) { return std::string_view(*name); });
  pmukit::internal::RowBuilder rows("aliases");
  for (const std::string* const name : names) {
    std::vector<std::string> others;
    for (const std::string* const other : aliases.at(name)) others.push_back(*other);
    rows.Next().Add("name", "", *name).Add("others", "", std::move(others));
  }
  return rows.Take();
}

std::vector<std::string> ClocksOf(const Profile& profile) {
  std::vector<std::string> names;
  for (const auto& [id, event] : profile.events()) {
    if (event.is_clock) names.push_back(event.name);
  }
  return names;
}

}  // namespace

pmukit::internal::Section FlameGraph(const PageInput& input, const CallTree& tree,
                                     const Aliases& aliases,
                                     std::span<const Function* const> listed) {
  if (std::ranges::all_of(tree.nodes(),
                          [](const CallTree::Node& one) { return one.weights[0] == 0; }))
    return {};
  const bool is_served = input.served != nullptr;
  const bool is_cut = !is_served && tree.is_cut();
  pmukit::internal::Widget widget = {
      .name = "flame",
      .html = pmukit::internal::kFlameGraphHtml,
      .css = pmukit::internal::kFlameGraphCss,
      .script = pmukit::internal::kFlameGraphJs,
      .facts = FactsOf(tree, tree.WideNodes(is_served ? kPartsOfServed
                                            : is_cut  ? CallTree::kPartsOfCut
                                                      : 0)),
      .tables = {AliasTable(aliases)}};
  std::vector<std::string> linked;
  for (const Function* const function : listed) {
    linked.push_back(*function->name);
    widget.links.push_back(PageIdOf(*function));
  }
  widget.facts.push_back({"linked", "", std::move(linked)});
  widget.facts.push_back({"clocks", "", ClocksOf(input.analysis)});
  widget.facts.push_back({"is_served", "", is_served});
  if (is_cut) {
    const CallTree totals = tree.Totals();
    for (pmukit::internal::Fact& fact : FactsOf(totals, totals.WideNodes(0))) {
      fact.key = "totals." + fact.key;
      widget.facts.push_back(std::move(fact));
    }
  }
  pmukit::internal::Section section = {
      "Flame graph",
      {Prose(absl::StrCat(
          "Under each thread are the functions that it ran, and under each of those the ones that "
          "it called, if call chains were recorded. Click a box to zoom, or use the arrow keys, "
          "Enter "
          "and Escape. ",
          is_cut
              ? absl::StrCat("There are so many stacks that this file lacks the boxes under 1 in ",
                             CallTree::kPartsOfCut,
                             ". A search still counts them: exactly if it matches one function, "
                             "and otherwise between two bounds.")
              : "Boxes that are too narrow are not drawn, but a search counts them too."))},
      "flame-graph"};
  section.parts.emplace_back(std::move(widget));
  return section;
}

std::string SearchResult(const CallTree& tree, const CallTree::Names& matching) {
  const CallTree callers = tree.CallersOf(matching);
  pmukit::internal::Document result = {FactsOf(callers, callers.WideNodes(kPartsOfServed))};
  std::vector<std::string> names;
  for (const std::string* const name : matching) names.push_back(*name);
  result.facts.push_back({"matching", "", std::move(names)});
  return Render(result, ReportFormat::kJson);
}

}  // namespace pmukit::ibs::internal
