#include "pmukit/aie/results/page.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "pmukit/common/table/axes.h"
#include "pmukit/common/table/html.h"

namespace pmukit::aie::results {
namespace {

using pmukit::internal::Axis;
using pmukit::internal::HtmlText;
using pmukit::internal::Plot;

constexpr Plot kPlot = {.left = 110, .top = 12, .width = 860, .height = 200};
constexpr double kRowHeight = 18;
constexpr const char* kColours[] = {"#1f6fb4", "#d9650b"};  // By Direction.
constexpr const char* kNames[] = {"read", "write"};

class Charts {
 public:
  Charts(const Analysis& analysis, std::string& out)
      : timeline_(analysis.timeline()), rates_(analysis.rates()), out_(out) {}

  void AddTimeline() {
    std::map<Direction, Timeline::Row> sums;
    double highest = 0;
    for (const auto& [key, row] : timeline_.rows()) {
      Timeline::Row& sum = sums[key.first];
      sum.measured |= row.measured;
      for (size_t bin = 0; bin < BinCount(); ++bin) {
        sum.cycles[bin] += row.cycles[bin];
        highest = std::max(highest, Rate(sum, bin));
      }
    }
    const Axis axis = pmukit::internal::ValueAxis(highest, " GB/s");

    out_ += "<h2>DDR bandwidth of all columns</h2><p>";
    for (const auto& [direction, sum] : sums) {
      absl::StrAppendFormat(&out_, R"(<b style="color:%s">&#9632; %s</b> )", ColourOf(direction),
                            kNames[static_cast<int>(direction)]);
    }
    absl::StrAppendFormat(&out_, R"(</p><svg id="timeline" viewBox="0 0 1000 %g">%s)",
                          kPlot.Y(0) + 30, kPlot.GridLines(axis.ticks));
    for (const auto& [direction, sum] : sums) {
      absl::StrAppendFormat(&out_, R"(<path fill="none" stroke-width="2" stroke="%s" d=")",
                            ColourOf(direction));
      for (size_t bin = 0; bin < BinCount(); ++bin) {
        if (!sum.measured[bin]) continue;
        const bool joins = bin > 0 && sum.measured[bin - 1];
        absl::StrAppendFormat(&out_, "%c%.1f %.1fH%.1f", joins ? 'L' : 'M', X(Start(bin)),
                              kPlot.Y(Rate(sum, bin) / axis.end), X(Start(bin + 1)));
      }
      out_ += "\"/>";
    }
    EndWithTimeAxis(kPlot);
  }

  void AddHeatMap() {
    double highest = 0;
    for (const auto& [key, row] : timeline_.rows()) {
      for (size_t bin = 0; bin < BinCount(); ++bin) highest = std::max(highest, Rate(row, bin));
    }
    const double height = kRowHeight * static_cast<double>(timeline_.rows().size());
    const Plot plot = {.left = kPlot.left, .top = 0, .width = kPlot.width, .height = height};
    absl::StrAppendFormat(
        &out_,
        R"(<h2>Each column</h2><p>White is 0, full colour is %.3g GB/s, and grey was not measured. Point at a cell for its figure.</p>)"
        R"(<svg id="heat-map" shape-rendering="crispEdges" viewBox="0 0 1000 %g">)",
        highest, height + 30);
    double y = 0;
    for (const auto& [key, row] : timeline_.rows()) {
      out_ += plot.LeftLabel(
          {1 - ((y + (kRowHeight / 2)) / height),
           absl::StrCat("column ", key.second, " ", kNames[static_cast<int>(key.first)])});
      // Neighbours with the same figure share a cell.
      for (size_t bin = 0, end = 0; bin < BinCount(); bin = end) {
        const double rate = Rate(row, bin);
        const bool measured = row.measured[bin];
        while (++end < BinCount() && row.measured[end] == measured &&
               std::abs(Rate(row, end) - rate) <= rate * 1e-6) {
        }
        absl::StrAppendFormat(
            &out_,
            R"(<rect x="%.2f" y="%g" width="%.2f" height="%g" fill="%s" fill-opacity="%.2f"><title>%s</title></rect>)",
            X(Start(bin)), y, X(Start(end)) - X(Start(bin)), kRowHeight - 1,
            measured ? ColourOf(key.first) : "#bbb",
            measured ? rate / (highest > 0 ? highest : 1) : 1,
            measured ? absl::StrFormat("%.3g GB/s", rate) : "not measured");
      }
      y += kRowHeight;
    }
    EndWithTimeAxis(plot);
  }

 private:
  static const char* ColourOf(Direction direction) { return kColours[static_cast<int>(direction)]; }

  size_t BinCount() const {
    return (timeline_.ticks() + timeline_.bin_ticks() - 1) / timeline_.bin_ticks();
  }
  double Start(size_t bin) const {
    return static_cast<double>(std::min(bin * timeline_.bin_ticks(), timeline_.ticks()));
  }
  double X(double ticks) const { return kPlot.X(ticks / static_cast<double>(timeline_.ticks())); }
  double Rate(const Timeline::Row& row, size_t bin) const {
    return rates_.GigabytesPerSecond(row.cycles[bin] / (Start(bin + 1) - Start(bin)));
  }

  void EndWithTimeAxis(const Plot& plot) {
    const double span = rates_.Microseconds(static_cast<double>(timeline_.ticks()));
    absl::StrAppend(&out_, plot.BottomTicks(pmukit::internal::TimeAxis(span).ticks), "</svg>\n");
  }

  const Timeline& timeline_;
  const Rates rates_;
  std::string& out_;
};

}  // namespace

std::string HtmlPage(const Analysis& analysis, std::string_view title, std::string_view summary) {
  std::string out;
  for (const std::string& warning : analysis.warnings()) {
    absl::StrAppend(&out, "<p><b>Warning:</b> ", HtmlText(warning), "</p>\n");
  }
  if (analysis.timeline().ticks() == 0) {
    out +=
        "<p>No running cycles were counted at the interface, so there is no bandwidth to "
        "draw.</p>\n";
  } else {
    Charts charts(analysis, out);
    charts.AddTimeline();
    charts.AddHeatMap();
  }
  return pmukit::internal::HtmlDocument(
      title, absl::StrCat(out, "<h2>Figures</h2><pre>", HtmlText(summary), "</pre>"));
}

}  // namespace pmukit::aie::results
