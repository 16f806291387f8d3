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
  for (const Column& column : columns) {
    if (column.type == Type::kTextList) list_columns_.push_back(columns_.size());
    columns_.push_back({column.type});
  }
}

void RowGroup::Collected::Append(const Values& values, size_t first, size_t more, size_t most) {
  if (more == 0) return;
  const std::span<const uint64_t> added =
      values.are_all_equal() ? values.stored : values.stored.subspan(first, more);
  if (count == 0) stored.assign(1, added.front());
  const auto is_as_before = [&](uint64_t value) { return value == stored.front(); };
  if (stored.size() != 1 || !std::ranges::all_of(added, is_as_before)) {
    stored.reserve(most);
    stored.resize(count, stored.front());
    if (values.are_all_equal()) {
      stored.insert(stored.end(), more, added.front());
    } else {
      stored.insert(stored.end(), added.begin(), added.end());
    }
  }
  count += more;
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
  // The last list of a group goes over the limit.
  constexpr size_t kLongList = 4096;
  const size_t count = AdmitRows(batch, first);
  for (size_t i = 0; i < columns_.size(); ++i) {
    Collected& to = columns_[i];
    const Shape& from = batch.shape(i);
    if (to.type == Type::kTextList) {
      const std::span<const uint32_t> all = from.list_sizes;
      const std::span<const uint32_t> sizes = all.subspan(first, count);
      to.shape.list_sizes.insert(to.shape.list_sizes.end(), sizes.begin(), sizes.end());
      to.Append(batch.values(i), SumOf(all.first(first)), SumOf(sizes), limits_.listed + kLongList);
      continue;
    }
    to.shape.present.Append(from.present, first, count);
    if (to.type == Type::kFlag) {
      to.shape.truth.Append(from.truth, first, count);
      continue;
    }
    const Values values = batch.values(i);
    to.Append(values, from.present.CountOnes(0, first),
              count == batch.rows() ? values.count : from.present.CountOnes(first, count),
              limits_.rows);
  }
  return count;
}

void RowGroup::Clear() {
  rows_ = 0;
  listed_ = 0;
  for (Collected& column : columns_) {
    column.shape.Clear();
    column.stored.clear();
    column.count = 0;
  }
}

}  // namespace pmukit::internal::parquet
