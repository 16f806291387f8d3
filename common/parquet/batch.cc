#include "pmukit/common/parquet/batch.h"

#include <algorithm>
#include <cstring>

#include "pmukit/common/base/endian.h"

namespace pmukit::internal::parquet {
namespace {

// Room for `count` items in an odd number of cache lines, so that the cells of one row do not all
// compete for one set of the cache.
template <typename Item>
constexpr size_t StrideFor(size_t count) {
  constexpr size_t kInLine = 64 / sizeof(Item);
  return ((count + kInLine - 1) / kInLine | 1) * kInLine;
}

bool HasValueInRow(Type type) { return type != Type::kFlag && type != Type::kTextList; }

Values ValuesOf(std::span<const uint64_t> all) {
  const bool are_equal =
      all.size() > 1 && std::ranges::equal(all.first(all.size() - 1), all.subspan(1));
  return {are_equal ? all.first(1) : all, all.size()};
}

}  // namespace

Batch::Batch(std::span<const Column> columns) : cursors_(columns.size()) {
  for (const Column& column : columns) columns_.push_back({column.type});
}

void Batch::Reset(size_t rows) {
  rows_ = rows;
  const size_t mark_stride = StrideFor<Mark>(rows);
  const size_t value_stride = StrideFor<uint64_t>(rows);
  marks_.resize(std::max(marks_.size(), columns_.size() * mark_stride));
  std::memset(marks_.data(), 0, columns_.size() * mark_stride);
  const size_t room = value_stride * std::ranges::count_if(columns_, HasValueInRow, &Filled::type);
  values_.resize(std::max(values_.size(), room));
  uint64_t* next = values_.data();
  for (size_t i = 0; i < columns_.size(); ++i) {
    Filled& column = columns_[i];
    column.first = next;
    column.in_all_rows = 0;
    column.listed.clear();
    column.shape.Clear();
    if (column.type == Type::kTextList) column.shape.list_sizes.resize(rows);
    cursors_[i] = {&marks_[i * mark_stride], next};
    if (HasValueInRow(column.type)) next += value_stride;
  }
}

void Batch::SetInAllRows(size_t column, const char* text) {
  columns_[column].in_all_rows = reinterpret_cast<uintptr_t>(text);
}

// One multiplication brings a bit from each of eight marks into the top byte.
template <Batch::Mark kMark>
void Batch::Gather(const Mark* marks, Bits& bits) const {
  constexpr auto kBit = static_cast<uint64_t>(kMark);
  constexpr uint64_t kInEachByte = 0x0101010101010101 * kBit;
  constexpr uint64_t kToTopByte = 0x0102040810204080 / kBit;
  for (size_t row = 0; row < rows_; row += 64) {
    uint64_t word = 0;
#pragma GCC unroll 8
    for (size_t i = 0; i < 64; i += 8) {
      const auto eight = LoadLittle<uint64_t>(reinterpret_cast<const char*>(&marks[row + i]));
      word |= (eight & kInEachByte) * kToTopByte >> 56 << i;
    }
    bits.AppendWord(word, std::min<size_t>(rows_ - row, 64));
  }
}

void Batch::Seal() {
  for (size_t i = 0; i < columns_.size(); ++i) {
    Filled& column = columns_[i];
    const Cursor& cursor = cursors_[i];
    if (column.type == Type::kFlag) {
      Gather<Mark::kPresent>(cursor.marks, column.shape.present);
      Gather<Mark::kTrue>(cursor.marks, column.shape.truth);
    } else if (column.type == Type::kTextList) {
      column.values = ValuesOf(column.listed);
    } else {
      column.values = column.in_all_rows != 0 ? Values{{&column.in_all_rows, 1}, rows_}
                                              : ValuesOf({column.first, cursor.next});
      if (column.values.count == 0 || column.values.count == rows_) {
        column.shape.present.AppendRun(column.values.count != 0, rows_);
      } else {
        Gather<Mark::kPresent>(cursor.marks, column.shape.present);
      }
    }
  }
}

}  // namespace pmukit::internal::parquet
