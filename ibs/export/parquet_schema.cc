#include "pmukit/ibs/export/parquet_schema.h"

#include <algorithm>
#include <string>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "pmukit/common/text/quote.h"
#include "pmukit/ibs/export/columns.h"

namespace pmukit::ibs::internal {
namespace {

using enum parquet::Type;

struct ColumnLister {
  // Returns its place.
  size_t Add(std::string_view name, parquet::Type type) {
    columns.push_back({std::string(name), type});
    return columns.size() - 1;
  }

  template <FieldName kName>
  void Flag(auto /*value*/) {
    Add(kName.view(), kFlag);
  }
  template <FieldName kName>
  void Number(auto /*value*/) {
    Add(kName.view(), kSigned);
  }
  template <FieldName kName>
  void Address(auto /*value*/) {
    Add(kName.view(), kUnsigned);
  }
  template <FieldName kName>
  void Word(auto /*value*/) {
    Add(kName.view(), kText);
  }

  std::vector<parquet::Column>& columns;
};

bool IsIdentifier(std::string_view key) {
  return !key.empty() && !absl::ascii_isdigit(key.front()) &&
         std::ranges::all_of(key, [](char c) { return absl::ascii_isalnum(c) || c == '_'; });
}

}  // namespace

// ParquetRows sets the cells in this order.
ParquetSchema::ParquetSchema(const ParquetOptions& options) {
  ColumnLister list = {columns};
  list.Add("kind", kText);
  columns.push_back({.name = "time", .type = kSigned, .rises = true});
  for (const char* const name : {"cpu", "pid", "tid", "period"}) list.Add(name, kSigned);
  list.Add("ip", kUnsigned);
  host = list.Add("host", kText);
  for (const char* const name : {"event", "thread", "symbol", "binary", "line"}) {
    list.Add(name, kText);
  }
  const size_t first_measured = columns.size();
  WriteMeasuredColumns({}, nullptr, nullptr, list);
  measured_count = columns.size() - first_measured;
  if (options.data) {
    for (const char* const name : {"data_mapping", "data_variable", "data_type"}) {
      list.Add(name, kText);
    }
    list.Add("data_offset", kSigned);
    list.Add("data_member", kText);
  }
  cpu_generation = list.Add("cpu_generation", kText);
  list.Add("build_id", kText);
  list.Add("code_offset", kUnsigned);
  if (options.call_chain) call_chain = list.Add("call_chain", kTextList);
  for (const ParquetOptions::Label& label : options.labels) {
    labels.push_back(absl::EqualsIgnoreCase(label.key, "host") ? host : list.Add(label.key, kText));
  }
}

// SQL ignores the case of names. Files made with different options are read together, so the names
// of all options' columns are taken.
absl::Status CheckLabels(const ParquetOptions& options) {
  const ParquetSchema fullest({.data = true, .call_chain = true});
  absl::flat_hash_set<std::string> keys;
  for (const ParquetOptions::Label& label : options.labels) {
    const auto refuse = [&](std::string_view cause) {
      return absl::InvalidArgumentError(
          absl::StrCat("the label ", pmukit::internal::Quoted(label.key), " ", cause));
    };
    if (!IsIdentifier(label.key)) {
      return refuse("cannot name a column; use ASCII letters, digits and _, and no digit first");
    }
    const std::string name = absl::AsciiStrToLower(label.key);
    if (name != "host" && std::ranges::count(fullest.columns, name, &parquet::Column::name) != 0) {
      return refuse("has the name of one of the export's own columns");
    }
    if (!keys.insert(name).second) return refuse("is given twice");
  }
  return absl::OkStatus();
}

}  // namespace pmukit::ibs::internal
