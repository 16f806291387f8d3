#ifndef PMUKIT_IBS_EXPORT_PARQUET_SCHEMA_H_
#define PMUKIT_IBS_EXPORT_PARQUET_SCHEMA_H_

#include <cstddef>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "pmukit/common/parquet/schema.h"
#include "pmukit/ibs/export/columns.h"
#include "pmukit/ibs/export/export.h"

namespace pmukit::ibs::internal {

namespace parquet = pmukit::internal::parquet;

// Files outlive releases. A column keeps its name, type and meaning, and new ones raise this.
// A column that is new since version 1 must give way to a label of its name, as `host` does.
inline constexpr std::string_view kSchemaVersion = "2";

// The columns of a Parquet export, and the places of those that are not set row by row.
struct ParquetSchema : ColumnList {
  explicit ParquetSchema(const ParquetOptions& options);

  bool has_waits;
  size_t host = 0;
  size_t cpu_generation = 0;
  size_t call_chain = 0;  // If there is one.
  std::vector<size_t> labels;
  // Whether these columns have given way to labels.
  bool labels_array = false;
  bool labels_allocation = false;
};

// What ExportParquet first checks.
absl::Status CheckLabels(const ParquetOptions& options);

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_EXPORT_PARQUET_SCHEMA_H_
