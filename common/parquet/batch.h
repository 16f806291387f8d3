#ifndef PMUKIT_COMMON_PARQUET_BATCH_H_
#define PMUKIT_COMMON_PARQUET_BATCH_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "pmukit/common/parquet/cells.h"
#include "pmukit/common/parquet/schema.h"

namespace pmukit::internal::parquet {

// Some rows on their way to a Writer. Each thread can fill one of its own: Reset it, set the rows
// in order, and Seal it. A cell that is not set is null, or an empty list.
//
// A text is UTF-8 that ends in a NUL, and is not copied: it must last until the Writer has
// finished. Texts are told apart by address, so the file is smallest if equal ones are one object.
class Batch {
  // Unlike a char, it cannot alias the pointers beside it.
  enum class Mark : uint8_t { kNo, kYes };
  struct Cursor {
    Mark* present;  // By row.
    Mark* next_flag;
    uint64_t* next_value;
  };

 public:
  // Each call sets the next column, which must have that type.
  class Row {
   public:
    void Flag(std::optional<bool> value) {
      if (value) {
        column_->present[row_] = Mark::kYes;
        *column_->next_flag++ = static_cast<Mark>(*value);
      }
      ++column_;
    }
    // A signed one is given by its bits.
    void Number(std::optional<uint64_t> value) { Put(value.has_value(), value.value_or(0)); }
    void Text(const char* text) { Put(text != nullptr, reinterpret_cast<uintptr_t>(text)); }
    void Skip(size_t columns = 1) { column_ += columns; }

   private:
    friend class Batch;
    Row(Cursor* column, size_t row) : column_(column), row_(row) {}

    void Put(bool present, uint64_t value) {
      if (present) {
        column_->present[row_] = Mark::kYes;
        // A row writes to more places than the processor's own prefetching follows.
        __builtin_prefetch(column_->next_value + 8);
        *column_->next_value++ = value;
      }
      ++column_;
    }

    Cursor* column_;
    size_t row_;
  };

  explicit Batch(std::span<const Column> columns);

  void Reset(size_t rows);
  Row RowAt(size_t row) { return {cursors_.data(), row}; }
  void AddToList(size_t column, size_t row, const char* text) {
    ++columns_[column].shape.list_sizes[row];
    columns_[column].listed.push_back(reinterpret_cast<uintptr_t>(text));
  }
  // For a column that every Row skips.
  void SetInAllRows(size_t column, const char* text);
  void Seal();

  // These need Seal.
  size_t rows() const { return rows_; }
  const Shape& shape(size_t column) const { return columns_[column].shape; }
  Values values(size_t column) const { return columns_[column].values; }

 private:
  struct Filled {
    Type type;
    Cursor start = {};
    uint64_t in_all_rows = 0;
    std::vector<uint64_t> listed = {};
    Shape shape = {};
    Values values = {};
  };

  void ClearMarks();
  static void Gather(std::span<const Mark> marks, Bits& bits);

  size_t rows_ = 0;
  std::vector<Filled> columns_;
  std::vector<Cursor> cursors_;
  std::vector<Mark> marks_;
  std::vector<uint64_t> values_;
};

}  // namespace pmukit::internal::parquet

#endif  // PMUKIT_COMMON_PARQUET_BATCH_H_
