#ifndef PMUKIT_COMMON_PARQUET_METADATA_H_
#define PMUKIT_COMMON_PARQUET_METADATA_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

#include "pmukit/common/parquet/chunk.h"
#include "pmukit/common/parquet/schema.h"
#include "pmukit/common/parquet/thrift.h"

// The structs of parquet.thrift, which say where everything is in a file.
namespace pmukit::internal::parquet {

struct PageSizes {
  int32_t cells;
  int32_t uncompressed_bytes;
  int32_t compressed_bytes;
};

Struct DictionaryPageHeader(const PageSizes& sizes);
Struct DataPageHeader(const PageSizes& sizes, Encoding encoding);

// The chunks lie one after another, from `offset` in the file.
Struct DescribeRowGroup(std::span<const Column> columns, std::span<const Chunk> chunks, size_t rows,
                        uint64_t offset);

Struct DescribeFile(std::span<const Column> columns, std::span<const Struct> row_groups,
                    uint64_t rows, std::span<const KeyValue> metadata);

}  // namespace pmukit::internal::parquet

#endif  // PMUKIT_COMMON_PARQUET_METADATA_H_
