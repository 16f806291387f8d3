#include "pmukit/ibs/advice/troubles.h"

#include <algorithm>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <tuple>

#include "pmukit/ibs/advice/words.h"

namespace pmukit::ibs::internal {
namespace {

using Troubles = std::vector<std::pair<const Pattern*, Trouble>>;

// What tells one loop or chain from another.
CodeKey PlaceOf(const Spot& spot) {
  const Course& course = spot.course;
  if (course.kind == Course::Kind::kLinks && !course.chain.links.empty() && !spot.is_contended) {
    return {spot.module, course.chain.links.front()};
  }
  return {spot.module, course.round.is_loop && !spot.is_contended
                           ? course.round.end
                           : spot.binary->FunctionAt(spot.offset).start};
}

// A loop over objects of one base class also waits in the methods of each derived one.
const DataType* FirstBaseOf(const DataType* type) {
  while (!type->members.empty() && type->members.front().role == DataType::Member::Role::kBase &&
         !type->members.front().type->origin.is_system) {
    type = type->members.front().type;
  }
  return type;
}

void Add(const Spot& spot, Trouble& trouble) {
  trouble.spots.push_back(&spot);
  trouble.cost += spot.cost;
}

void Sort(Troubles& troubles) {
  for (auto& [pattern, trouble] : troubles) {
    std::ranges::sort(trouble.spots);  // They lie in one array, by cost.
  }
  std::ranges::stable_sort(troubles, std::greater(),
                           [](const auto& one) { return one.second.cost; });
}

Troubles ByPlace(const Trouble& empty) {
  // The way to a chain's first node counts with the chain.
  std::map<CodeKey, const Spot*> chains;
  for (const Spot& spot : empty.waiting->spots) {
    if (spot.is_contended) continue;
    for (const uint64_t load : spot.course.chain.lead_in)
      chains.try_emplace({spot.module, load}, &spot);
  }
  Troubles troubles;
  std::map<std::pair<const Pattern*, CodeKey>, size_t> numbers;
  for (const Spot& spot : empty.waiting->spots) {
    const auto chain = spot.is_contended ? chains.end() : chains.find({spot.module, spot.offset});
    const Spot& model = chain != chains.end() ? *chain->second : spot;
    const Pattern* const pattern = PatternOf(model);
    if (pattern == nullptr) continue;
    const auto [number, is_new] = numbers.try_emplace({pattern, PlaceOf(model)}, troubles.size());
    if (is_new) troubles.emplace_back(pattern, empty);
    Add(spot, troubles[number->second].second);
  }
  Sort(troubles);
  return troubles;
}

}  // namespace

Troubles TroublesOf(const Waiting& waiting, std::span<const ContendedLine> lines) {
  Troubles troubles;
  using Key =
      std::tuple<const Pattern*, std::string_view, const DataType*, const Function*, std::string>;
  std::map<Key, size_t> numbers;
  for (const auto& [pattern, trouble] : ByPlace({&waiting, lines})) {
    const Spot& lead = trouble.lead();
    const Remedy best = pattern->diagnose(trouble).remedies.front();
    // A library's container is reached through several of its own types.
    const bool is_foreign =
        IsInLibrary(lead) || (lead.record() != nullptr && lead.record()->origin.is_system);
    const Key key =
        is_foreign ? Key(pattern, best.kind, nullptr, nullptr, best.message)
        : lead.record() != nullptr
            ? Key(pattern, best.kind, FirstBaseOf(lead.record()), nullptr, "")
            : Key(pattern, best.kind, lead.data->type, lead.code->function, ArrayOf(lead));
    const auto [number, is_new] = numbers.try_emplace(key, troubles.size());
    if (is_new) troubles.emplace_back(pattern, Trouble{&waiting, lines});
    for (const Spot* const spot : trouble.spots) Add(*spot, troubles[number->second].second);
  }
  Sort(troubles);
  return troubles;
}

}  // namespace pmukit::ibs::internal
