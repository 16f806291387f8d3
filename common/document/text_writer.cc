#include <algorithm>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "pmukit/common/document/grid.h"
#include "pmukit/common/document/writer.h"
#include "pmukit/common/text/plain_text.h"

namespace pmukit::internal {
namespace {

// A longer cell pushes the rest of its own row aside, and not that of every row.
constexpr size_t kWidestColumn = 80;
constexpr size_t kWidestProse = 100;

// An empty line parts one block from the next, but not from a heading, nor prose from prose.
class TextForm {
 public:
  TextForm(bool shortens_names, BufferedWriter& out) : shortens_names_(shortens_names), out_(out) {}

  void Add(const Facts& facts) {
    ForEachGrid(facts, [this](const Grid& grid) { AddGrid(grid); });
  }

  void Add(const Table& table) {
    ForEachGrid(table, shortens_names_, [this](const Grid& grid) { AddGrid(grid); });
  }

  void Add(const Paragraph& paragraph) {
    Begin(Block::kProse, last_ == Block::kProse);
    // Code stays on one line, so that it can be copied.
    std::vector<std::string> words(1);
    for (const Phrase& phrase : paragraph.phrases) {
      const std::string text = PlainText(phrase.text);
      if (phrase.style == Phrase::Style::kCode) {
        if (!text.empty()) absl::StrAppend(&words.back(), "`", text, "`");
        continue;
      }
      const std::vector<std::string_view> pieces = absl::StrSplit(text, ' ');
      words.back() += pieces.front();
      words.insert(words.end(), pieces.begin() + 1, pieces.end());
    }
    std::string line;
    for (const std::string& word : words) {
      if (!line.empty() && line.size() + word.size() >= kWidestProse) {
        AddLine(std::exchange(line, " "));
      }
      absl::StrAppend(&line, line.empty() ? "" : " ", word);
    }
    AddLine(line);
  }

  void Add(const Preformatted& text) {
    if (!text.lines.empty()) Begin(Block::kOther, text.is_attached);
    for (const std::string& line : text.lines) AddLine(PlainText(line));
  }

  void Add(const Section& section) {
    if (section.heading.empty()) return;
    Begin(Block::kHeading, false);
    AddLine(PlainText(section.heading));
  }

  void Add(const auto& /*chart*/) {}

 private:
  enum class Block : uint8_t { kNone, kHeading, kProse, kOther };

  void Begin(Block block, bool is_attached) {
    const bool opens = last_ == Block::kNone || (last_ == Block::kHeading && block != last_);
    if (!opens && !is_attached) AddLine("");
    last_ = block;
  }

  bool AddLine(std::string_view line) {
    out_.Add(line);
    out_.Add('\n');
    return out_.ok();
  }

  void AddGrid(const Grid& grid) {
    Begin(Block::kOther, false);
    std::string line;
    const auto add_row = [&](const auto& text_of) {
      line.clear();
      for (const Grid::Shown& column : grid.columns) {
        const std::string text = text_of(column);
        const size_t heading = grid.has_headings ? WidthOf(column.heading) : 0;
        const size_t width = std::min(std::max(column.width, heading), kWidestColumn);
        const size_t padding = width - std::min(width, WidthOf(text));
        const size_t before = column.is_number ? padding : 0;
        line.append(before, ' ').append(text).append(padding - before + 2, ' ');
      }
      return AddLine(absl::StripTrailingAsciiWhitespace(line));
    };
    if (grid.has_headings) add_row([](const Grid::Shown& column) { return column.heading; });
    grid.table.ForEachRow([&](const std::vector<Cell>& row) {
      return add_row([&](const Grid::Shown& column) { return grid.TextOf(row, column); });
    });
  }

  const bool shortens_names_;
  BufferedWriter& out_;
  Block last_ = Block::kNone;
};

}  // namespace

void WriteText(const Facts& facts, const std::vector<Part>& parts, bool shortens_names,
               BufferedWriter& out) {
  TextForm form(shortens_names, out);
  form.Add(facts);
  ForEachPart(parts,
              [&](const Part& part) { std::visit([&](const auto& one) { form.Add(one); }, part); });
}

}  // namespace pmukit::internal
