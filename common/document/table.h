#ifndef PMUKIT_COMMON_DOCUMENT_TABLE_H_
#define PMUKIT_COMMON_DOCUMENT_TABLE_H_

#include <concepts>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "absl/functional/function_ref.h"

namespace pmukit::internal {

struct Table;

// Makes a table inside a row, if and when it is written. Those of one column have the same columns,
// unless they are empty.
using InnerTable = std::function<Table()>;

// One value of a result. An absent one is null in JSON and empty elsewhere. Text is given as the
// input had it, since the writers make it safe.
struct Cell {
  // NOLINTBEGIN(*-explicit-*): rows are written as plain lists of values.
  Cell() = default;
  Cell(std::same_as<bool> auto flag) : value(flag) {}
  template <std::signed_integral T>
  Cell(T number) : value(int64_t{number}) {}
  template <std::unsigned_integral T>
    requires(!std::same_as<T, bool>)
  Cell(T number) : value(uint64_t{number}) {}
  Cell(double number) : value(number) {}
  Cell(std::string text) : value(std::move(text)) {}
  Cell(std::string_view text) : Cell(std::string(text)) {}
  Cell(const char* text) : Cell(std::string(text)) {}
  Cell(std::vector<std::string> list) : value(std::move(list)) {}
  Cell(std::vector<int64_t> list) : value(std::move(list)) {}
  template <std::same_as<InnerTable> T>
  Cell(T table) : value(std::move(table)) {}
  template <typename T>
  Cell(const std::optional<T>& maybe) : Cell(maybe ? Cell(*maybe) : Cell()) {}
  // NOLINTEND(*-explicit-*)

  static Cell UnlessEmpty(std::string_view text) { return text.empty() ? Cell() : Cell(text); }

  std::variant<std::monostate, bool, int64_t, uint64_t, double, std::string,
               std::vector<std::string>, std::vector<int64_t>, InnerTable>
      value;
};

struct Column {
  enum class Style : uint8_t {
    kPlain,
    // How people see a double.
    kPercent,
    kTenths,
    kChange,       // An infinite one is "new".
    kShare,        // A percentage, which a page also draws as a bar.
    kAmount,       // Such as "12.3 G".
    kNanoseconds,  // Such as "12.3 s".
    kName,         // A page puts it first, and a terminal shortens it.
    // Each cell is an InnerTable, and CSV leaves it out. If it has a heading, people see the inner
    // rows as a table of their own, each led by the first cell of its outer row.
    kInner,
    // These have neither key nor heading, and serve a page: the id of the row, and the id that the
    // cell before it leads to.
    kRowId,
    kLink,
    // Likewise the row's classes in page.css, and how hot it is, from 0 to 1.
    kRowClass,
    kHeat,
  };

  // For JSON and CSV, which leave out a column that has none. In JSON, "a.b" is inside the object
  // "a", and a column replaces an earlier one of its key, which can so sum it up for the others.
  std::string key;
  std::string heading;  // For people, who do not see a column that has none.
  Style style = Style::kPlain;
};

// It is given one row after another, until it returns false.
using RowSink = absl::FunctionRef<bool(const std::vector<Cell>&)>;

struct Table {
  enum class Kind : uint8_t {
    kSortable,
    kOrdered,  // The order of the rows is part of what they say.
    kListing,  // Likewise, and its names are lines of code.
  };

  // Returns false if `sink` did.
  bool ForEachRow(RowSink sink) const {
    for (const std::vector<Cell>& row : rows) {
      if (!sink(row)) return false;
    }
    return !lazy_rows || lazy_rows(sink);
  }

  std::string key;  // For JSON, which leaves out a table that has none.
  std::vector<Column> columns;
  std::vector<std::vector<Cell>> rows = {};  // Each as long as `columns`.
  // Makes more rows whenever they are written, so that a long table is never held.
  std::function<bool(RowSink)> lazy_rows = {};
  Kind kind = Kind::kSortable;
};

// For a table that is already made.
inline InnerTable Inner(Table table) {
  return [table = std::move(table)] { return table; };
}

// The inner rows of that column, each led by the first cell of its row of `outer`, which must
// outlive the result.
Table InnerRowsOf(const Table& outer, const Column& column);

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_DOCUMENT_TABLE_H_
