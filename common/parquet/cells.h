#ifndef PMUKIT_COMMON_PARQUET_CELLS_H_
#define PMUKIT_COMMON_PARQUET_CELLS_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "pmukit/common/parquet/bits.h"

namespace pmukit::internal::parquet {

// One column of some rows, apart from its numbers or texts.
struct Shape {
  void Clear() {
    present.Clear();
    flags.Clear();
    list_sizes.clear();
  }

  Bits present;                      // By row, unless it has lists.
  std::vector<uint32_t> list_sizes;  // By row, if it has.
  Bits flags;                        // Those that are not null, if it has flags.
};

// The numbers or texts of a column that are not null, in order. A text is given by its address.
struct Values {
  bool are_all_equal() const { return stored.size() == 1; }

  std::span<const uint64_t> stored;  // Only one, if they are all equal.
  size_t count = 0;                  // Flags count too, but are not stored here.
};

}  // namespace pmukit::internal::parquet

#endif  // PMUKIT_COMMON_PARQUET_CELLS_H_
