#include "pmukit/ibs/export/parquet_schema.h"

#include <algorithm>
#include <string>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "pmukit/common/text/quote.h"

namespace pmukit::ibs::internal {
namespace {

using enum parquet::Type;

bool IsIdentifier(std::string_view key) {
  return !key.empty() && !absl::ascii_isdigit(key.front()) &&
         std::ranges::all_of(key, [](char c) { return absl::ascii_isalnum(c) || c == '_'; });
}

bool IsOfWaits(std::string_view name) {
  return name == "wait_address" || name == "waited_on_memory";
}

// They are no texts, so they give way to a label by being left out.
bool HasWaits(const ParquetOptions& options) {
  return options.data && std::ranges::none_of(options.labels, [](const auto& label) {
           return IsOfWaits(absl::AsciiStrToLower(label.key));
         });
}

bool GivesWay(std::string_view name) {
  return name == "host" || name == "data_array" || name == "allocation" || IsOfWaits(name);
}

}  // namespace

// ParquetRows sets the cells in this order.
ParquetSchema::ParquetSchema(const ParquetOptions& options)
    : ColumnList(options.data, HasWaits(options)), has_waits(HasWaits(options)) {
  host = std::ranges::find(columns, "host", &parquet::Column::name) - columns.begin();
  cpu_generation = Add("cpu_generation", kText);
  Add("build_id", kText);
  Add("code_offset", kUnsigned);
  if (options.call_chain) call_chain = Add("call_chain", kTextList);
  for (const ParquetOptions::Label& label : options.labels) {
    const std::string name = absl::AsciiStrToLower(label.key);
    const auto own = std::ranges::find(columns, name, &parquet::Column::name);
    labels.push_back(own != columns.end() ? own - columns.begin() : Add(label.key, kText));
    if (name != "host") columns[labels.back()].name = label.key;
    labels_array |= name == "data_array";
    labels_allocation |= name == "allocation";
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
    if (!GivesWay(name) && std::ranges::count(fullest.columns, name, &parquet::Column::name) != 0) {
      return refuse("has the name of one of the export's own columns");
    }
    if (!keys.insert(name).second) return refuse("is given twice");
  }
  return absl::OkStatus();
}

}  // namespace pmukit::ibs::internal
