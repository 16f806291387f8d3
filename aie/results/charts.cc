#include "pmukit/aie/results/charts.h"

#include <algorithm>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "pmukit/aie/names.h"
#include "pmukit/common/table/axes.h"

namespace pmukit::aie::results::internal {
namespace {

using pmukit::internal::Axis;
using pmukit::internal::Plot;
using Piece = Track::Piece;

// They show on a light page and on a dark one.
constexpr const char* kDirectionColours[] = {"#2f7fc9", "#d9730b"};
constexpr const char* kCoreColour = "#2a9d6a";
constexpr const char* kStallColour = "#d6336c";
constexpr const char* kOtherColours[] = {kStallColour, "#8e5bd0", "#a68a00", "#12a0b0",
                                         "#8a8a8a",    "#a9623c", "#6b9e1f"};

const char* ColourOf(Direction direction) { return kDirectionColours[static_cast<int>(direction)]; }
const char* ColourOf(const Unit& unit) {
  return unit.is_channel ? ColourOf(unit.direction) : kCoreColour;
}

bool IsWork(Signal signal) {
  return signal == Signal::kRunning || signal == Signal::kTotal || signal == Signal::kActive;
}

bool IsStall(Signal signal) {
  return signal == Signal::kStalled || (signal >= Signal::kLock && signal <= Signal::kLockStall) ||
         signal == Signal::kGroupStall;
}

std::string WordsFor(Signal signal) {
  return signal == Signal::kDmaActivity ? "DMA stalls"
                                        : absl::StrReplaceAll(aie::NameOf(signal), {{"_", " "}});
}

std::string Key(const char* colour, std::string_view text) {
  return absl::StrFormat(
      R"(<span style="white-space:nowrap"><b style="color:%s">&#9632;</b> %s</span> )", colour,
      text);
}

struct Band {
  double top;
  double height;
};

// One SVG with time along its bottom.
class Canvas {
 public:
  Canvas(const Analysis& analysis, const Plot& plot, double width, std::string_view attributes)
      : analysis_(analysis), plot_(plot) {
    absl::StrAppendFormat(&svg_, R"(<svg %s fill="currentColor" role="img" viewBox="0 0 %g %g">)",
                          attributes, width, plot.Y(0) + 26);
  }

  double X(uint64_t ticks) const {
    return plot_.X(static_cast<double>(ticks) / static_cast<double>(analysis_.history().ticks()));
  }

  void Add(std::string_view svg) { svg_ += svg; }

  // `top` is the share at the top of the plot. Where steps were merged, the mean is drawn with the
  // peak above it.
  void AddTrack(const Track& track, double top, const char* colour, std::string_view name,
                bool is_filled) {
    const auto mean = [&](const Piece& piece) { return piece.share() / top; };
    const auto peak = [&](const Piece& piece) { return piece.peak / top; };
    if (is_filled) {
      absl::StrAppendFormat(&svg_, R"(<path fill="%s" fill-opacity=".25" d="%s"/>)", colour,
                            PathOf(track, mean, true));
    }
    const std::string means = PathOf(track, mean, false);
    absl::StrAppendFormat(
        &svg_, R"(<path class="mean %s" fill="none" stroke-width="1.5" stroke="%s" d="%s"/>)", name,
        colour, means);
    if (const std::string peaks = PathOf(track, peak, false); peaks != means) {
      absl::StrAppendFormat(
          &svg_, R"(<path class="peak %s" fill="none" stroke-width=".6" stroke="%s" d="%s"/>)",
          name, colour, peaks);
    }
  }

  void AddCell(uint64_t start, uint64_t end, const Band& band, const char* colour, double opacity,
               std::string_view title) {
    constexpr double kLeastWidth = 1.5;
    absl::StrAppendFormat(
        &svg_,
        R"(<rect x="%.1f" y="%g" width="%.1f" height="%g" fill="%s" fill-opacity="%.2f"><title>%s</title></rect>)",
        X(start), band.top, std::max(X(end) - X(start), kLeastWidth), band.height, colour, opacity,
        title);
  }

  // Hatches the time that the track lacks, where that is wide enough to see.
  void AddGaps(const Track& track, const Band& band) {
    const auto add = [&](uint64_t start, uint64_t end) {
      if (X(end) - X(start) >= 1) AddCell(start, end, band, "url(#gap)", 1, "not measured");
    };
    uint64_t end = 0;
    for (const Piece& piece : track.pieces()) add(std::exchange(end, piece.end), piece.start);
    add(end, analysis_.history().ticks());
  }

  std::string Finish() {
    AddRunMarks();
    const double span =
        analysis_.rates().Microseconds(static_cast<double>(analysis_.history().ticks()));
    return absl::StrCat(svg_, plot_.BottomTicks(pmukit::internal::TimeAxis(span).ticks),
                        "</svg>\n");
  }

