#ifndef PMUKIT_COMMON_PARQUET_WRITER_H_
#define PMUKIT_COMMON_PARQUET_WRITER_H_

#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <mutex>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "pmukit/common/parquet/batch.h"
#include "pmukit/common/parquet/cells.h"
#include "pmukit/common/parquet/chunk.h"
#include "pmukit/common/parquet/chunk_encoder.h"
#include "pmukit/common/parquet/dictionary.h"
#include "pmukit/common/parquet/schema.h"
#include "pmukit/common/parquet/thrift.h"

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

// Writes a Parquet file from start to end, so it can go into a pipe. It holds a row group, one
// more for each 8 threads, and for the footer about 100 bytes for each column of every earlier one.
// The bytes depend on neither the threads nor the sizes of the batches. After a failure, it is of
// no further use.
class Writer {
 public:
  using Write = absl::FunctionRef<absl::Status(std::string_view)>;

  // `write` must outlive it. Up to `jobs` threads encode the columns of row groups.
  Writer(std::vector<Column> columns, size_t jobs, Write write, GroupLimits limits = {});

  std::span<const Column> columns() const { return columns_; }
  uint64_t rows() const { return rows_; }

  // The batch is sealed, and has the same columns.
  absl::Status Add(const Batch& batch);
  // Encodes what Add has left for later, so that it need not. Any threads may call this at any
  // time.
  void Help();
  // Until this has succeeded, no reader takes the bytes for a Parquet file.
  absl::Status Finish(std::span<const KeyValue> metadata);

 private:
  // A row group on its way to the file.
  struct Pending {
    RowGroup group;
    std::vector<Chunk> chunks;  // By column.
    size_t columns_left = 0;
    absl::Status status = {};
  };

  std::unique_ptr<Pending> NewGroup();
  void CloseGroup();
  // Those that are encoded, and more until only `most_left` remain.
  absl::Status WriteGroups(size_t most_left);
  absl::Status Send(std::string_view bytes);

  const std::vector<Column> columns_;
  const Write write_;
  const size_t jobs_;
  const GroupLimits limits_;
  std::unique_ptr<Pending> open_;
  std::deque<std::unique_ptr<Pending>> closed_;
  std::vector<std::unique_ptr<Pending>> spare_;

  std::mutex mutex_;  // For these two, and the progress of closed groups.
  std::deque<std::pair<Pending*, size_t>> tasks_;  // With their columns.
  std::vector<std::unique_ptr<ChunkEncoder>> idle_encoders_;
  std::condition_variable encoded_;

  std::vector<Struct> written_groups_;
  uint64_t rows_ = 0;
  uint64_t bytes_sent_ = 0;  // After the magic number.
};

}  // namespace pmukit::internal::parquet

#endif  // PMUKIT_COMMON_PARQUET_WRITER_H_
