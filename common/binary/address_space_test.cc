#include "pmukit/common/binary/address_space.h"

#include <string>

#include "gtest/gtest.h"

namespace pmukit::internal {
namespace {

TEST(AddressSpaceTest, ANewRangeCoversOldOnes) {
  AddressSpace<char> space;
  std::string expected(40, '.');
  for (int i = 0; i < 26; ++i) {
    const int start = i * 17 % 31;
    const int size = i * 5 % 9;
    space.Map(start, size, static_cast<char>('a' + i));
    expected.replace(start, size, size, static_cast<char>('a' + i));
    for (int at = 0; at < 40; ++at) {
      ASSERT_EQ(space.Find(at) != nullptr ? *space.Find(at) : '.', expected[at]);
    }
  }
  space.Map(50, UINT64_MAX, '!');
  EXPECT_NE(space.Find(UINT64_MAX), nullptr);
  EXPECT_EQ(space.Find(45), nullptr);
}

}  // namespace
}  // namespace pmukit::internal
