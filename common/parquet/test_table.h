#ifndef PMUKIT_COMMON_PARQUET_TEST_TABLE_H_
#define PMUKIT_COMMON_PARQUET_TEST_TABLE_H_

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "pmukit/common/parquet/writer.h"

namespace pmukit::internal::parquet::test {

// Seeded rows, with a column for each way through the writer.
class AwkwardTable {
 public:
  explicit AwkwardTable(size_t rows);

  std::string Write(size_t batch_rows, size_t jobs = 1, GroupLimits limits = {}) const;

  const std::vector<Column>& columns() const { return columns_; }
  // By name, as test::Read gives them.
  const std::map<std::string, std::vector<std::string>>& cells() const { return cells_; }

 private:
  // A flag or a number has one of the former unless it is null, and likewise a text of the latter.
  struct Cell {
    std::optional<uint64_t> number = {};
    std::vector<const char*> texts = {};
  };

  const char* Kept(const std::string& text) { return texts_.insert(text).first->c_str(); }
  void AddColumn(const Column& column, const auto& cell_at);
  void SetRow(Batch& batch, size_t place, size_t row) const;

  size_t rows_;
  std::vector<Column> columns_;
  std::vector<std::vector<Cell>> values_;  // By column.
  std::map<std::string, std::vector<std::string>> cells_;
  std::set<std::string> texts_;
};

}  // namespace pmukit::internal::parquet::test

#endif  // PMUKIT_COMMON_PARQUET_TEST_TABLE_H_
