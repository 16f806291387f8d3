#include "pmukit/common/parquet/writer.h"

#include <algorithm>
#include <functional>
#include <numeric>
#include <string>
#include <utility>

#include "pmukit/common/base/endian.h"
#include "pmukit/common/base/pipeline.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/common/parquet/metadata.h"

namespace pmukit::internal::parquet {
namespace {

size_t SumOf(std::span<const uint32_t> sizes) {
  return std::accumulate(sizes.begin(), sizes.end(), size_t{0});
}

constexpr std::string_view kMagic = "PAR1";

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

Writer::Writer(std::vector<Column> columns, size_t jobs, Write write, GroupLimits limits)
    : columns_(std::move(columns)),
      write_(write),
      group_(columns_, limits),
      encoders_(std::max<size_t>(std::min(jobs, columns_.size()), 1)),
      chunks_(columns_.size()) {}

absl::Status Writer::Add(const Batch& batch) {
  for (size_t taken = 0; taken < batch.rows();) {
    taken += group_.Take(batch, taken);
    if (group_.is_full()) PMUKIT_RETURN_IF_ERROR(WriteGroup());
  }
  rows_ += batch.rows();
  return absl::OkStatus();
}

absl::Status Writer::EncodeGroup() {
  // The longest columns start first, so that the threads end together.
  std::vector<size_t> order(columns_.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, std::greater(),
                    [&](size_t i) { return group_.values(i).plain().size(); });
  std::vector<size_t> tasks(encoders_.size());
  size_t next = 0;
  const auto take = [&](size_t worker) -> absl::StatusOr<bool> {
    return (tasks[worker] = next++) < order.size();
  };
  const auto work = [&](size_t worker) {
    const size_t i = order[tasks[worker]];
    return encoders_[worker].Encode(columns_[i], group_.shape(i), group_.values(i), chunks_[i]);
  };
  return RunPipeline(encoders_.size(), {.take = take, .work = work});
}

absl::Status Writer::WriteGroup() {
  PMUKIT_RETURN_IF_ERROR(EncodeGroup());
  written_groups_.push_back(
      DescribeRowGroup(columns_, chunks_, group_.rows(), kMagic.size() + bytes_sent_));
  group_.Clear();
  for (const Chunk& chunk : chunks_) PMUKIT_RETURN_IF_ERROR(Send(chunk.pages));
  return absl::OkStatus();
}

absl::Status Writer::Send(std::string_view bytes) {
  if (bytes_sent_ == 0) PMUKIT_RETURN_IF_ERROR(write_(kMagic));
  bytes_sent_ += bytes.size();
  return write_(bytes);
}

absl::Status Writer::Finish(std::span<const KeyValue> metadata) {
  if (group_.rows() != 0) PMUKIT_RETURN_IF_ERROR(WriteGroup());
  std::string footer;
  DescribeFile(columns_, written_groups_, rows_, metadata).AppendTo(footer);
  const size_t size = footer.size();
  if (size > INT32_MAX) return absl::OutOfRangeError("too many rows for one Parquet file");
  footer.resize(size + 4);
  StoreLittle(static_cast<uint32_t>(size), &footer[size]);
  return Send(footer.append(kMagic));
}

}  // namespace pmukit::internal::parquet
