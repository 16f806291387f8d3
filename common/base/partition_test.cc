#include "pmukit/common/base/partition.h"

#include <numeric>
#include <random>

#include "gtest/gtest.h"
#include "pmukit/common/base/test_partition.h"

namespace pmukit::internal {
namespace {

// Kinds that clash at random.
PartitionProblem RandomProblem(std::mt19937& random, int items, int kinds) {
  std::vector<std::vector<bool>> clash(kinds, std::vector<bool>(kinds));
  for (int a = 0; a < kinds; ++a) {
    for (int b = 0; b <= a; ++b) clash[a][b] = clash[b][a] = random() % 5 < 2;
  }
  PartitionProblem problem = {std::vector<int>(items), 2 + (random() % 4), 0, {}};
  for (int& kind : problem.kinds) kind = static_cast<int>(random() % kinds);
  problem.fits = [clash, of = problem.kinds, most = problem.capacity](std::span<const int> group) {
    for (size_t i = 0; i < group.size(); ++i) {
      for (size_t j = 0; j < i; ++j) {
        if (clash[of[group[i]]][of[group[j]]]) return false;
      }
    }
    return group.size() <= most;
  };
  return problem;
}

void ExpectValid(const PartitionProblem& problem, const Partition& partition) {
  std::vector<int> uses(problem.kinds.size());
  for (const std::vector<int>& group : partition.groups) {
    EXPECT_TRUE(problem.fits(group));
    for (const int item : group) ++uses[item];
  }
  EXPECT_EQ(uses, std::vector<int>(uses.size(), 1));
}

TEST(PartitionTest, EqualsExhaustiveSearch) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 200; ++trial) {
    const PartitionProblem problem = RandomProblem(random, trial % 10, 7);
    const Partition partition = FewestGroups(problem);
    ExpectValid(problem, partition);
    EXPECT_EQ(partition.groups.size(),
              FewestGroupsByExhaustion(problem.kinds.size(), problem.fits));
    EXPECT_EQ(partition.lower_bound, partition.groups.size());
  }
}

TEST(PartitionTest, AdmitsWhenTheSearchGivesUp) {
  std::mt19937 random(2);
  PartitionProblem problem = RandomProblem(random, 100, 60);
  problem.capacity = 100;
  const Partition partition = FewestGroups(problem);
  ExpectValid(problem, partition);
  EXPECT_LT(partition.lower_bound, partition.groups.size());
}

}  // namespace
}  // namespace pmukit::internal
