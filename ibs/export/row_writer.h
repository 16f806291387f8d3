#ifndef PMUKIT_IBS_EXPORT_ROW_WRITER_H_
#define PMUKIT_IBS_EXPORT_ROW_WRITER_H_

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "absl/strings/str_cat.h"
#include "pmukit/common/document/writer.h"
#include "pmukit/common/registers/register_value.h"
#include "pmukit/common/text/text_writer.h"

namespace pmukit::ibs::internal {

// Writes the cells of a row of CSV or JSON Lines. The caller makes room. Only texts go through
// RapidJSON, since the rest is written for each sample.
template <bool kJson>
class RowWriter {
 public:
  explicit RowWriter(char* start) : out_(start) {}

  template <FieldName kName>
  void Flag(std::optional<bool> value) {
    // One copy of eight bytes costs less than a branch that cannot be predicted.
    static constexpr char kTexts[3][8] = {"null", "false", "true"};
    static constexpr size_t kSizes[] = {kJson ? 4 : 0, 5, 4};
    const size_t index = value ? 1 + static_cast<size_t>(*value) : 0;
    Start<kName>();
    std::copy_n(kTexts[index], 8, out_.position());
    out_.Skip(kSizes[index]);
  }

  template <FieldName kName, typename T>
  void Number(std::optional<T> value) {
    if (!Start<kName>(value.has_value())) return;
    if (std::cmp_less(*value, 0)) out_.Char('-');
    out_.Decimal(std::cmp_less(*value, 0) ? -static_cast<uint64_t>(*value) : *value);
  }

  template <FieldName kName>
  void Address(std::optional<uint64_t> value) {
    if (!Start<kName>(value.has_value())) return;
    out_.Text(kJson ? "\"0x" : "0x");
    out_.Hex16(*value);
    if (kJson) out_.Char('"');
  }

  // One of our own, which needs no escapes.
  template <FieldName kName>
  void Word(std::optional<std::string_view> value) {
    if (!Start<kName>(value.has_value())) return;
    if (kJson) out_.Char('"');
    out_.Text(*value);
    if (kJson) out_.Char('"');
  }

  // Columns that are already written out.
  void Verbatim(std::string_view text) { out_.Text(text); }
  // The first so many of these. A copy of a fixed size needs no call.
  template <size_t kRoom>
  void Verbatim(const std::array<char, kRoom>& text, size_t size) {
    std::copy_n(text.data(), kRoom, out_.position());
    out_.Skip(size);
  }
  char* position() const { return out_.position(); }

 private:
  template <FieldName kName>
  bool Start(bool present = true) {
    constexpr bool kIsFirst = kName.view() == "kind";
    if (kJson || !kIsFirst) out_.Char(kIsFirst ? '{' : ',');
    if (!kJson) return present;
    out_.Char('"');
    out_.Text(kName.view());
    out_.Text("\":");
    if (!present) out_.Text("null");
    return present;
  }

  pmukit::internal::TextWriter out_;
};

// Writes columns with texts of any length, to be copied into many rows.
template <bool kJson>
struct PreparedColumns {
  template <FieldName kName>
  void Text(const std::string* value) {
    const bool is_null = value == nullptr || value->empty();
    if (kJson) {
      absl::StrAppend(&text, ",\"", kName.view(),
                      "\":", is_null ? "null" : pmukit::internal::JsonText(*value));
    } else {
      absl::StrAppend(&text, ",", is_null ? "" : pmukit::internal::CsvText(*value));
    }
  }

  template <FieldName kName>
  void Number(std::optional<uint64_t> value) {
    char cell[128];
    RowWriter<kJson> row(cell);
    row.template Number<kName>(value);
    text.append(cell, row.position());
  }

  std::string text;
};

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_EXPORT_ROW_WRITER_H_
