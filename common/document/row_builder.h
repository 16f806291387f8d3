#ifndef PMUKIT_COMMON_DOCUMENT_ROW_BUILDER_H_
#define PMUKIT_COMMON_DOCUMENT_ROW_BUILDER_H_

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <utility>

#include "pmukit/common/document/table.h"

namespace pmukit::internal {

// Builds a table whose rows name their columns as they go.
class RowBuilder {
 public:
  explicit RowBuilder(std::string key = "") : table_{std::move(key), {}} {}

  RowBuilder& Next();
  RowBuilder& Add(std::string_view key, std::string_view heading, Cell cell,
                  Column::Style style = Column::Style::kPlain);
  RowBuilder& AddInner(std::string_view key, std::string_view heading, InnerTable table) {
    return Add(key, heading, std::move(table), Column::Style::kInner);
  }
  // On a page, the last cell leads to the section or row with this id, if there is one.
  RowBuilder& LinkTo(std::string id) { return Add("", "", std::move(id), Column::Style::kLink); }
  RowBuilder& SetId(std::string id) { return Add("", "", std::move(id), Column::Style::kRowId); }

  Table Take() { return std::move(table_); }
  // The rows so far only name the columns, so that CSV has them even if the table is empty.
  Table TakeColumns();
  // Likewise. Whenever the table is written, `add` adds any rows for each number below `count`.
  // What it refers to must outlive the table.
  Table TakeLazy(size_t count, std::function<void(RowBuilder&, size_t)> add);
  // Passes on the rows so far, and drops them. Returns false if `sink` did.
  bool GiveRows(RowSink sink);

 private:
  Table table_;
  bool names_columns_ = true;
};

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_DOCUMENT_ROW_BUILDER_H_
