#include "pmukit/common/web/page.h"

#include <algorithm>
#include <cmath>
#include <initializer_list>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "pmukit/common/document/grid.h"
#include "pmukit/common/web/charts.h"
#include "pmukit/common/web/hatching.html.h"
#include "pmukit/common/web/html_text.h"
#include "pmukit/common/web/page.css.h"
#include "pmukit/common/web/reveal.js.h"
#include "pmukit/common/web/sort.js.h"

namespace pmukit::internal {
namespace {

constexpr std::string_view kHead = R"(<!DOCTYPE html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
)";

// A table with more rows scrolls by itself, and is laid out only once it is in view.
constexpr size_t kMostRowsInView = 29;
constexpr size_t kLongestWord = 40;

// More warnings, or longer ones, would push the page's answer down, and so are shown on a click.
constexpr size_t kMostWarningBytesInView = 500;

// The text in that cell, if its column has that style.
std::string_view IdAt(const Table& table, const std::vector<Cell>& row, size_t index,
                      Column::Style style) {
  if (index >= row.size() || table.columns[index].style != style) return "";
  const auto* const id = std::get_if<std::string>(&row[index].value);
  return id != nullptr ? *id : std::string_view();
}

size_t ColumnOf(const Table& table, Column::Style style) {
  return std::ranges::find(table.columns, style, &Column::style) - table.columns.begin();
}

size_t IdColumnOf(const Table& table) { return ColumnOf(table, Column::Style::kRowId); }

const double* NumberAt(const std::vector<Cell>& row, size_t index) {
  return index < row.size() ? std::get_if<double>(&row[index].value) : nullptr;
}

// Gives the ids of a document's sections, plots and rows their elements.
class Elements {
 public:
  explicit Elements(const Document& document) {
    ForEachPart(document.parts, [this](const Part& part) {
      if (const auto* const section = std::get_if<Section>(&part)) Add(section->id);
      if (const auto* const plot = std::get_if<Plot>(&part)) Add(plot->id);
      const auto* const table = std::get_if<Table>(&part);
      if (table == nullptr || IdColumnOf(*table) == table->columns.size()) return;
      table->ForEachRow([&](const std::vector<Cell>& row) {
        Add(IdAt(*table, row, IdColumnOf(*table), Column::Style::kRowId));
        return true;
      });
    });
  }

  // Only the first part with an id gets its element.
  std::string Claim(std::string_view id) {
    const auto found = elements_.find(id);
    if (found == elements_.end() || std::exchange(found->second.is_claimed, true)) return "";
    return found->second.name;
  }

  // Where a link leads, or "".
  std::string Find(std::string_view id) const {
    auto found = elements_.find(id);
    if (found == elements_.end()) found = elements_.find(id.substr(0, id.rfind(kBetweenNamesOfId)));
    return found != elements_.end() ? found->second.name : "";
  }

 private:
  struct Element {
    std::string name;
    bool is_claimed = false;
  };

  void Add(std::string_view id) {
    if (id.empty()) return;
    const bool is_plain =
        std::ranges::all_of(id, [](char c) { return absl::ascii_isalnum(c) || c == '-'; });
    elements_.try_emplace(
        id, Element{is_plain ? std::string(id) : absl::StrCat("_", elements_.size())});
  }

  absl::flat_hash_map<std::string, Element> elements_;
};

class PageForm {
 public:
  PageForm(const Document& document, BufferedWriter& out) : elements_(document), out_(out) {
    const std::string title = HtmlText(document.title);
    Append(kHead, "<title>", title, "</title>\n<style>\n", kPageCss, "</style>\n");
    AddScript(kSortJs);
    AddScript(kRevealJs);
    Append(kHatchingHtml, "<h1>", title, "</h1>\n");
    AddWarnings(document.warnings);
    Add(document.facts);
    AddAll(document.parts);
    Append("</html>\n");
  }

 private:
  void Append(const auto&... texts) { (out_.Add(absl::AlphaNum(texts).Piece()), ...); }

  // Appends what `write` gives a BufferedWriter, with some characters replaced.
  void AppendEscaped(std::initializer_list<std::pair<std::string_view, std::string_view>> escapes,
                     auto write) {
    const auto append = [&](std::string_view text) {
      Append(absl::StrReplaceAll(text, escapes));
      return out_.ok() ? absl::OkStatus() : absl::CancelledError();
    };
    BufferedWriter inner(append);
    write(inner);
    inner.Flush().IgnoreError();
  }

