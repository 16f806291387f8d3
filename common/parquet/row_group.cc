#include "pmukit/common/parquet/row_group.h"

#include <algorithm>
#include <numeric>

namespace pmukit::internal::parquet {
namespace {

size_t SumOf(std::span<const uint32_t> sizes) {
  return std::accumulate(sizes.begin(), sizes.end(), size_t{0});
}

}  // namespace

RowGroup::RowGroup(std::span<const Column> columns, GroupLimits limits) : limits_(limits) {
  // The last list of a group goes over the limit.
  constexpr size_t kLongList = 4096;
  for (const Column& column : columns) {
    const bool has_lists = column.type == Type::kTextList;
    if (has_lists) list_columns_.push_back(columns_.size());
    columns_.push_back({column.type, ValueList(!column.rises, has_lists ? limits.listed + kLongList
                                                                        : limits.rows)});
  }
}

size_t RowGroup::AdmitRows(const Batch& batch, size_t first) {
  const size_t most = std::min(batch.rows() - first, limits_.rows - rows_);
  size_t count = list_columns_.empty() ? most : 0;
  for (; count < most && listed_ < limits_.listed; ++count) {
    for (const size_t i : list_columns_) listed_ += batch.shape(i).list_sizes[first + count];
  }
  rows_ += count;
  return count;
}

size_t RowGroup::Take(const Batch& batch, size_t first) {
  const size_t count = AdmitRows(batch, first);
  for (size_t i = 0; i < columns_.size(); ++i) {
    Collected& to = columns_[i];
    const Shape& from = batch.shape(i);
    if (to.type == Type::kTextList) {
      const std::span<const uint32_t> all = from.list_sizes;
      const std::span<const uint32_t> sizes = all.subspan(first, count);
      to.shape.list_sizes.insert(to.shape.list_sizes.end(), sizes.begin(), sizes.end());
      to.values.Append(batch.values(i), SumOf(all.first(first)), SumOf(sizes));
      continue;
    }
    to.shape.present.Append(from.present, first, count);
    const Values values = batch.values(i);
    const size_t skipped = from.present.CountOnes(0, first);
    const size_t more = count == batch.rows() ? values.count : from.present.CountOnes(first, count);
    if (to.type == Type::kFlag) {
      to.shape.flags.Append(from.flags, skipped, more);
    } else {
      to.values.Append(values, skipped, more);
    }
  }
  return count;
}

void RowGroup::Clear() {
  rows_ = 0;
  listed_ = 0;
  for (Collected& column : columns_) {
    column.shape.Clear();
    column.values.Clear();
  }
}

}  // namespace pmukit::internal::parquet
