#include "pmukit/common/text/short_name.h"

#include <string>

#include "gtest/gtest.h"

namespace pmukit::internal {
namespace {

TEST(ShortNameTest, DropsTheInnermostArgumentsFirst) {
  EXPECT_EQ(ShortName("std::vector<int>::size"), "std::vector<int>::size");
  EXPECT_EQ(
      ShortName("std::vector<std::pair<int, long>, std::allocator<std::pair<int, long> > >::at"),
      "std::vector<std::pair<...>, std::allocator<...> >::at");
  EXPECT_EQ(ShortName("Map<" + std::string(60, 'k') + ">::operator<<"), "Map<...>::operator<<");
  EXPECT_EQ(ShortName("Ptr<" + std::string(60, 'k') + ">::operator->"), "Ptr<...>::operator->");
}

TEST(ShortNameTest, KeepsANameWhoseBracketsDoNotMatch) {
  const std::string name = "a<" + std::string(80, 'b');
  EXPECT_EQ(ShortName(name), name);
}

}  // namespace
}  // namespace pmukit::internal
