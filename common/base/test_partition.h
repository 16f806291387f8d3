#ifndef PMUKIT_COMMON_BASE_TEST_PARTITION_H_
#define PMUKIT_COMMON_BASE_TEST_PARTITION_H_

#include <algorithm>
#include <cstddef>
#include <functional>
#include <vector>

namespace pmukit {

// The least number of groups, by trying every subset. For about a dozen items.
inline size_t FewestGroupsByExhaustion(
    size_t count, const std::function<bool(const std::vector<int>& items)>& fits) {
  std::vector<bool> fitting(size_t{1} << count);
  std::vector<size_t> least(fitting.size(), count);
  least[0] = 0;
  for (size_t set = 1; set < fitting.size(); ++set) {
    std::vector<int> items;
    for (size_t item = 0; item < count; ++item) {
      if ((set >> item & 1) != 0) items.push_back(static_cast<int>(item));
    }
    fitting[set] = fits(items);
    for (size_t part = set; part != 0; part = (part - 1) & set) {
      if (fitting[part]) least[set] = std::min(least[set], least[set ^ part] + 1);
    }
  }
  return least.back();
}

}  // namespace pmukit

#endif  // PMUKIT_COMMON_BASE_TEST_PARTITION_H_
