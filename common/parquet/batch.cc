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

// Only those that were set, which is often few.
void Batch::ClearMarks() {
  for (size_t i = 0; i < columns_.size(); ++i) {
    const Cursor& start = columns_[i].start;
    const Cursor& end = cursors_[i];
    if (start.next_flag == end.next_flag && start.next_value == end.next_value) continue;
    std::memset(start.present, 0, rows_);
    std::memset(start.next_flag, 0, end.next_flag - start.next_flag);
  }
}

void Batch::Reset(size_t rows) {
  ClearMarks();
  rows_ = rows;
  const size_t mark_stride = StrideFor<Mark>(rows);
  const size_t value_stride = StrideFor<uint64_t>(rows);
  const size_t flag_columns = std::ranges::count(columns_, Type::kFlag, &Filled::type);
  const size_t value_columns = std::ranges::count_if(columns_, HasValueInRow, &Filled::type);
  const size_t marks = (columns_.size() + flag_columns) * mark_stride;
  marks_.resize(std::max(marks_.size(), marks));
  // One more, into which the last column may prefetch.
  values_.resize(std::max(values_.size(), (value_columns + 1) * value_stride));
  Cursor next = {marks_.data(), marks_.data() + (columns_.size() * mark_stride), values_.data()};
  for (size_t i = 0; i < columns_.size(); ++i) {
    Filled& column = columns_[i];
    cursors_[i] = column.start = next;
    column.in_all_rows = 0;
    column.listed.clear();
    column.shape.Clear();
    if (column.type == Type::kTextList) column.shape.list_sizes.resize(rows);
    next.present += mark_stride;
    if (column.type == Type::kFlag) next.next_flag += mark_stride;
    if (HasValueInRow(column.type)) next.next_value += value_stride;
  }
}

void Batch::SetInAllRows(size_t column, const char* text) {
  columns_[column].in_all_rows = reinterpret_cast<uintptr_t>(text);
}

// It reads to the end of the last cache line, where all is kNo.
void Batch::Gather(std::span<const Mark> marks, Bits& bits) {
  // Multiplying by this brings the lowest bit of each byte into the top byte.
  constexpr uint64_t kToTopByte = 0x0102040810204080;
  const char* next = reinterpret_cast<const char*>(marks.data());
  for (uint64_t& gathered : bits.Replace(marks.size())) {
    uint64_t word = 0;
#pragma GCC unroll 8
    for (size_t i = 0; i < 64; i += 8) {
      word |= LoadLittle<uint64_t>(next + i) * kToTopByte >> 56 << i;
    }
    gathered = word;
    next += 64;
  }
}

void Batch::Seal() {
  for (size_t i = 0; i < columns_.size(); ++i) {
    Filled& column = columns_[i];
    if (column.type == Type::kTextList) {
      column.values = ValuesOf(column.listed);
      continue;
    }
    if (column.type == Type::kFlag) {
      Gather({column.start.next_flag, cursors_[i].next_flag}, column.shape.flags);
      column.values = {.stored = {}, .count = column.shape.flags.size()};
    } else if (column.in_all_rows != 0) {
      column.values = {.stored = {&column.in_all_rows, 1}, .count = rows_};
    } else {
      column.values = ValuesOf({column.start.next_value, cursors_[i].next_value});
    }
    if (column.values.count == 0 || column.values.count == rows_) {
      column.shape.present.AppendRun(column.values.count != 0, rows_);
    } else {
      Gather({column.start.present, rows_}, column.shape.present);
    }
  }
}

}  // namespace pmukit::internal::parquet
