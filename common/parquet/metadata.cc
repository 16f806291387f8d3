#include "pmukit/common/parquet/metadata.h"

#include <string_view>
#include <vector>

namespace pmukit::internal::parquet {
namespace {

// The fields of each struct, and the values of each enum, as far as they are used.
enum PageHeaderField : uint8_t {
  kPageType = 1,
  kUncompressedPageSize,
  kCompressedPageSize,
  kDataPageHeader = 5,
  kDictionaryPageHeader = 7
};
enum PageType : uint8_t { kDataPage = 0, kDictionaryPage = 2 };
enum PageField : uint8_t { kPageValues = 1, kEncoding, kDefinitionEncoding, kRepetitionEncoding };

enum SchemaElementField : uint8_t {
  kType = 1,
  kRepetition = 3,
  kName,
  kChildren,
  kConvertedType,
  kLogicalType = 10
};
enum PhysicalType : uint8_t { kBoolean = 0, kInt64 = 2, kByteArray = 6 };
enum Repetition : uint8_t { kRequired, kOptional, kRepeated };
enum ConvertedType : uint8_t { kUtf8 = 0, kList = 3, kUint64 = 14 };
enum LogicalTypeField : uint8_t { kStringType = 1, kListType = 3, kIntType = 10 };
enum IntTypeField : uint8_t { kBitWidth = 1, kIsSigned };

enum StatisticsField : uint8_t {
  kNullCount = 3,
  kMaxValue = 5,
  kMinValue,
  kMaxIsExact,
  kMinIsExact
};
enum ColumnMetaDataField : uint8_t {
  kEncodings = 2,
  kPath,
  kCodec,
  kColumnValues,
  kUncompressedSize,
  kCompressedSize,
  kDataPageOffset = 9,
  kDictionaryPageOffset = 11,
  kStatistics
};
constexpr int32_t kZstd = 6;
enum ColumnChunkField : uint8_t { kUnusedOffset = 2, kMetaData };
enum RowGroupField : uint8_t {
  kColumns = 1,
  kGroupUncompressedSize,
  kGroupRows,
  kGroupOffset = 5,
  kGroupCompressedSize
};
enum KeyValueField : uint8_t { kKey = 1, kValue };
constexpr int kTypeDefinedOrder = 1;
enum FileMetaDataField : uint8_t {
  kVersion = 1,
  kSchema,
  kFileRows,
  kRowGroups,
  kKeyValues,
  kCreatedBy,
  kColumnOrders
};

// A list is a group that holds a repeated group, which holds a value. They have these names.
constexpr std::string_view kListName = "list";
constexpr std::string_view kElementName = "element";

constexpr int32_t CodeOf(Encoding encoding) { return static_cast<int32_t>(encoding); }

PhysicalType PhysicalTypeOf(Type type) {
  if (type == Type::kFlag) return kBoolean;
  return type == Type::kSigned || type == Type::kUnsigned ? kInt64 : kByteArray;
}

Struct PageHeader(PageType type, const PageSizes& sizes) {
  return Struct()
      .I32(kPageType, type)
      .I32(kUncompressedPageSize, sizes.uncompressed_bytes)
      .I32(kCompressedPageSize, sizes.compressed_bytes);
}

// Old readers know only the converted type, and new ones prefer the logical one.
Struct Leaf(std::string_view name, Type type, Repetition repetition) {
  Struct leaf;
  leaf.I32(kType, PhysicalTypeOf(type)).I32(kRepetition, repetition).Binary(kName, name);
  if (type == Type::kText) {
    leaf.I32(kConvertedType, kUtf8).Nested(kLogicalType, Struct().Nested(kStringType, {}));
  } else if (type == Type::kUnsigned) {
    const Struct integer = Struct().I8(kBitWidth, 64).Bool(kIsSigned, false);
    leaf.I32(kConvertedType, kUint64).Nested(kLogicalType, Struct().Nested(kIntType, integer));
  }
  return leaf;
}

std::vector<Struct> SchemaOf(std::span<const Column> columns) {
  const auto group = [](std::string_view name, Repetition repetition) {
    return Struct().I32(kRepetition, repetition).Binary(kName, name).I32(kChildren, 1);
  };
  std::vector<Struct> schema = {
      Struct().Binary(kName, "schema").I32(kChildren, static_cast<int32_t>(columns.size()))};
  for (const Column& column : columns) {
    if (column.type != Type::kTextList) {
      schema.push_back(Leaf(column.name, column.type, kOptional));
      continue;
    }
    schema.push_back(group(column.name, kRequired)
                         .I32(kConvertedType, kList)
                         .Nested(kLogicalType, Struct().Nested(kListType, {})));
    schema.push_back(group(kListName, kRepeated));
    schema.push_back(Leaf(kElementName, Type::kText, kRequired));
  }
  return schema;
}

Struct StatisticsOf(const Chunk& chunk) {
  Struct statistics;
  statistics.I64(kNullCount, chunk.nulls);
  if (chunk.bounds) {
    statistics.Binary(kMaxValue, chunk.bounds->greatest).Binary(kMinValue, chunk.bounds->least);
    statistics.Bool(kMaxIsExact, true).Bool(kMinIsExact, true);
  }
  return statistics;
}

Struct DescribeChunk(const Column& column, const Chunk& chunk, uint64_t offset) {
  const bool has_dictionary = chunk.dictionary_bytes != 0;
  const int32_t encodings[] = {CodeOf(Encoding::kRle), CodeOf(chunk.encoding),
                               CodeOf(Encoding::kPlain)};
  const std::string_view path[] = {column.name, kListName, kElementName};
  Struct about;
  about.I32(kType, PhysicalTypeOf(column.type))
      .I32List(kEncodings, std::span(encodings).first(has_dictionary ? 3 : 2))
      .BinaryList(kPath, std::span(path).first(column.type == Type::kTextList ? 3 : 1))
      .I32(kCodec, kZstd)
      .I64(kColumnValues, chunk.cells)
      .I64(kUncompressedSize, chunk.uncompressed_bytes)
      .I64(kCompressedSize, chunk.pages.size())
      .I64(kDataPageOffset, offset + chunk.dictionary_bytes);
  if (has_dictionary) about.I64(kDictionaryPageOffset, offset);
  about.Nested(kStatistics, StatisticsOf(chunk));
  return Struct().I64(kUnusedOffset, 0).Nested(kMetaData, about);
}

}  // namespace

Struct DictionaryPageHeader(const PageSizes& sizes) {
  return PageHeader(kDictionaryPage, sizes)
      .Nested(kDictionaryPageHeader,
              Struct().I32(kPageValues, sizes.cells).I32(kEncoding, CodeOf(Encoding::kPlain)));
}

Struct DataPageHeader(const PageSizes& sizes, Encoding encoding) {
  return PageHeader(kDataPage, sizes)
      .Nested(kDataPageHeader, Struct()
                                   .I32(kPageValues, sizes.cells)
                                   .I32(kEncoding, CodeOf(encoding))
                                   .I32(kDefinitionEncoding, CodeOf(Encoding::kRle))
                                   .I32(kRepetitionEncoding, CodeOf(Encoding::kRle)));
}

Struct DescribeRowGroup(std::span<const Column> columns, std::span<const Chunk> chunks, size_t rows,
                        uint64_t offset) {
  std::vector<Struct> described;
  uint64_t compressed = 0;
  uint64_t uncompressed = 0;
  for (size_t i = 0; i < columns.size(); ++i) {
    described.push_back(DescribeChunk(columns[i], chunks[i], offset + compressed));
    compressed += chunks[i].pages.size();
    uncompressed += chunks[i].uncompressed_bytes;
  }
  return Struct()
      .StructList(kColumns, described)
      .I64(kGroupUncompressedSize, uncompressed)
      .I64(kGroupRows, rows)
      .I64(kGroupOffset, offset)
      .I64(kGroupCompressedSize, compressed);
}

Struct DescribeFile(std::span<const Column> columns, std::span<const Struct> row_groups,
                    uint64_t rows, std::span<const KeyValue> metadata) {
  std::vector<Struct> pairs;
  for (const KeyValue& one : metadata) {
    pairs.push_back(Struct().Binary(kKey, one.key).Binary(kValue, one.value));
  }
  // Without these, readers ignore the bounds.
  const std::vector<Struct> orders(columns.size(), Struct().Nested(kTypeDefinedOrder, {}));
  Struct file;
  file.I32(kVersion, 1)
      .StructList(kSchema, SchemaOf(columns))
      .I64(kFileRows, rows)
      .StructList(kRowGroups, row_groups)
      .StructList(kKeyValues, pairs)
      .Binary(kCreatedBy, "pmukit")
      .StructList(kColumnOrders, orders);
  return file;
}

}  // namespace pmukit::internal::parquet
