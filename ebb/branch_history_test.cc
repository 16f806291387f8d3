#include "pmukit/ebb/branch_history.h"

#include <vector>

#include "gtest/gtest.h"

namespace pmukit::ebb {
namespace {

using Branches = std::vector<Branch>;

Branches Decode(const std::vector<uint64_t>& entries) {
  Branches branches;
  ForEachBranch(entries, [&](const Branch& branch) { branches.push_back(branch); });
  return branches;
}

TEST(BranchHistoryTest, PairsTargetsWithTheirBranches) {
  EXPECT_EQ(Decode({0x2003, 0x1000, 0x3001, 0, 0x4000}),
            (Branches{{0x1000, 0x2000, true}, {0x3000, {}, true}}));
}

TEST(BranchHistoryTest, ATargetMayHaveLostItsBranch) {
  EXPECT_EQ(Decode({0x2002, 0x3002, 0x1000, 0x4002}),
            (Branches{{{}, 0x2000}, {0x1000, 0x3000}, {{}, 0x4000}}));
  EXPECT_EQ(Decode({0x2002, 0, 0x1000}), (Branches{{{}, 0x2000}}));
}

TEST(BranchHistoryTest, SkipsEntriesWithoutAnAddress) {
  EXPECT_EQ(Decode({1, 2, 0x1000}), (Branches{{0x1000, {}}}));
}

TEST(BranchHistoryTest, FollowsDirectBranches) {
  EXPECT_EQ(DirectBranchTarget(0x1000, 0x48000011), 0x1010);  // bl .+16
  EXPECT_EQ(DirectBranchTarget(0x1000, 0x4bfffffc), 0x0ffc);  // b .-4
  EXPECT_EQ(DirectBranchTarget(0x1000, 0x4200fff8), 0x0ff8);  // bdnz .-8
  EXPECT_EQ(DirectBranchTarget(0x1000, 0x48000102), 0x0100);  // ba 0x100
  EXPECT_FALSE(DirectBranchTarget(0x1000, 0x4e800020));       // blr
}

}  // namespace
}  // namespace pmukit::ebb
