#include <algorithm>
#include <charconv>
#include <cmath>
#include <functional>
#include <string>
#include <vector>

#include "absl/functional/overload.h"
#include "absl/strings/str_cat.h"
#include "pmukit/common/table/pieces.h"
#include "pmukit/common/table/render.h"
#include "pmukit/common/text/utf8.h"
#include "rapidjson/prettywriter.h"
#include "rapidjson/writer.h"

namespace pmukit::internal {
namespace {

// A string as RapidJSON's output.
struct Stream {
  using Ch = char;
  void Put(char c) { text += c; }
  void Flush() {}

  std::string& text;
};

using Writer = rapidjson::PrettyWriter<Stream>;

void WriteRaw(Writer& writer, std::string_view json, rapidjson::Type type) {
  writer.RawValue(json.data(), json.size(), type);
}

// The shortest digits that read back exactly, and never in the form of an integer.
std::string NumberText(double number) {
  if (!std::isfinite(number)) return "null";
  const bool is_fixed = number == 0 || (std::abs(number) >= 1e-4 && std::abs(number) < 1e15);
  char digits[32];
  const auto format = is_fixed ? std::chars_format::fixed : std::chars_format::scientific;
  std::string text(digits, std::to_chars(digits, std::end(digits), number, format).ptr);
  if (is_fixed && text.find('.') == std::string::npos) text += ".0";
  return text;
}

void WriteCell(Writer& writer, const Cell& cell) {
  const auto write_item = absl::Overload{
      [&](std::monostate) { writer.Null(); },
      [&](bool flag) { writer.Bool(flag); },
      [&](int64_t number) { writer.Int64(number); },
      [&](uint64_t number) { writer.Uint64(number); },
      [&](double number) { WriteRaw(writer, NumberText(number), rapidjson::kNumberType); },
      [&](const std::string& text) { WriteRaw(writer, JsonText(text), rapidjson::kStringType); },
  };
  const auto write_list = [&]<typename T>(const std::vector<T>& list) {
    writer.StartArray();
    for (const T& item : list) write_item(item);
    writer.EndArray();
  };
  std::visit(absl::Overload{write_list, [&](const auto& item) { write_item(item); }}, cell.value);
}

// How each row of a table is written: as a value, or else as an object. Keys stay in the order of
// their first use, and a later use replaces the value.
struct Shape {
  Shape& Member(std::string_view name) {
    value = nullptr;
    const std::string json = JsonText(name);
    const auto found = std::ranges::find(members, json, &Shape::key);
    return found != members.end() ? *found : members.emplace_back(Shape{.key = json});
  }

  // "a.b" is inside the object "a".
  Shape& At(std::string_view path) {
    const size_t dot = path.find('.');
    Shape& member = Member(path.substr(0, dot));
    return dot == std::string_view::npos ? member : member.At(path.substr(dot + 1));
  }

  void Write(Writer& writer, size_t row) const {
    if (value) return value(row);
    writer.StartObject();
    for (const Shape& member : members) {
      WriteRaw(writer, member.key, rapidjson::kStringType);
      member.Write(writer, row);
    }
    writer.EndObject();
  }

  std::string key = {};  // As JSON.
  std::function<void(size_t row)> value = {};
  std::vector<Shape> members = {};
};

class ReportWriter {
 public:
  explicit ReportWriter(Pieces& out) : out_(out), stream_{out.text()}, writer_(stream_) {
    writer_.SetIndent(' ', 2);
  }

  void Write(const Report& report) {
    Shape root;
    AddFacts(report.facts, root);
    for (auto table = report.tables.begin(); table != report.tables.end();) {
      const Table& outer = *table;
      Shape shape = ShapeOf(outer);
      while (++table != report.tables.end() && table->inside_previous)
        AddInner(*table, outer, shape);
      root.Member(outer.key).value = [this, &outer, shape = std::move(shape)](size_t) {
        writer_.StartArray();
        for (size_t row = 0; row < outer.size() && out_.EndRow(); ++row) shape.Write(writer_, row);
        writer_.EndArray();
      };
    }
    AddFacts(report.closing_facts, root);
    root.Write(writer_, 0);
    out_.text() += '\n';
  }

 private:
  void AddFacts(const std::vector<Fact>& facts, Shape& root) {
    for (const Fact& fact : facts) {
      if (fact.key.empty()) continue;
      root.At(fact.key).value = [this, &fact](size_t) { WriteCell(writer_, fact.value); };
    }
  }

  Shape ShapeOf(const Table& table) {
    Shape shape;
    for (size_t i = table.inside_previous ? 1 : 0; i < table.columns.size(); ++i) {
      if (table.columns[i].key.empty()) continue;
      shape.At(table.columns[i].key).value = [this, &table, i](size_t row) {
        WriteCell(writer_, table.Row(row)[i]);
      };
    }
    return shape;
  }

  void AddInner(const Table& inner, const Table& outer, Shape& outer_shape) {
    std::vector<std::vector<size_t>> rows_inside(outer.size());
    for (size_t row = 0; row < inner.size(); ++row) {
      rows_inside[std::get<uint64_t>(inner.Row(row).front().value) - 1].push_back(row);
    }
    outer_shape.Member(inner.key).value = [this, shape = ShapeOf(inner),
                                           rows_inside = std::move(rows_inside)](size_t outer_row) {
      writer_.StartArray();
      for (const size_t row : rows_inside[outer_row]) {
        if (out_.EndRow()) shape.Write(writer_, row);
      }
      writer_.EndArray();
    };
  }

  Pieces& out_;
  Stream stream_;
  Writer writer_;
};

}  // namespace

std::string JsonText(std::string_view bytes) {
  const std::string text = ValidUtf8(bytes);
  std::string json;
  json.reserve(text.size() + 2);
  Stream stream = {json};
  rapidjson::Writer<Stream>(stream).String(text.data(), text.size());
  // RapidJSON writes \u001B, but our hex is in lower case.
  for (size_t at = json.find('\\'); at != std::string::npos; at = json.find('\\', at + 2)) {
    if (json[at + 1] == 'u') json[at + 5] |= 0x20;
  }
  // JSON allows the other control characters as they are, but a terminal would obey them.
  for (size_t at = 0; (at = json.find_first_of("\x7f\xc2", at)) != std::string::npos; ++at) {
    const size_t size = json[at] == '\x7f' ? 1 : 2;
    const auto code = static_cast<uint8_t>(json[at + size - 1]);
    if (code < 0xa0) json.replace(at, size, absl::StrCat("\\u00", absl::Hex(code)));
  }
  return json;
}

void WriteJson(const Report& report, Pieces& out) { ReportWriter(out).Write(report); }

}  // namespace pmukit::internal
