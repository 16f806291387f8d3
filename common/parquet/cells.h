#ifndef PMUKIT_COMMON_PARQUET_CELLS_H_
#define PMUKIT_COMMON_PARQUET_CELLS_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "pmukit/common/parquet/bits.h"

namespace pmukit::internal::parquet {

// One column of some rows, apart from its values.
struct Shape {
  void Clear() {
    present.Clear();
    truth.Clear();
    list_sizes.clear();
  }

  // Each is by row, or else empty.
  Bits present;                      // For all but lists.
  Bits truth;                        // For flags.
  std::vector<uint32_t> list_sizes;  // For lists.
};

// The numbers or texts of a column that are not null, in order. A text is given by its address.
struct Values {
  bool are_all_equal() const { return stored.size() == 1; }

  std::span<const uint64_t> stored;  // Only one, if they are all equal.
  size_t count = 0;
};

}  // namespace pmukit::internal::parquet

#endif  // PMUKIT_COMMON_PARQUET_CELLS_H_
