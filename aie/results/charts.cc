#include "pmukit/aie/results/charts.h"

#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "pmukit/aie/names.h"
#include "pmukit/common/document/axes.h"

namespace pmukit::aie::results::internal {
namespace {

using pmukit::internal::Axis;
using pmukit::internal::Colour;
using pmukit::internal::Plot;
using pmukit::internal::Section;
using Piece = Track::Piece;

// The first is for stalls.
constexpr Colour kOtherColours[] = {Colour::kRed,  Colour::kPurple, Colour::kOlive, Colour::kTeal,
                                    Colour::kGrey, Colour::kBrown,  Colour::kLime};

Colour ColourOf(Direction direction) {
  return direction == Direction::kMm2s ? Colour::kBlue : Colour::kOrange;
}
Colour ColourOf(const Unit& unit) {
  return unit.is_channel ? ColourOf(unit.direction) : Colour::kGreen;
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

double ShareOfTime(const Analysis& analysis, uint64_t ticks) {
  return static_cast<double>(ticks) / static_cast<double>(HistoryOf(analysis).ticks());
}

// Gives the plot time along its bottom, and a divider between runs.
Plot OverTime(const Analysis& analysis, Plot plot) {
  const uint64_t ticks = HistoryOf(analysis).ticks();
  plot.bottom_ticks =
      pmukit::internal::TimeAxis(analysis.rates().Microseconds(static_cast<double>(ticks))).ticks;
  for (const uint64_t end : HistoryOf(analysis).run_ends()) {
    if (end != ticks) plot.dividers.push_back(ShareOfTime(analysis, end));
  }
  return plot;
}

// `top` is the share at the top of the plot. A line never joins two runs, or crosses a gap.
void AddSteps(const Analysis& analysis, const Track& track, double top, Plot::Line& line) {
  std::optional<uint64_t> end;
  for (const Piece& piece : track.pieces()) {
    line.steps.push_back(
        {.start = ShareOfTime(analysis, piece.start),
         .end = ShareOfTime(analysis, piece.end),
         .mean = piece.share() / top,
         .peak = piece.peak / top,
         .is_joined = std::exchange(end, piece.end) == piece.start &&
                      !std::ranges::binary_search(HistoryOf(analysis).run_ends(), piece.start)});
  }
}

// Hatches the time that the track lacks.
void AddGaps(const Analysis& analysis, const Track& track, Plot& plot, double bottom = 0,
             double top = 1) {
  const auto add = [&](uint64_t start, uint64_t end) {
    if (start >= end) return;
    plot.boxes.push_back({.left = ShareOfTime(analysis, start),
                          .right = ShareOfTime(analysis, end),
                          .bottom = bottom,
                          .top = top,
                          .colour = Colour::kHatched,
                          .tip = "not measured"});
  };
  uint64_t end = 0;
  for (const Piece& piece : track.pieces()) add(std::exchange(end, piece.end), piece.start);
  add(end, HistoryOf(analysis).ticks());
}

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
    for (const auto& [signal, track] : HistoryOf(analysis).tracks().at(unit)) {
      if (IsWork(signal)) strips.push_back({&unit, signal, &track});
      if (IsStall(signal) && (!stall || usage.share(signal) > usage.share(stall->signal))) {
        stall = {&unit, signal, &track};
      }
    }
    if (stall) strips.push_back(*stall);
  }
  return strips;
}

// `full` is the share that has the full colour.
void AddCells(const Analysis& analysis, const Strip& strip, double full, double bottom, double top,
              Plot& plot) {
  constexpr uint64_t kCells = 100;
  Track track = *strip.track;
  track.Coarsen(HistoryOf(analysis).ticks(), kCells);
  AddGaps(analysis, track, plot, bottom, top);
  for (const Piece& piece : track.pieces()) {
    const std::string mean = FigureOf(analysis.rates(), strip.signal, piece.share());
    const std::string peak = FigureOf(analysis.rates(), strip.signal, piece.peak);
    plot.boxes.push_back(
        {.left = ShareOfTime(analysis, piece.start),
         .right = ShareOfTime(analysis, piece.end),
         .bottom = bottom,
         .top = top,
         .colour = IsWork(strip.signal) ? ColourOf(*strip.unit) : kOtherColours[0],
         .opacity = std::min(piece.peak / full, 1.0),
         .tip = mean == peak ? mean : absl::StrCat(mean, ", ", peak, " at the peak")});
  }
}

Plot UnitChart(const Analysis& analysis, const Unit& unit, const Axis& percent, bool is_coarse) {
  constexpr uint64_t kCoarseCells = 90;
  const Rates rates = analysis.rates();
  const std::map<Signal, Track>& tracks = HistoryOf(analysis).tracks().at(unit);
  Plot plot = OverTime(
      analysis, {.title = results::NameOf(unit),
                 .frame = {.left = 70, .top = 8, .width = 360, .height = 110, .whole_width = 480},
                 .left_ticks = percent.ticks});
  if (tracks.contains(Signal::kRunning)) {
    plot.right_ticks = percent.ticks;
    for (auto& [share, label] : plot.left_ticks)
      label = FigureOf(rates, Signal::kRunning, share * percent.end / 100);
  }
  AddGaps(analysis, tracks.begin()->second, plot);
  size_t others = 0;
  for (const bool is_work : {true, false}) {
    for (const auto& [signal, track] : tracks) {
      if (IsWork(signal) != is_work) continue;
      const Colour colour =
          is_work ? ColourOf(unit) : kOtherColours[others++ % std::size(kOtherColours)];
      Track drawn = track;
      if (is_coarse) drawn.Coarsen(HistoryOf(analysis).ticks(), kCoarseCells);
      plot.lines.push_back(
          {.name = std::string(aie::NameOf(signal)), .colour = colour, .is_filled = is_work});
      AddSteps(analysis, drawn, percent.end / 100, plot.lines.back());
      const std::optional<double> share = analysis.totals().at(unit).usage.share(signal);
      plot.keys.push_back({colour, absl::StrCat(WordsFor(signal),
                                                share ? " " + FigureOf(rates, signal, *share) : "",
                                                ", peak ", FigureOf(rates, signal, track.peak()))});
    }
  }
  return plot;
}

}  // namespace

