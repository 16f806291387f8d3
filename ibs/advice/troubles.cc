#include "pmukit/ibs/advice/troubles.h"

#include <algorithm>
#include <cstdint>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "pmukit/ibs/advice/words.h"

namespace pmukit::ibs::internal {
namespace {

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

void SortByCost(std::vector<Case>& cases) {
  std::ranges::stable_sort(cases, std::greater(), [](const Case& one) { return one.trouble.cost; });
}

std::vector<Case> ByPlace(const Trouble& empty) {
  // The way to a chain's first node counts with the chain.
  std::map<CodeKey, const Spot*> chains;
  for (const Spot& spot : empty.waiting->spots) {
    if (spot.is_contended) continue;
    for (const uint64_t load : spot.course.chain.lead_in)
      chains.try_emplace({spot.module, load}, &spot);
  }
  std::vector<Case> cases;
  std::map<std::pair<const Pattern*, CodeKey>, size_t> numbers;
  for (const Spot& spot : empty.waiting->spots) {
    const auto chain = spot.is_contended ? chains.end() : chains.find({spot.module, spot.offset});
    const Spot& model = chain != chains.end() ? *chain->second : spot;
    const Pattern* const pattern = PatternOf(model);
    if (pattern == nullptr) continue;
    const CodeKey place = pattern->is_one_trouble ? CodeKey() : PlaceOf(model);
    const auto [number, is_new] = numbers.try_emplace({pattern, place}, cases.size());
    if (is_new) cases.push_back({pattern, empty});
    Add(spot, cases[number->second].trouble);
  }
  SortByCost(cases);
  return cases;
}

using Key =
    std::tuple<const Pattern*, std::string_view, const DataType*, const Function*, std::string>;

// Cases with one key have the same data and the same best remedy.
Key KeyOf(const Case& one) {
  const Spot& lead = one.trouble.lead();
  const Remedy& best = one.diagnosis.remedies.front();
  // A library's container is reached through several of its own types.
  if (IsInLibrary(lead) || (lead.record() != nullptr && lead.record()->origin.is_system))
    return {one.pattern, best.kind, nullptr, nullptr, best.message};
  if (lead.record() != nullptr)
    return {one.pattern, best.kind, FirstBaseOf(lead.record()), nullptr, ""};
  return {one.pattern, best.kind, lead.data->type, lead.code->function, ArrayOf(lead)};
}

}  // namespace

std::vector<Case> CasesOf(const Waiting& waiting, std::span<const ContendedLine> lines) {
  std::vector<Case> cases;
  std::map<Key, size_t> numbers;
  std::set<size_t> joined;
  for (Case& one : ByPlace({&waiting, lines})) {
    one.diagnosis = one.pattern->diagnose(one.trouble);
    const auto [number, is_new] = numbers.try_emplace(KeyOf(one), cases.size());
    if (is_new) {
      cases.push_back(std::move(one));
      continue;
    }
    for (const Spot* const spot : one.trouble.spots) Add(*spot, cases[number->second].trouble);
    joined.insert(number->second);
  }
  // Only these have spots of which their diagnosis does not know.
  for (const size_t number : joined) {
    Case& one = cases[number];
    std::ranges::sort(one.trouble.spots);  // They lie in one array, by cost.
    one.diagnosis = one.pattern->diagnose(one.trouble);
  }
  SortByCost(cases);
  return cases;
}

}  // namespace pmukit::ibs::internal
