#ifndef PMUKIT_IBS_EXPORT_PARQUET_SCHEMA_H_
#define PMUKIT_IBS_EXPORT_PARQUET_SCHEMA_H_

#include <cstddef>
#include <string_view>
#include <vector>

#include "pmukit/common/parquet/schema.h"
#include "pmukit/ibs/analysis/export.h"

namespace pmukit::ibs::internal {

namespace parquet = pmukit::internal::parquet;

// Files outlive releases. A column keeps its name, type and meaning, and new ones raise this.
inline constexpr std::string_view kSchemaVersion = "1";

// The columns of a Parquet export, and the places of those that are not set row by row.
struct ParquetSchema {
  explicit ParquetSchema(const ParquetOptions& options);

  std::vector<parquet::Column> columns;
  size_t measured_count = 0;
  size_t host = 0;
  size_t cpu_generation = 0;
  size_t call_chain = 0;  // If there is one.
  size_t first_label = 0;
};

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_EXPORT_PARQUET_SCHEMA_H_