 private:
  // A line never joins two runs, or crosses a gap.
  std::string PathOf(const Track& track, auto height_of, bool is_closed) const {
    const std::vector<uint64_t>& run_ends = analysis_.history().run_ends();
    const std::string close = is_closed ? absl::StrFormat("V%gZ", plot_.Y(0)) : "";
    std::string path;
    std::optional<uint64_t> end;
    for (const Piece& piece : track.pieces()) {
      const double y = plot_.Y(height_of(piece));
      if (end == piece.start && !std::ranges::binary_search(run_ends, piece.start)) {
        absl::StrAppendFormat(&path, "V%.1f", y);
      } else if (is_closed) {
        absl::StrAppendFormat(&path, "%sM%.1f %gV%.1f", end ? close : "", X(piece.start),
                              plot_.Y(0), y);
      } else {
        absl::StrAppendFormat(&path, "M%.1f %.1f", X(piece.start), y);
      }
      // A piece that stands alone is made wide enough to see.
      const bool is_alone = end != piece.start;
      absl::StrAppendFormat(&path, "H%.1f",
                            std::max(X(piece.end), is_alone ? X(piece.start) + 0.5 : 0));
      end = piece.end;
    }
    return path + close;
  }

  void AddRunMarks() {
    constexpr double kLeastDistance = 6;
    std::string path;
    double last = -kLeastDistance;
    for (const uint64_t end : analysis_.history().run_ends()) {
      if (end == analysis_.history().ticks() || X(end) - last < kLeastDistance) continue;
      last = X(end);
      absl::StrAppendFormat(&path, "M%.1f %gV%g", last, plot_.Y(1), plot_.Y(0));
    }
    if (path.empty()) return;
    absl::StrAppendFormat(
        &svg_,
        R"(<path class="runs" stroke="currentColor" stroke-opacity=".6" stroke-dasharray="3 3" d="%s"/>)",
        path);
  }

