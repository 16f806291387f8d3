#ifndef PMUKIT_COMMON_PARQUET_WRITER_H_
#define PMUKIT_COMMON_PARQUET_WRITER_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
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

// Writes a Parquet file from start to end, so it can go into a pipe. It holds one row group, and
// for the footer about 100 bytes for each column of every earlier one. The bytes depend on neither
// the threads nor the sizes of the batches. After a failure, it is of no further use.
class Writer {
 public:
  using Write = absl::FunctionRef<absl::Status(std::string_view)>;

  // `write` must outlive it. Up to `jobs` threads encode the columns of a row group.
  Writer(std::vector<Column> columns, size_t jobs, Write write, GroupLimits limits = {});

  std::span<const Column> columns() const { return columns_; }
  uint64_t rows() const { return rows_; }

  // The batch is sealed, and has the same columns.
  absl::Status Add(const Batch& batch);
  // Until this has succeeded, no reader takes the bytes for a Parquet file.
  absl::Status Finish(std::span<const KeyValue> metadata);

 private:
  absl::Status EncodeGroup();
  absl::Status WriteGroup();
  absl::Status Send(std::string_view bytes);

  const std::vector<Column> columns_;
  const Write write_;
  RowGroup group_;
  std::vector<ChunkEncoder> encoders_;  // By thread.
  std::vector<Chunk> chunks_;           // By column.
  std::vector<Struct> written_groups_;
  uint64_t rows_ = 0;
  uint64_t bytes_sent_ = 0;  // After the magic number.
};

}  // namespace pmukit::internal::parquet

#endif  // PMUKIT_COMMON_PARQUET_WRITER_H_
