#include "pmukit/common/table/html.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "pmukit/common/table/text_grid.h"
#include "pmukit/common/text/quote.h"

namespace pmukit::internal {
namespace {

constexpr std::string_view kHead = R"(<!DOCTYPE html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<style>
:root { color-scheme: light dark; --text: #222; --faint: #555; --line: #888; --back: #fff; --band: #f2f2f2; --mark: #ffe9a8 }
@media (prefers-color-scheme: dark) { :root { --text: #e4e4e4; --faint: #b4b4b4; --back: #17181a; --band: #25272a; --mark: #54430f } }
body { font: 15px system-ui, sans-serif; color: var(--text); background: var(--back); max-width: 1200px; margin: 2em auto; padding: 0 1em; overflow-wrap: anywhere }
h1 { font-size: 1.4em } h2 { font-size: 1.15em; margin: 1.5em 0 .3em } h3 { font-size: 1em; margin: 1.2em 0 .3em }
p { margin: .3em 0; color: var(--faint) } nav { display: flex; flex-wrap: wrap; gap: .3em 1.2em; margin: 1em 0 }
.warning { color: var(--text); background: var(--mark); padding: .3em .6em }
svg { width: 100%; font-size: 12px; fill: currentColor } canvas { background: #fff } pre { font-size: 12px; overflow-x: auto }
figure { margin: 0 } figcaption { font-weight: 600; margin: .6em 0 .2em }
.charts { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(400px, 100%), 1fr)); gap: 0 2em }
.table { overflow: auto; max-height: 36em; margin: .8em 0; font-size: 13px }
.long { height: 36em; content-visibility: auto }
table { border-collapse: collapse } th, td { padding: .15em .7em; text-align: left; vertical-align: top; overflow-wrap: normal }
.number { text-align: right; white-space: nowrap } .name, .prose { overflow-wrap: anywhere; min-width: 9em } .name { max-width: 32em }
th { position: sticky; top: 0; background: var(--back); box-shadow: 0 1px var(--line); vertical-align: bottom }
th button { font: inherit; color: inherit; text-align: inherit; white-space: normal; background: none; border: 0; padding: 0; cursor: pointer }
tbody tr:nth-child(even) { background: var(--band) } tbody tr:target { background: var(--mark) } tr { scroll-margin: 4em }
[aria-sort=descending] button::after { content: " \25be" } [aria-sort=ascending] button::after { content: " \25b4" }
</style>
<script>
addEventListener("click", ({target}) => {
  const heading = target.closest("th");
  if (!heading?.querySelector("button")) return;
  const sign = heading.ariaSort == "descending" ? 1 : -1;
  for (const other of heading.parentNode.cells) other.ariaSort = null;
  heading.ariaSort = sign < 0 ? "descending" : "ascending";
  const body = heading.closest("table").tBodies[0];
  const rows = [...body.rows].map((row) => [row, row.cells[heading.cellIndex].textContent]);
  const filled = rows.filter(([, text]) => text);
  const value = filled.every(([, text]) => /^0x[0-9a-f]+$/.test(text)) ? BigInt : heading.classList.contains("number") ? parseFloat : null;
  const order = value ? (a, b) => Number(value(a) - value(b)) : new Intl.Collator("en", {numeric: true}).compare;
  filled.sort(([, a], [, b]) => sign * order(a, b));
  body.append(...[...filled, ...rows.filter(([, text]) => !text)].map(([row]) => row));
});
</script>
)";

// A table with more rows scrolls by itself, and is laid out only once it is in view.
constexpr size_t kMostRowsInView = 30;
constexpr size_t kLongestWord = 40;

std::string_view ClassOf(const TextGrid::Column& column, std::string_view text) {
  return column.right_aligned         ? " class=number"
         : column.is_name             ? " class=name"
         : text.size() > kLongestWord ? " class=prose"
                                      : "";
}

std::string TableOf(TextGrid grid, const RowLinks& links) {
  if (grid.columns.empty()) return "";
  std::ranges::stable_partition(grid.columns, &TextGrid::Column::is_name);
  std::string html = grid.size > kMostRowsInView ? R"(<div class="table long"><table>)"
                                                 : "<div class=table><table>";
  std::vector<std::string> headings;
  if (grid.has_headings) {
    html += "<thead><tr>";
    for (const TextGrid::Column& column : grid.columns) {
      const std::string& heading = headings.emplace_back(column.line(0));
      absl::StrAppend(&html, "<th", ClassOf(column, heading), ">",
                      links.sorts ? absl::StrCat("<button>", HtmlText(heading), "</button>")
                                  : HtmlText(heading));
    }
    html += "<tbody>\n";
  }
  for (size_t line = grid.has_headings ? 1 : 0; line < grid.size; ++line) {
    const std::string id = links.id ? links.id(line - 1) : "";
    absl::StrAppend(&html, "<tr", id.empty() ? "" : " id=", id, ">");
    for (size_t i = 0; i < grid.columns.size(); ++i) {
      const std::string text = HtmlText(grid.columns[i].line(line));
      const std::string target =
          links.target && !text.empty() ? links.target(line - 1, headings[i]) : "";
      absl::StrAppend(&html, "<td", ClassOf(grid.columns[i], text), ">",
                      target.empty() ? text : absl::StrCat("<a href=#", target, ">", text, "</a>"));
    }
    html += '\n';
  }
  return html + "</table></div>\n";
}

}  // namespace

std::string HtmlText(std::string_view text) {
  return absl::StrReplaceAll(text, {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}});
}

std::string RenderHtml(const Report& report) {
  std::string html;
  for (TextGrid& grid : GridsOf(report)) html += TableOf(std::move(grid), {});
  return html;
}

std::string RenderHtml(const Table& table, const RowLinks& links) {
  return TableOf(GridOf(table, /*shortens_names=*/false), links);
}

std::string HtmlParagraph(std::string_view text) {
  return absl::StrCat("<p>", HtmlText(Printable(text)), "</p>\n");
}

std::string HtmlWarnings(std::span<const std::string> warnings) {
  std::string html;
  for (const std::string& warning : warnings) {
    absl::StrAppend(&html, "<p class=warning><b>Warning:</b> ", HtmlText(Printable(warning)),
                    "</p>\n");
  }
  return html;
}

std::string HtmlDocument(std::string_view title, std::string_view body) {
  return absl::StrCat(kHead, "<title>", HtmlText(title), "</title>\n<h1>", HtmlText(title),
                      "</h1>\n", body, "</html>\n");
}

}  // namespace pmukit::internal