  const Analysis& analysis_;
  const Plot plot_;
  std::string svg_;
};

// A share in the words of its signal.
std::string FigureOf(Rates rates, Signal signal, double share) {
  return signal == Signal::kRunning ? absl::StrFormat("%.3g GB/s", rates.GigabytesPerSecond(share))
                                    : absl::StrFormat("%.3g%%", 100 * share);
}

struct Strip {
  const Unit* unit;
  Signal signal;
  const Track* track;
};

std::vector<Strip> StripsOf(const Analysis& analysis, std::span<const Unit> units) {
  std::vector<Strip> strips;
  for (const Unit& unit : units) {
    const Usage& usage = analysis.totals().at(unit).usage;
    std::optional<Strip> stall;
    for (const auto& [signal, track] : analysis.history().tracks().at(unit)) {
      if (IsWork(signal)) strips.push_back({&unit, signal, &track});
      if (IsStall(signal) && (!stall || usage.share(signal) > usage.share(stall->signal))) {
        stall = {&unit, signal, &track};
      }
    }
    if (stall) strips.push_back(*stall);
  }
  return strips;
}

// `top` is the share that has the full colour.
void AddCells(const Analysis& analysis, const Strip& strip, double top, const Band& band,
              Canvas& canvas) {
  constexpr uint64_t kCells = 100;
  Track track = *strip.track;
  track.Coarsen(analysis.history().ticks(), kCells);
  canvas.AddGaps(track, band);
  for (const Piece& piece : track.pieces()) {
    const std::string mean = FigureOf(analysis.rates(), strip.signal, piece.share());
    const std::string peak = FigureOf(analysis.rates(), strip.signal, piece.peak);
    canvas.AddCell(piece.start, piece.end, band,
                   IsWork(strip.signal) ? ColourOf(*strip.unit) : kStallColour,
                   std::min(piece.peak / top, 1.0),
                   mean == peak ? mean : absl::StrCat(mean, ", ", peak, " at the peak"));
  }
}

std::string UnitChart(const Analysis& analysis, const Unit& unit, const Axis& percent,
                      bool is_coarse) {
  constexpr uint64_t kCoarseCells = 90;
  constexpr Plot kPlot = {.left = 70, .top = 8, .width = 360, .height = 110};
  const Rates rates = analysis.rates();
  const std::map<Signal, Track>& tracks = analysis.history().tracks().at(unit);
  const std::string name = results::NameOf(unit);
  Canvas canvas(analysis, kPlot, 480, absl::StrCat("aria-label=\"", name, "\""));
  std::vector<pmukit::internal::Tick> ticks = percent.ticks;
  for (pmukit::internal::Tick& tick : ticks) {
    if (!tracks.contains(Signal::kRunning)) break;
    canvas.Add(absl::StrFormat(R"(<text x="%g" y="%.1f">%s</text>)", kPlot.X(1) + 6,
                               kPlot.Y(tick.share) + 4, tick.label));
    tick.label = FigureOf(rates, Signal::kRunning, tick.share * percent.end / 100);
  }
  canvas.Add(kPlot.GridLines(ticks));
  canvas.AddGaps(tracks.begin()->second, {kPlot.top, kPlot.height});
  std::string keys;
  size_t others = 0;
  for (const bool is_work : {true, false}) {
    for (const auto& [signal, track] : tracks) {
      if (IsWork(signal) != is_work) continue;
      const char* const colour =
          is_work ? ColourOf(unit) : kOtherColours[others++ % std::size(kOtherColours)];
      Track drawn = track;
      if (is_coarse) drawn.Coarsen(analysis.history().ticks(), kCoarseCells);
      canvas.AddTrack(drawn, percent.end / 100, colour, aie::NameOf(signal), is_work);
      const std::optional<double> share = analysis.totals().at(unit).usage.share(signal);
      keys += Key(colour,
                  absl::StrCat(WordsFor(signal), share ? " " + FigureOf(rates, signal, *share) : "",
                               ", peak ", FigureOf(rates, signal, track.peak())));
    }
  }
  return absl::StrCat("<figure><figcaption>", name, "</figcaption>", canvas.Finish(), "<p>", keys,
                      "</p></figure>\n");
}

}  // namespace

std::string_view HatchPattern() {
  return R"svg(<svg height="0" style="display:block" aria-hidden="true"><pattern id="gap" width="6" height="6" )svg"
         R"svg(patternUnits="userSpaceOnUse" patternTransform="rotate(45)"><path d="M3 0v6" stroke="#999"/></pattern></svg>)svg";
}

std::string SumChart(const Analysis& analysis, std::span<const SideTotal> totals,
                     std::string_view id) {
  constexpr Plot kPlot = {.left = 110, .top = 12, .width = 860, .height = 200};
  double highest = 0;
  for (const SideTotal& total : totals) highest = std::max(highest, total.peak.value_or(0));
  const Axis axis = pmukit::internal::ValueAxis(highest, " GB/s");
  Canvas canvas(analysis, kPlot, 1000,
                absl::StrCat("id=\"", id, R"(" aria-label="Total bandwidth over time")"));
  canvas.Add(kPlot.GridLines(axis.ticks));
  std::string keys;
  bool has_sum = false;
  for (const SideTotal& total : totals) {
    const Direction direction = total.side.second;
    const Track* const sum = analysis.history().SumOf(total.side);
    keys += Key(ColourOf(direction),
                LabelOf(total.side) +
                    (sum != nullptr ? "" : ": its channels were never all measured at once"));
    if (sum == nullptr) continue;
    has_sum = true;
    canvas.AddGaps(*sum, {kPlot.top, kPlot.height});
    canvas.AddTrack(*sum, axis.end / analysis.rates().GigabytesPerSecond(1), ColourOf(direction),
                    direction == Direction::kMm2s ? "read" : "write", true);
  }
  return absl::StrCat("<p>", keys, "</p>", has_sum ? canvas.Finish() : "");
}

std::string HeatMap(const Analysis& analysis, std::span<const Unit> units) {
  constexpr double kRowHeight = 16;
  const std::vector<Strip> strips = StripsOf(analysis, units);
  if (strips.empty()) return "";
  double busiest = 0;
  for (const Strip& strip : strips) {
    if (strip.signal == Signal::kRunning) busiest = std::max(busiest, strip.track->peak());
  }
  const Plot plot = {.left = 330,
                     .top = 0,
                     .width = 640,
                     .height = kRowHeight * static_cast<double>(strips.size())};
  Canvas canvas(
      analysis, plot, 1000,
      R"(id="heat-map" aria-label="Work and stalls over time" shape-rendering="crispEdges")");
  double y = 0;
  for (const Strip& strip : strips) {
    const bool is_running = strip.signal == Signal::kRunning;
    canvas.Add(plot.LeftLabel({1 - ((y + (kRowHeight / 2)) / plot.height),
                               absl::StrCat(results::NameOf(*strip.unit),
                                            is_running ? "" : ": " + WordsFor(strip.signal))}));
    AddCells(analysis, strip, is_running && busiest > 0 ? busiest : 1, {y, kRowHeight - 1}, canvas);
    y += kRowHeight;
  }
  return absl::StrCat("<p>A cell has the colour of its peak. Full colour is ",
                      busiest > 0 ? FigureOf(analysis.rates(), Signal::kRunning, busiest) +
                                        " for bandwidth, and otherwise "
                                  : "",
                      "all of the time. Point at a cell for its figure.</p>", canvas.Finish());
}

std::string UnitCharts(const Analysis& analysis, std::span<const Unit> units) {
  double highest = 0;
  for (const Unit& unit : units) {
    for (const auto& [signal, track] : analysis.history().tracks().at(unit)) {
      highest = std::max(highest, track.peak());
    }
  }
  const Axis percent = pmukit::internal::ValueAxis(100 * highest, "%");
  std::string html = R"(<div class="charts">)";
  constexpr size_t kMostInFull = 64;  // More would make the page slow to open.
  for (const Unit& unit : units)
    html += UnitChart(analysis, unit, percent, units.size() > kMostInFull);
  return html + "</div>\n";
}

}  // namespace pmukit::aie::results::internal
