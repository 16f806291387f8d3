#include "pmukit/common/parquet/thrift.h"

#include <algorithm>

#include "pmukit/common/parquet/bits.h"

namespace pmukit::internal::parquet {
namespace {

void AppendSized(std::string_view bytes, std::string& out) {
  AppendVarint(bytes.size(), out);
  out += bytes;
}

}  // namespace

enum class Struct::Kind : uint8_t {
  kTrue = 1,
  kFalse = 2,
  kI8 = 3,
  kI32 = 5,
  kI64 = 6,
  kBinary = 8,
  kList = 9,
  kStruct = 12,
};

void Struct::StartField(int field, Kind kind) {
  const int step = field - last_field_;
  const bool is_short = step > 0 && step <= 15;
  bytes_ += static_cast<char>((is_short ? step << 4 : 0) | static_cast<int>(kind));
  if (!is_short) AppendZigzag(field, bytes_);
  last_field_ = field;
}

void Struct::StartList(int field, Kind kind, size_t size) {
  constexpr size_t kLong = 15;
  StartField(field, Kind::kList);
  bytes_ += static_cast<char>(std::min(size, kLong) << 4 | static_cast<size_t>(kind));
  if (size >= kLong) AppendVarint(size, bytes_);
}

Struct& Struct::Bool(int field, bool value) {
  StartField(field, value ? Kind::kTrue : Kind::kFalse);
  return *this;
}

Struct& Struct::I8(int field, int8_t value) {
  StartField(field, Kind::kI8);
  bytes_ += static_cast<char>(value);
  return *this;
}

Struct& Struct::I32(int field, int32_t value) {
  StartField(field, Kind::kI32);
  AppendZigzag(value, bytes_);
  return *this;
}

Struct& Struct::I64(int field, int64_t value) {
  StartField(field, Kind::kI64);
  AppendZigzag(value, bytes_);
  return *this;
}

Struct& Struct::Binary(int field, std::string_view bytes) {
  StartField(field, Kind::kBinary);
  AppendSized(bytes, bytes_);
  return *this;
}

Struct& Struct::Nested(int field, const Struct& value) {
  StartField(field, Kind::kStruct);
  value.AppendTo(bytes_);
  return *this;
}

Struct& Struct::I32List(int field, std::span<const int32_t> values) {
  StartList(field, Kind::kI32, values.size());
  for (const int32_t value : values) AppendZigzag(value, bytes_);
  return *this;
}

Struct& Struct::BinaryList(int field, std::span<const std::string_view> values) {
  StartList(field, Kind::kBinary, values.size());
  for (const std::string_view value : values) AppendSized(value, bytes_);
  return *this;
}

Struct& Struct::StructList(int field, std::span<const Struct> values) {
  StartList(field, Kind::kStruct, values.size());
  for (const Struct& value : values) value.AppendTo(bytes_);
  return *this;
}

void Struct::AppendTo(std::string& out) const {
  out += bytes_;
  out += '\0';
}

}  // namespace pmukit::internal::parquet