  std::string IdAttribute(std::string_view id) {
    const std::string element = elements_.Claim(id);
    return element.empty() ? "" : " id=" + element;
  }

  // The attribute of a link, or "" if that leads nowhere.
  std::string AddressOf(std::string_view id) const {
    if (id.starts_with('?')) return absl::StrCat(" href=\"", HtmlText(id), "\"");
    const std::string element = id.empty() ? "" : elements_.Find(id);
    return element.empty() ? "" : " href=#" + element;
  }

  std::string Linked(const std::string& html, std::string_view id) const {
    const std::string address = html.empty() ? "" : AddressOf(id);
    return address.empty() ? html : absl::StrCat("<a", address, ">", html, "</a>");
  }

  void AddWarnings(const std::vector<std::string>& warnings) {
    Section section = {
        .heading = absl::StrCat(warnings.size(), warnings.size() == 1 ? " warning" : " warnings"),
        .layout = Section::Layout::kClosed};
    size_t bytes = 0;
    for (const std::string& warning : warnings) {
      if (bytes == 0) section.aside = warning;
      bytes += warning.size();
      section.parts.emplace_back(Warning(warning));
    }
    bytes > kMostWarningBytesInView ? Add(section) : AddAll(section.parts);
  }

  // The block keeps one script's names from the next.
  void AddScript(std::string_view script) {
    Append("<script>\"use strict\"; {\n", script, "}</script>\n");
  }

  void AddAll(const std::vector<Part>& parts) {
    for (const Part& part : parts) {
      if (out_.ok()) std::visit([this](const auto& one) { Add(one); }, part);
    }
  }

  void Add(const Section& section) {
    using enum Section::Layout;
    const std::string id = IdAttribute(section.id);
    const bool has_heading = !section.heading.empty();
    const bool folds = section.layout == kClosed || section.layout == kOpen;
    if (folds) Append("<details", section.layout == kOpen ? " open" : "", "><summary>");
    if (has_heading) Append("<h", level_, id, ">", HtmlText(section.heading), "</h", level_, ">\n");
    if (folds) Append("<span>", HtmlText(section.aside), "</span></summary>\n");
    const std::string_view box = section.layout == kSideBySide ? " class=charts"
                                 : section.layout == kPanel    ? " class=panel"
                                 : section.layout == kTiles    ? " class=tiles"
                                                               : "";
    const bool has_box = folds || !box.empty() || (!has_heading && !id.empty());
    if (has_box) Append("<div", has_heading ? "" : id, box, ">");
    level_ += has_heading ? 1 : 0;
    section.layout == kAsText  ? AddAsText(section.parts)
    : section.layout == kTiles ? AddTiles(section.parts)
                               : AddAll(section.parts);
    level_ -= has_heading ? 1 : 0;
    Append(has_box ? "</div>\n" : "", folds ? "</details>\n" : "");
  }

  void AddTiles(const std::vector<Part>& parts) {
    for (const Part& part : parts) {
      const auto* const facts = std::get_if<Facts>(&part);
      for (const Fact& fact : facts != nullptr ? *facts : Facts()) {
        const auto* const value = std::get_if<std::string>(&fact.value.value);
        if (value == nullptr) continue;
        Append("<p><span>", HtmlText(fact.label), "</span> <b>", HtmlText(*value), "</b> <span>",
               HtmlText(fact.unit), "</span></p>\n");
      }
    }
  }

  void AddAsText(const std::vector<Part>& parts) {
    Append("<pre>");
    AppendEscaped({{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}}, [&](BufferedWriter& out) {
      WriteText({}, parts, /*shortens_names=*/false, out);
    });
    Append("</pre>\n");
  }

  void Add(const Preformatted& text) { AddAsText({text}); }

  void Add(const Paragraph& paragraph) {
    constexpr std::string_view kStarts[] = {"<p>",
                                            "<p class=warning>",
                                            "<p class=item>",
                                            "<nav>",
                                            "<p class=lead>",
                                            "<p class=command>",
                                            "<p class=choices>"};
    Append(kStarts[static_cast<size_t>(paragraph.kind)]);
    for (const auto& [text, style, link] : paragraph.phrases) {
      const std::string html = Linked(HtmlText(text), link);
      const char* const tag = style == Phrase::Style::kStrong ? "b" : "code";
      style == Phrase::Style::kPlain ? Append(html) : Append("<", tag, ">", html, "</", tag, ">");
    }
    Append(paragraph.kind == Paragraph::Kind::kContents ? "</nav>\n" : "</p>\n");
  }

