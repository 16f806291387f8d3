#ifndef PMUKIT_COMMON_TABLE_REPORT_H_
#define PMUKIT_COMMON_TABLE_REPORT_H_

#include <concepts>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace pmukit::internal {

// One value of a result. An absent one is null in JSON and empty elsewhere.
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
  template <typename T>
  Cell(const std::optional<T>& maybe) : Cell(maybe ? Cell(*maybe) : Cell()) {}
  // NOLINTEND(*-explicit-*)

  static Cell UnlessEmpty(std::string_view text) { return text.empty() ? Cell() : Cell(text); }

  std::variant<std::monostate, bool, int64_t, uint64_t, double, std::string,
               std::vector<std::string>, std::vector<int64_t>>
      value;
};

struct Column {
  // How text shows a double. A page puts a column of names first.
  enum class Style : uint8_t { kPlain, kPercent, kTenths, kChange, kName };

  // For JSON and CSV, which leave out a column that has none. In JSON, "a.b" is inside the object
  // "a".
  std::string key;
  std::string heading;  // For text, which leaves out a column that has none.
  Style style = Style::kPlain;
};

// Rows that are made as they are written, so that a long table is never held.
struct MadeRows {
  size_t count = 0;
  std::function<std::vector<Cell>(size_t)> make = {};

  mutable size_t last_number = SIZE_MAX;
  mutable std::vector<Cell> last = {};
};

struct Table {
  size_t size() const { return rows.size() + made_rows.count; }
  // It is valid until the next call.
  const std::vector<Cell>& Row(size_t i) const {
    if (i < rows.size()) return rows[i];
    if (std::exchange(made_rows.last_number, i) != i)
      made_rows.last = made_rows.make(i - rows.size());
    return made_rows.last;
  }

  std::string key;
  std::vector<Column> columns;
  std::vector<std::vector<Cell>> rows = {};  // Each as long as `columns`.
  // In JSON, each row goes inside a row of the last table that is not so marked. Its first cell has
  // the number of that row, from 1. There it replaces a column of the same key, which can so hold a
  // summary for text and CSV.
  bool inside_previous = false;
  MadeRows made_rows = {};  // They follow `rows`.
};

// A single value. In JSON, the key "a.b" puts it inside the object "a". Without a key, it is for
// text alone.
struct Fact {
  std::string key;
  std::string label;  // For text, which leaves out a fact that has none.
  Cell value;
  std::string unit = {};  // For text.
};

// The result of a command, ready for any output format.
struct Report {
  std::vector<Fact> facts = {};
  std::vector<Table> tables = {};
  // CSV holds one table: this one of `tables`, or else the facts as one row.
  std::optional<size_t> csv_table = {};
  // If there are any, these lines are the whole text form.
  std::vector<std::string> text = {};
  std::vector<Fact> closing_facts = {};  // They follow the tables, and are not in CSV.
  bool shortens_names = false;           // As for a terminal.
};

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_TABLE_REPORT_H_
