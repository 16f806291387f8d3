#include "pmukit/common/base/partition.h"

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <random>
#include <utility>

namespace pmukit::internal {
namespace {

using Groups = std::vector<std::vector<int>>;

constexpr int64_t kStepsOfEachPhase = 200'000;

class Search {
 public:
  explicit Search(const PartitionProblem& problem) : problem_(problem) {}

  // Each item goes to the first group that takes it.
  Groups FirstFit(std::span<const int> order) {
    Groups groups;
    // A group that refused a kind always will.
    std::vector<size_t> first_candidate(std::ranges::max(problem_.kinds) + 1);
    for (const int item : order) {
      size_t& index = first_candidate[problem_.kinds[item]];
      while (index < groups.size() && !TryAdding(groups[index], item)) ++index;
      if (index == groups.size()) groups.push_back({item});
    }
    return groups;
  }

  // First fit never needs more groups when it takes the items group by group, and often fewer.
  void Improve(Groups& groups, size_t goal) {
    std::minstd_rand random(1);
    steps_ = 0;
    for (size_t round = 0; round < 20 * groups.size(); ++round) {
      if (groups.size() <= goal || !HasSteps()) return;
      for (size_t i = 1; i < groups.size(); ++i) groups[i].swap(groups[random() % (i + 1)]);
      if (round % 2 == 0) std::ranges::stable_sort(groups, {}, &std::vector<int>::size);
      groups = FirstFit(ItemsOf(groups));
    }
  }

  // Tries every way to save groups. Returns whether it came to an end.
  bool Exhaust(Groups& groups, size_t goal) {
    steps_ = 0;
    order_ = ItemsOf(groups);
    std::ranges::stable_sort(order_, {}, [&](int item) { return problem_.kinds[item]; });
    while (groups.size() > goal) {
      Groups fewer(groups.size() - 1);
      if (!Place(fewer, 0, 0)) return HasSteps();
      std::erase(fewer, std::vector<int>());
      groups = std::move(fewer);
    }
    return true;
  }

 private:
  static std::vector<int> ItemsOf(const Groups& groups) {
    std::vector<int> items;
    for (const std::vector<int>& group : groups) {
      items.insert(items.end(), group.begin(), group.end());
    }
    return items;
  }

  bool HasSteps() const { return steps_ < kStepsOfEachPhase; }

  bool TryAdding(std::vector<int>& group, int item) {
    if (group.size() == problem_.capacity) return false;
    ++steps_;
    group.push_back(item);
    if (problem_.fits(group)) return true;
    group.pop_back();
    return false;
  }

  // Items of one kind go to groups in rising order, and only one empty group is tried.
  bool Place(Groups& groups, size_t position, size_t previous_group) {
    if (position == order_.size()) return true;
    const int item = order_[position];
    const bool repeats =
        position > 0 && problem_.kinds[order_[position - 1]] == problem_.kinds[item];
    for (size_t i = repeats ? previous_group : 0; i < groups.size() && HasSteps(); ++i) {
      if (!TryAdding(groups[i], item)) continue;
      if (Place(groups, position + 1, i)) return true;
      groups[i].pop_back();
      if (groups[i].empty()) break;
    }
    return false;
  }

  const PartitionProblem& problem_;
  int64_t steps_ = 0;
  std::vector<int> order_;
};

}  // namespace

Partition FewestGroups(const PartitionProblem& problem) {
  if (problem.kinds.empty()) return {};
  std::vector<int> items(problem.kinds.size());
  std::iota(items.begin(), items.end(), 0);
  const size_t goal =
      std::max(problem.lower_bound, (items.size() + problem.capacity - 1) / problem.capacity);
  Search search(problem);
  Groups groups = search.FirstFit(items);
  search.Improve(groups, goal);
  const size_t lower_bound = search.Exhaust(groups, goal) ? groups.size() : goal;
  for (std::vector<int>& group : groups) std::ranges::sort(group);
  std::ranges::sort(groups);
  return {std::move(groups), lower_bound};
}

}  // namespace pmukit::internal
