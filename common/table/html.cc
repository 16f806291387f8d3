#include "pmukit/common/table/html.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "pmukit/common/table/text_grid.h"

namespace pmukit::internal {
namespace {

constexpr std::string_view kHead = R"(<!DOCTYPE html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<style>
body { font: 15px system-ui, sans-serif; color: #222; max-width: 1000px; margin: 2em auto; padding: 0 1em }
h1 { font-size: 1.4em } h2 { font-size: 1.1em; margin: 1.5em 0 .3em } p { margin: .3em 0; color: #555 }
svg { width: 100%; font-size: 12px } pre { font-size: 12px; overflow-x: auto }
figure { margin: 0 } figcaption { font-weight: 600; margin: .6em 0 .2em }
.charts { display: grid; grid-template-columns: repeat(auto-fill, minmax(400px, 1fr)); gap: 0 2em }
table { display: block; overflow-x: auto; border-collapse: collapse; font-size: 13px; margin: .8em 0 }
th, td { padding: .15em .7em; text-align: left; white-space: nowrap } .number { text-align: right }
th { cursor: pointer; border-bottom: 1px solid #888 } tbody tr:nth-child(even) { background: #f4f4f4 }
[aria-sort=descending]::after { content: " \25be" } [aria-sort=ascending]::after { content: " \25b4" }
</style>
<script>
addEventListener("click", ({target}) => {
  if (target.tagName != "TH") return;
  const sign = target.ariaSort == "descending" ? 1 : -1;
  for (const heading of target.parentNode.cells) heading.ariaSort = null;
  target.ariaSort = sign < 0 ? "descending" : "ascending";
  const text = (row) => row.cells[target.cellIndex].textContent;
  const order = target.className ? (a, b) => (parseFloat(a) || 0) - (parseFloat(b) || 0) : (a, b) => a.localeCompare(b);
  const body = target.closest("table").tBodies[0];
  body.append(...[...body.rows].sort((a, b) => sign * order(text(a), text(b))));
});
</script>
)";

std::string TableOf(const TextGrid& grid) {
  std::string html = "<table>";
  for (size_t row = 0; row < grid.size; ++row) {
    const bool heads = grid.has_headings && row == 0;
    html += heads ? "<thead><tr>" : "<tr>";
    for (const TextGrid::Column& column : grid.columns) {
      absl::StrAppend(&html, heads ? "<th" : "<td", column.right_aligned ? " class=number>" : ">",
                      HtmlText(column.line(row)));
    }
    html += heads ? "<tbody>\n" : "\n";
  }
  return html + "</table>\n";
}

}  // namespace

std::string HtmlText(std::string_view text) {
  return absl::StrReplaceAll(text, {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}});
}

std::string RenderHtml(const Report& report) {
  std::string html;
  for (const TextGrid& grid : GridsOf(report)) html += TableOf(grid);
  return html;
}

std::string HtmlDocument(std::string_view title, std::string_view body) {
  return absl::StrCat(kHead, "<title>", HtmlText(title), "</title>\n<h1>", HtmlText(title),
                      "</h1>\n", body, "</html>\n");
}

}  // namespace pmukit::internal
