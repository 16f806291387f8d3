#ifndef PMUKIT_COMMON_PARQUET_THRIFT_H_
#define PMUKIT_COMMON_PARQUET_THRIFT_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace pmukit::internal::parquet {

// A struct in Thrift's compact protocol, in which Parquet writes its headers and its footer.
class Struct {
 public:
  Struct& Bool(int field, bool value);
  Struct& I8(int field, int8_t value);
  Struct& I32(int field, int32_t value);
  Struct& I64(int field, int64_t value);
  Struct& Binary(int field, std::string_view bytes);
  Struct& Nested(int field, const Struct& value);

  Struct& I32List(int field, std::span<const int32_t> values);
  Struct& BinaryList(int field, std::span<const std::string_view> values);
  Struct& StructList(int field, std::span<const Struct> values);

  void AppendTo(std::string& out) const;

 private:
  enum class Kind : uint8_t;

  void StartField(int field, Kind kind);
  void StartList(int field, Kind kind, size_t size);

  std::string bytes_;
  int last_field_ = 0;
};

}  // namespace pmukit::internal::parquet

#endif  // PMUKIT_COMMON_PARQUET_THRIFT_H_