  void Add(const Plot& plot) { Append(HtmlOf(plot, elements_.Claim(plot.id))); }
  void Add(const BarPairs& bars) { Append(HtmlOf(bars)); }
  void Add(const Strips& strips) {
    Append(HtmlOf(strips, [this](std::string_view id) { return AddressOf(id); }));
  }

  void Add(const Widget& widget) {
    std::vector<std::string> links;
    for (const std::string& id : widget.links) links.push_back(elements_.Find(id));
    Facts facts = widget.facts;
    facts.push_back({"links", "", std::move(links)});
    Append("<style>\n", widget.css, "</style>\n", widget.html);
    Append("<script id=", widget.name, "-data type=application/json>");
    // No name can end the script.
    AppendEscaped({{"<", R"(\u003c)"}},
                  [&](BufferedWriter& out) { WriteCompactJson(facts, widget.tables, out); });
    Append("</script>\n");
    AddScript(widget.script);
  }

  void Add(const Facts& facts) {
    ForEachGrid(facts, [this](const Grid& grid) { AddGrid(grid); });
  }

  void Add(const Table& table) {
    ForEachGrid(table, /*shortens_names=*/false, [this](const Grid& grid) { AddGrid(grid); });
  }

  static std::string_view ClassOf(const Grid::Shown& column, std::string_view text) {
    return column.is_number             ? " class=number"
           : column.is_name             ? " class=name"
           : text.size() > kLongestWord ? " class=prose"
                                        : "";
  }

  // What a cell's text does not tell the style or the script.
  void AddNumber(const double* number, Column::Style style) {
    using enum Column::Style;
    if (number == nullptr) return;
    if (style == kShare) Append(absl::StrFormat(" style=--share:%.1f%%", 100 * *number));
    if (style == kAmount || style == kNanoseconds)
      Append(absl::StrFormat(" data-order=%.17g", *number));
    if (style == kChange && std::isinf(*number)) Append(" data-order=Infinity");
  }

  void AddGrid(Grid grid) {
    using enum Column::Style;
    const Table& table = grid.table;
    if (table.kind != Table::Kind::kListing) {
      std::ranges::stable_partition(grid.columns, &Grid::Shown::is_name);
    }
    Append("<div class=\"table", grid.row_count > kMostRowsInView ? " long" : "",
           table.kind == Table::Kind::kListing ? " code" : "", grid.has_headings ? "" : " facts",
           "\" style=--figures:",
           std::max<ptrdiff_t>(1, std::ranges::count(grid.columns, false, &Grid::Shown::is_name)),
           "><table>");
    if (grid.has_headings) {
      const bool sorts = table.kind == Table::Kind::kSortable;
      Append("<thead><tr>");
      for (const Grid::Shown& column : grid.columns) {
        Append("<th", ClassOf(column, column.heading), sorts ? "><button>" : ">",
               HtmlText(column.heading), sorts ? "</button>" : "");
      }
      Append("<tbody>\n");
    }
    const size_t id_column = IdColumnOf(table);
    const size_t class_column = ColumnOf(table, kRowClass);
    const size_t heat_column = ColumnOf(table, kHeat);
    table.ForEachRow([&](const std::vector<Cell>& row) {
      Append("<tr", IdAttribute(IdAt(table, row, id_column, kRowId)));
      if (const std::string_view classes = IdAt(table, row, class_column, kRowClass);
          !classes.empty()) {
        Append(" class=\"", HtmlText(classes), "\"");
      }
      if (const double* const heat = NumberAt(row, heat_column)) {
        Append(absl::StrFormat(" style=--heat:%.2f", *heat));
      }
      Append(">");
      for (const Grid::Shown& column : grid.columns) {
        const std::string text = grid.TextOf(row, column);
        Append("<td", ClassOf(column, text));
        AddNumber(NumberAt(row, column.index), table.columns[column.index].style);
        Append(">", Linked(HtmlText(text), IdAt(table, row, column.index + 1, kLink)));
      }
      Append("</tr>\n");
      return out_.ok();
    });
    Append("</table></div>\n");
  }

  Elements elements_;
  BufferedWriter& out_;
  int level_ = 2;  // Of the next heading.
};

}  // namespace

absl::Status WritePage(const Document& document, WriteBytes write) {
  BufferedWriter out(write);
  const PageForm form(document, out);
  return out.Flush();
}

std::string RenderPage(const Document& document) {
  std::string html;
  WritePage(document, [&](std::string_view piece) {
    html += piece;
    return absl::OkStatus();
  }).IgnoreError();
  return html;
}

}  // namespace pmukit::internal
