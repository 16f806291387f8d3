#include "pmukit/common/base/address_directory.h"

#include <algorithm>
#include <cstdint>
#include <random>
#include <vector>

#include "gtest/gtest.h"

namespace pmukit::internal {
namespace {

struct Item {
  uint64_t start;
};

TEST(AddressDirectoryTest, AgreesWithABinarySearch) {
  std::mt19937_64 random(1);
  for (const size_t count : {0, 1, 2, 3, 1000}) {
    // From many items at each address, to some at both ends of all addresses.
    for (const int shift : {62, 54, 30, 0}) {
      std::vector<Item> items;
      while (items.size() < count) items.push_back({random() >> shift});
      if (count > 1 && shift == 0) items.front().start = 0, items.back().start = UINT64_MAX;
      std::ranges::sort(items, {}, &Item::start);
      const AddressDirectory<Item, &Item::start> directory(items);
      std::vector<uint64_t> addresses = {0, UINT64_MAX};
      for (const Item& one : items)
        addresses.insert(addresses.end(), {one.start - 1, one.start, one.start + 1});
      for (const uint64_t address : addresses) {
        ASSERT_EQ(directory.UpTo(items, address).size(),
                  std::ranges::upper_bound(items, address, {}, &Item::start) - items.begin());
      }
    }
  }
}

}  // namespace
}  // namespace pmukit::internal
