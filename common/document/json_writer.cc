#include <algorithm>
#include <charconv>
#include <cmath>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/functional/overload.h"
#include "absl/strings/str_cat.h"
#include "pmukit/common/document/writer.h"
#include "pmukit/common/text/plain_text.h"
#include "rapidjson/prettywriter.h"
#include "rapidjson/writer.h"

namespace pmukit::internal {
namespace {

// As RapidJSON's output.
struct Stream {
  using Ch = char;
  void Put(char c) { out.Add(c); }
  void Flush() {}

  BufferedWriter& out;
};

struct StringStream {
  using Ch = char;
  void Put(char c) { text += c; }
  void Flush() {}

  std::string& text;
};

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

// How a row is written: as one of its cells, or else as an object. Keys stay in the order of their
// first use, and a later use replaces the value.
struct Shape {
  // "a.b" is inside the object "a".
  Shape& At(std::string_view path) {
    cell = std::nullopt;
    const size_t dot = path.find('.');
    const std::string json = JsonText(path.substr(0, dot));
    const auto found = std::ranges::find(members, json, &Shape::key);
    Shape& member = found != members.end() ? *found : members.emplace_back(Shape{.key = json});
    return dot == std::string_view::npos ? member : member.At(path.substr(dot + 1));
  }

  std::string key = {};  // As JSON.
  std::optional<size_t> cell = {};
  std::vector<Shape> members = {};
  std::unique_ptr<Shape> of_rows = {};  // Where the cell is a table, once that has had a row.
};

std::unique_ptr<Shape> ShapeOf(const Table& table) {
  auto shape = std::make_unique<Shape>();
  for (size_t i = 0; i < table.columns.size(); ++i) {
    if (!table.columns[i].key.empty()) shape->At(table.columns[i].key).cell = i;
  }
  return shape;
}

template <typename Writer>
class JsonForm {
 public:
  explicit JsonForm(BufferedWriter& out) : stream_{out}, writer_(stream_) {
    if constexpr (requires { writer_.SetIndent(' ', 2); }) writer_.SetIndent(' ', 2);
  }

  // What is added must live until Finish.
  void Add(const Facts& facts) {
    for (const Fact& fact : facts) Add(fact.key, &fact.value);
  }
  void Add(const Table& table) { Add(table.key, &table); }
  void Add(const auto& /*for_people*/) {}

  void Finish() {
    WriteObject(root_, [&](Shape& shape) {
      std::visit([&](const auto* value) { this->Write(*value, shape); }, values_[*shape.cell]);
    });
    stream_.Put('\n');
  }

 private:
  using Value = std::variant<const Cell*, const Table*>;

  void Add(const std::string& key, Value value) {
    if (key.empty()) return;
    root_.At(key).cell = values_.size();
    values_.push_back(value);
  }

  void WriteRaw(std::string_view json, rapidjson::Type type) {
    writer_.RawValue(json.data(), json.size(), type);
  }

  void WriteObject(Shape& shape, absl::FunctionRef<void(Shape&)> write_cell) {
    writer_.StartObject();
    for (Shape& member : shape.members) {
      WriteRaw(member.key, rapidjson::kStringType);
      member.cell ? write_cell(member) : WriteObject(member, write_cell);
    }
    writer_.EndObject();
  }

  void Write(const Table& table, Shape& shape) {
    writer_.StartArray();
    table.ForEachRow([&](const std::vector<Cell>& row) {
      if (shape.of_rows == nullptr) shape.of_rows = ShapeOf(table);
      WriteObject(*shape.of_rows, [&](Shape& member) { Write(row[*member.cell], member); });
      return stream_.out.ok();
    });
    writer_.EndArray();
  }

  void Write(const Cell& cell, Shape& shape) {
    const auto write_item = absl::Overload{
        [&](std::monostate) { writer_.Null(); },
        [&](bool flag) { writer_.Bool(flag); },
        [&](int64_t number) { writer_.Int64(number); },
        [&](uint64_t number) { writer_.Uint64(number); },
        [&](double number) { WriteRaw(NumberText(number), rapidjson::kNumberType); },
        [&](const std::string& text) {
          if (!IsPlainAscii(text)) return WriteRaw(JsonText(text), rapidjson::kStringType);
          writer_.String(text.data(), text.size());
        },
        [&](const InnerTable& inner) { Write(inner(), shape); },
    };
    const auto write_list = [&]<typename T>(const std::vector<T>& list) {
      writer_.StartArray();
      for (const T& item : list) write_item(item);
      writer_.EndArray();
    };
    std::visit(absl::Overload{write_list, [&](const auto& item) { write_item(item); }}, cell.value);
  }

  Stream stream_;
  Writer writer_;
  Shape root_;
  std::vector<Value> values_;
};

}  // namespace

std::string JsonText(std::string_view bytes) {
  const std::string text = ValidUtf8(bytes);
  std::string json;
  json.reserve(text.size() + 2);
  StringStream stream = {json};
  rapidjson::Writer<StringStream>(stream).String(text.data(), text.size());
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

void WriteJson(const Document& document, BufferedWriter& out) {
  const Facts warnings = {{"warnings", "", document.warnings}};
  JsonForm<rapidjson::PrettyWriter<Stream>> form(out);
  form.Add(document.facts);
  ForEachPart(document.parts,
              [&](const Part& part) { std::visit([&](const auto& one) { form.Add(one); }, part); });
  form.Add(warnings);
  form.Finish();
}

void WriteCompactJson(const Facts& facts, const std::vector<Table>& tables, BufferedWriter& out) {
  JsonForm<rapidjson::Writer<Stream>> form(out);
  form.Add(facts);
  for (const Table& table : tables) form.Add(table);
  form.Finish();
}

}  // namespace pmukit::internal
