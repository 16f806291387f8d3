#ifndef PMUKIT_COMMON_BASE_PARTITION_H_
#define PMUKIT_COMMON_BASE_PARTITION_H_

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

namespace pmukit::internal {

// Items, numbered from 0, that must be split into groups.
struct PartitionProblem {
  // One for each item. Items of one kind are interchangeable; kinds count from 0.
  std::vector<int> kinds;
  size_t capacity = 0;
  size_t lower_bound = 0;  // What the caller can prove about the number of groups.
  // Must hold for each single item, and for every part of a group for which it holds.
  std::function<bool(std::span<const int> items)> fits;
};

struct Partition {
  std::vector<std::vector<int>> groups;  // Each sorted, and ordered by its first item.
  size_t lower_bound = 0;                // Equals the number of groups if that is proved least.
};

// The search has a fixed budget of steps, so the result does not depend on the machine.
Partition FewestGroups(const PartitionProblem& problem);

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_BASE_PARTITION_H_
