#ifndef PMUKIT_IBS_TESTING_CACHE_MODEL_H_
#define PMUKIT_IBS_TESTING_CACHE_MODEL_H_

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "pmukit/ibs/profile/cache_line.h"

namespace pmukit::ibs::test {

// Three caches of eight ways that evict what was least recently used, and prefetch nothing. They
// are smaller than real ones, so that a short trace can overflow them.
class CacheModel {
 public:
  // Returns how many of the caches missed.
  size_t Access(uint64_t address) {
    const uint64_t line = address / internal::kLineBytes;
    size_t missed = 0;
    for (std::vector<Set>& cache : caches_) {
      Set& set = cache[line % cache.size()];
      const auto found = std::find(set.begin(), set.end() - 1, line);
      const bool hit = *found == line;
      std::shift_right(set.begin(), found + 1, 1);
      set.front() = line;
      if (hit) break;
      ++missed;
    }
    return missed;
  }

 private:
  using Set = std::array<uint64_t, 8>;  // The most recently used first.

  static std::vector<Set> OfKibibytes(size_t size) {
    return std::vector<Set>(size * 1024 / internal::kLineBytes / Set().size());
  }

  std::array<std::vector<Set>, 3> caches_ = {OfKibibytes(32), OfKibibytes(256), OfKibibytes(1024)};
};

}  // namespace pmukit::ibs::test

#endif  // PMUKIT_IBS_TESTING_CACHE_MODEL_H_
