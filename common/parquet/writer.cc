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
// The longest column of a group takes about this part of its time.
constexpr size_t kJobsPerGroup = 8;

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
      jobs_(std::max<size_t>(jobs, 1)),
      limits_(limits) {}

std::unique_ptr<Writer::Pending> Writer::NewGroup() {
  if (spare_.empty()) {
    return std::make_unique<Pending>(RowGroup(columns_, limits_),
                                     std::vector<Chunk>(columns_.size()));
  }
  std::unique_ptr<Pending> pending = std::move(spare_.back());
  spare_.pop_back();
  pending->group.Clear();
  return pending;
}

absl::Status Writer::Add(const Batch& batch) {
  for (size_t taken = 0; taken < batch.rows();) {
    if (open_ == nullptr) open_ = NewGroup();
    taken += open_->group.Take(batch, taken);
    if (!open_->group.is_full()) continue;
    CloseGroup();
    PMUKIT_RETURN_IF_ERROR(WriteGroups(jobs_ / kJobsPerGroup));
  }
  rows_ += batch.rows();
  return absl::OkStatus();
}

void Writer::CloseGroup() {
  Pending& pending = *closed_.emplace_back(std::move(open_));
  // The longest columns start first, so that the threads end together.
  std::vector<size_t> order(columns_.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, std::greater(),
                    [&](size_t i) { return pending.group.values(i).plain().size(); });
  const std::lock_guard lock(mutex_);
  pending.columns_left = order.size();
  for (const size_t column : order) tasks_.emplace_back(&pending, column);
}

void Writer::Help() {
  std::unique_lock lock(mutex_);
  if (tasks_.empty()) return;
  if (idle_encoders_.empty()) idle_encoders_.push_back(std::make_unique<ChunkEncoder>());
  std::unique_ptr<ChunkEncoder> encoder = std::move(idle_encoders_.back());
  idle_encoders_.pop_back();
  while (!tasks_.empty()) {
    Pending& pending = *tasks_.front().first;
    const size_t i = tasks_.front().second;
    tasks_.pop_front();
    lock.unlock();
    const absl::Status status = CatchOutOfMemory([&] {
      return encoder->Encode(columns_[i], pending.group.shape(i), pending.group.values(i),
                             pending.chunks[i]);
    });
    lock.lock();
    pending.status.Update(status);
    if (--pending.columns_left == 0) encoded_.notify_one();
  }
  idle_encoders_.push_back(std::move(encoder));
}

absl::Status Writer::WriteGroups(size_t most_left) {
  for (; !closed_.empty(); closed_.pop_front()) {
    Pending& oldest = *closed_.front();
    if (std::unique_lock lock(mutex_); oldest.columns_left != 0) {
      if (closed_.size() <= most_left) break;
      const size_t helpers = std::min(jobs_, tasks_.size());
      lock.unlock();
      PMUKIT_RETURN_IF_ERROR(RunInParallel(helpers, helpers, [&](size_t) { Help(); }));
      lock.lock();
      encoded_.wait(lock, [&] { return oldest.columns_left == 0; });
    }
    PMUKIT_RETURN_IF_ERROR(oldest.status);
    written_groups_.push_back(DescribeRowGroup(columns_, oldest.chunks, oldest.group.rows(),
                                               kMagic.size() + bytes_sent_));
    for (const Chunk& chunk : oldest.chunks) PMUKIT_RETURN_IF_ERROR(Send(chunk.pages));
    spare_.push_back(std::move(closed_.front()));
  }
  return absl::OkStatus();
}

absl::Status Writer::Send(std::string_view bytes) {
  if (bytes_sent_ == 0) PMUKIT_RETURN_IF_ERROR(write_(kMagic));
  bytes_sent_ += bytes.size();
  return write_(bytes);
}

absl::Status Writer::Finish(std::span<const KeyValue> metadata) {
  if (open_ != nullptr) CloseGroup();
  PMUKIT_RETURN_IF_ERROR(WriteGroups(0));
  std::string footer;
  DescribeFile(columns_, written_groups_, rows_, metadata).AppendTo(footer);
  const size_t size = footer.size();
  if (size > INT32_MAX) return absl::OutOfRangeError("too many rows for one Parquet file");
  footer.resize(size + 4);
  StoreLittle(static_cast<uint32_t>(size), &footer[size]);
  return Send(footer.append(kMagic));
}

}  // namespace pmukit::internal::parquet
