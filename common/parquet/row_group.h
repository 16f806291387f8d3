#ifndef PMUKIT_COMMON_PARQUET_ROW_GROUP_H_
#define PMUKIT_COMMON_PARQUET_ROW_GROUP_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "pmukit/common/parquet/batch.h"
#include "pmukit/common/parquet/cells.h"
#include "pmukit/common/parquet/schema.h"
#include "pmukit/common/parquet/value_list.h"

namespace pmukit::internal::parquet {

// A row group ends with the row at which it reaches either.
struct GroupLimits {
  size_t rows = 1 << 17;
  size_t listed = 1 << 21;  // The texts in all its lists.
};

// Collects the rows that are encoded together. Where it ends does not depend on the batches.
class RowGroup {
 public:
  RowGroup(std::span<const Column> columns, GroupLimits limits);

  // Copies the batch's rows from `first` on, until it is full. Returns how many those were.
  size_t Take(const Batch& batch, size_t first);
  bool is_full() const { return rows_ >= limits_.rows || listed_ >= limits_.listed; }
  void Clear();

  size_t rows() const { return rows_; }
  const Shape& shape(size_t column) const { return columns_[column].shape; }
  const ValueList& values(size_t column) const { return columns_[column].values; }

 private:
  struct Collected {
    Type type;
    ValueList values;
    Shape shape = {};
  };

  // Counts as many as fit.
  size_t AdmitRows(const Batch& batch, size_t first);

  const GroupLimits limits_;
  std::vector<Collected> columns_;
  std::vector<size_t> list_columns_;
  size_t rows_ = 0;
  size_t listed_ = 0;
};

}  // namespace pmukit::internal::parquet

#endif  // PMUKIT_COMMON_PARQUET_ROW_GROUP_H_
