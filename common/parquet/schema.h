#ifndef PMUKIT_COMMON_PARQUET_SCHEMA_H_
#define PMUKIT_COMMON_PARQUET_SCHEMA_H_

#include <cstdint>
#include <string>

namespace pmukit::internal::parquet {

// A cell of any type may be null, except that a list is at most empty, and holds no nulls.
enum class Type : uint8_t { kFlag, kSigned, kUnsigned, kText, kTextList };

struct Column {
  std::string name;
  Type type;
  // Only for numbers. They mostly rise in small steps, as times do, and so are always stored as
  // differences.
  bool rises = false;
};

struct KeyValue {
  std::string key;
  std::string value;
};

}  // namespace pmukit::internal::parquet

#endif  // PMUKIT_COMMON_PARQUET_SCHEMA_H_
