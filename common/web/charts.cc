#include "pmukit/common/web/charts.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "pmukit/common/web/html_text.h"

namespace pmukit::internal {
namespace {

std::string ClassOf(Colour colour) { return absl::StrCat("colour-", static_cast<int>(colour)); }

class Svg {
 public:
  Svg(const Plot& plot, std::string_view id) : plot_(plot), frame_(plot.frame) {
    constexpr double kUnderAxis = 26;
    absl::StrAppendFormat(&svg_, R"(<svg%s%s%s role="img" aria-label="%s" viewBox="0 0 %g %g">)",
                          id.empty() ? "" : " id=", id, plot.has_grid ? "" : " class=rows",
                          HtmlText(plot.title), frame_.whole_width, Y(0) + kUnderAxis);
    AddAxes();
    for (const Plot::Box& box : plot.boxes) Add(box);
    for (const Plot::Line& line : plot.lines) Add(line);
    AddDividers();
    svg_ += "</svg>\n";
  }

  const std::string& text() const { return svg_; }

 private:
  double X(double share) const { return frame_.left + (frame_.width * share); }
  double Y(double share) const { return frame_.top + (frame_.height * (1 - share)); }

  // `y` is that of its middle.
  void AddText(double x, double y, std::string_view anchor, std::string_view text) {
    absl::StrAppendFormat(&svg_, R"(<text x="%.1f" y="%.1f" text-anchor="%s">%s</text>)", x, y + 4,
                          anchor, HtmlText(text));
  }

  void AddPath(std::string_view classes, std::string_view path) {
    absl::StrAppendFormat(&svg_, R"(<path class="%s" d="%s"/>)", classes, path);
  }

  void AddAxes() {
    for (const auto& [share, label] : plot_.left_ticks) {
      if (plot_.has_grid) {
        AddPath("grid", absl::StrFormat("M%g %.1fh%g", X(0), Y(share), frame_.width));
      }
      AddText(X(0) - 8, Y(share), "end", label);
    }
    for (const auto& [share, label] : plot_.right_ticks)
      AddText(X(1) + 6, Y(share), "start", label);
    for (const auto& [share, label] : plot_.bottom_ticks) {
      AddPath("tick", absl::StrFormat("M%.1f %gv5", X(share), Y(0)));
      AddText(X(share), Y(0) + 15, "middle", label);
    }
  }

  // A narrow box is made wide enough to see, unless it is only hatching.
  void Add(const Plot::Box& box) {
    constexpr double kLeastWidth = 1.5;
    const double width = X(box.right) - X(box.left);
    if (box.colour == Colour::kHatched && width < 1) return;
    absl::StrAppendFormat(
        &svg_,
        R"(<rect class="%s" x="%.1f" y="%.1f" width="%.1f" height="%.1f" opacity="%.2f"><title>%s</title></rect>)",
        ClassOf(box.colour), X(box.left), Y(box.top), std::max(width, kLeastWidth),
        Y(box.bottom) - Y(box.top), box.opacity, HtmlText(box.tip));
    if (!box.label.empty()) {
      AddText(X(box.right) + 6, Y((box.bottom + box.top) / 2), "start", box.label);
    }
  }

  void Add(const Plot::Line& line) {
    const std::string classes = absl::StrCat(ClassOf(line.colour), " ", HtmlText(line.name));
    if (line.is_filled) AddPath("area " + classes, PathOf(line, &Plot::Step::mean, true));
    const std::string means = PathOf(line, &Plot::Step::mean, false);
    const std::string peaks = PathOf(line, &Plot::Step::peak, false);
    AddPath("mean " + classes, means);
    if (peaks != means) AddPath("peak " + classes, peaks);
  }