Plot SumChart(const Analysis& analysis, std::span<const SideTotal> totals, std::string_view id) {
  double highest = 0;
  for (const SideTotal& total : totals) highest = std::max(highest, total.peak.value_or(0));
  const Axis axis = pmukit::internal::ValueAxis(highest, " GB/s");
  Plot plot =
      OverTime(analysis,
               {.title = "Total bandwidth over time",
                .is_figure = false,
                .id = std::string(id),
                .frame = {.left = 110, .top = 12, .width = 860, .height = 200, .whole_width = 1000},
                .left_ticks = axis.ticks});
  for (const SideTotal& total : totals) {
    const Direction direction = total.side.second;
    const Track* const sum = HistoryOf(analysis).SumOf(total.side);
    plot.keys.push_back(
        {ColourOf(direction),
         LabelOf(total.side) +
             (sum != nullptr ? "" : ": its channels were never all measured at once")});
    if (sum == nullptr) continue;
    AddGaps(analysis, *sum, plot);
    plot.lines.push_back({.name = direction == Direction::kMm2s ? "read" : "write",
                          .colour = ColourOf(direction),
                          .is_filled = true});
    AddSteps(analysis, *sum, axis.end / analysis.rates().GigabytesPerSecond(1), plot.lines.back());
  }
  return plot;
}

Section HeatMap(const Analysis& analysis, std::span<const Unit> units) {
  constexpr double kRowHeight = 16;
  const std::vector<Strip> strips = StripsOf(analysis, units);
  if (strips.empty()) return {};
  double busiest = 0;
  for (const Strip& strip : strips) {
    if (strip.signal == Signal::kRunning) busiest = std::max(busiest, strip.track->peak());
  }
  const double height = kRowHeight * static_cast<double>(strips.size());
  Plot plot = OverTime(
      analysis,
      {.title = "Work and stalls over time",
       .is_figure = false,
       .id = "heat-map",
       .frame = {.left = 330, .top = 0, .width = 640, .height = height, .whole_width = 1000},
       .has_grid = false});
  double top = 1;
  for (const Strip& strip : strips) {
    const bool is_running = strip.signal == Signal::kRunning;
    plot.left_ticks.push_back({top - (kRowHeight / 2 / height),
                               absl::StrCat(results::NameOf(*strip.unit),
                                            is_running ? "" : ": " + WordsFor(strip.signal))});
    AddCells(analysis, strip, is_running && busiest > 0 ? busiest : 1,
             top - ((kRowHeight - 1) / height), top, plot);
    top -= kRowHeight / height;
  }
  const std::string bandwidth =
      FigureOf(analysis.rates(), Signal::kRunning, busiest) + " for bandwidth, and otherwise ";
  return {.parts = {pmukit::internal::Prose(
                        absl::StrCat("A cell has the colour of its peak. Full colour is ",
                                     busiest > 0 ? bandwidth : "",
                                     "all of the time. Point at a cell for its figure.")),
                    std::move(plot)}};
}

Section UnitCharts(const Analysis& analysis, std::span<const Unit> units) {
  constexpr size_t kMostInFull = 64;  // More would make the page slow to open.
  double highest = 0;
  for (const Unit& unit : units) {
    for (const auto& [signal, track] : HistoryOf(analysis).tracks().at(unit)) {
      highest = std::max(highest, track.peak());
    }
  }
  const Axis percent = pmukit::internal::ValueAxis(100 * highest, "%");
  Section charts = {.layout = Section::Layout::kSideBySide};
  for (const Unit& unit : units) {
    charts.parts.emplace_back(UnitChart(analysis, unit, percent, units.size() > kMostInFull));
  }
  return charts;
}

}  // namespace pmukit::aie::results::internal