  std::string PathOf(const Plot::Line& line, double Plot::Step::* height, bool is_closed) const {
    const std::string close = is_closed ? absl::StrFormat("V%gZ", Y(0)) : "";
    std::string path;
    double last_end = -1;
    for (const Plot::Step& step : line.steps) {
      const double x = X(step.start);
      const double y = Y(step.*height);
      if (step.is_joined) {
        absl::StrAppendFormat(&path, "V%.1f", y);
      } else if (is_closed) {
        absl::StrAppendFormat(&path, "%sM%.1f %gV%.1f", path.empty() ? "" : close, x, Y(0), y);
      } else {
        absl::StrAppendFormat(&path, "M%.1f %.1f", x, y);
      }
      // A step that stands alone is made wide enough to see.
      const bool is_alone = last_end != step.start;
      absl::StrAppendFormat(&path, "H%.1f", std::max(X(step.end), is_alone ? x + 0.5 : 0));
      last_end = step.end;
    }
    return path + close;
  }

  void AddDividers() {
    constexpr double kLeastDistance = 6;
    std::string path;
    double last = -kLeastDistance;
    for (const double share : plot_.dividers) {
      if (X(share) - last < kLeastDistance) continue;
      last = X(share);
      absl::StrAppendFormat(&path, "M%.1f %gV%g", last, Y(1), Y(0));
    }
    if (!path.empty()) AddPath("dividers", path);
  }

  const Plot& plot_;
  const Plot::Frame& frame_;
  std::string svg_;
};

std::string Figure(std::string_view title, std::string_view html) {
  return absl::StrCat("<figure><figcaption>", HtmlText(title), "</figcaption>", html,
                      "</figure>\n");
}

std::string KeysOf(const std::vector<Plot::Key>& all) {
  std::string keys;
  for (const auto& [colour, meaning] : all) {
    absl::StrAppend(&keys, "<span class=key><b class=", ClassOf(colour), ">&#9632;</b> ",
                    HtmlText(meaning), "</span> ");
  }
  return keys.empty() ? "" : absl::StrCat("<p>", keys, "</p>");
}

}  // namespace

std::string HtmlOf(const Plot& plot, std::string_view id) {
  const std::string keys = KeysOf(plot.keys);
  const std::string svg = plot.boxes.empty() && plot.lines.empty() ? "" : Svg(plot, id).text();
  return plot.is_figure ? Figure(plot.title, svg + keys) : keys + svg;
}

std::string HtmlOf(const BarPairs& bars) {
  std::string html;
  for (const auto& [label, grey, blue] : bars.pairs) {
    absl::StrAppendFormat(
        &html,
        R"(<p class=pair>%s</p><div class="bar %s" style="width:%.2f%%"></div><div class="bar %s" style="width:%.2f%%"></div>)",
        HtmlText(label), ClassOf(Colour::kGrey), 100 * grey, ClassOf(Colour::kBlue), 100 * blue);
  }
  return html.empty() ? "" : Figure(bars.title, html);
}

std::string HtmlOf(const Strips& strips,
                   absl::FunctionRef<std::string(std::string_view)> address_of) {
  std::string html = "<div class=strips>";
  for (const Strips::Row& row : strips.rows) {
    if (!row.label.empty()) absl::StrAppend(&html, "<span>", HtmlText(row.label), "</span>");
    html += "<div class=strip>";
    for (const Strips::Span& span : row.spans) {
      absl::StrAppendFormat(
          &html,
          R"(<a%s class="%s" style="left:%.2f%%;width:%.2f%%;--strength:%.0f%%" title="%s"><span>%s</span></a>)",
          address_of(span.link), ClassOf(span.colour), 100 * span.left,
          100 * (span.right - span.left), 100 * span.strength, HtmlText(span.tip),
          HtmlText(span.label));
    }
    html += "</div>";
    if (!row.note.empty()) absl::StrAppend(&html, "<small>", HtmlText(row.note), "</small>");
  }
  absl::StrAppend(&html, "</div>", KeysOf(strips.keys));
  return strips.title.empty() ? html : Figure(strips.title, html);
}

}  // namespace pmukit::internal
