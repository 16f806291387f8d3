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

constexpr Colour kOtherColours[] = {kStallColour,  Colour::kPurple, Colour::kOlive, Colour::kTeal,
                                    Colour::kGrey, Colour::kBrown,  Colour::kLime};

double ShareOfTime(const Analysis& analysis, uint64_t ticks) {
  return static_cast<double>(ticks) / static_cast<double>(HistoryOf(analysis).ticks());
}

// Gives the plot time along its bottom, and a divider between runs.
Plot OverTime(const Analysis& analysis, Plot plot) {
  const uint64_t ticks = HistoryOf(analysis).ticks();
  plot.bottom_ticks =
      pmukit::internal::TimeAxis(analysis.rates().Microseconds(static_cast<double>(ticks))).ticks;
  const std::vector<uint64_t>& ends = HistoryOf(analysis).run_ends();
  for (size_t runs = RunsPerDivider(analysis); runs < ends.size();
       runs += RunsPerDivider(analysis)) {
    plot.dividers.push_back(ShareOfTime(analysis, ends[runs - 1]));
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

// Hatches the time that the track lacks. Gaps too narrow to see join their neighbours, and so do
// those inside merged pieces. The less of such a box is missing, the paler it is.
void AddGaps(const Analysis& analysis, const Track& track, Plot& plot) {
  struct Gap {
    uint64_t start;
    uint64_t end;
    uint64_t missing;
  };
  const uint64_t ticks = HistoryOf(analysis).ticks();
  const uint64_t narrowest = (ticks / 100) + 1;
  std::vector<Gap> gaps;
  const auto add = [&](const Gap& gap) {
    if (gap.missing == 0) return;
    if (gaps.empty() || gap.start >= gaps.back().start + narrowest) return gaps.push_back(gap);
    gaps.back() = {gaps.back().start, gap.end, gaps.back().missing + gap.missing};
  };
  uint64_t end = 0;
  for (const Piece& piece : track.pieces()) {
    add({end, piece.start, piece.start - end});
    add({piece.start, piece.end, piece.end - piece.start - piece.measured});
    end = piece.end;
  }
  add({end, ticks, ticks - end});
  for (const Gap& gap : gaps) {
    const uint64_t width = std::max(gap.end - gap.start, narrowest);
    const uint64_t start = std::min(gap.start, ticks - std::min(width, ticks));
    const double missing = static_cast<double>(gap.missing) / static_cast<double>(width);
    plot.boxes.push_back({.left = ShareOfTime(analysis, start),
                          .right = ShareOfTime(analysis, start + width),
                          .colour = Colour::kHatched,
                          .opacity = 0.3 + (0.7 * missing),
                          .tip = gap.missing == width
                                     ? "not measured"
                                     : absl::StrFormat("%.3g%% not measured", 100 * missing)});
  }
}

// Such as "; 12.5% of the time not measured". Empty if all was.
std::string MissingTimeOf(const Analysis& analysis, const Track& track) {
  const uint64_t missing = HistoryOf(analysis).ticks() - track.measured();
  return missing == 0 ? ""
                      : absl::StrFormat("; %.3g%% of the time not measured",
                                        100 * ShareOfTime(analysis, missing));
}

// A share in the words of its signal.
std::string FigureOf(Rates rates, Signal signal, double share) {
  return signal == Signal::kRunning ? absl::StrFormat("%.3g GB/s", rates.GigabytesPerSecond(share))
                                    : absl::StrFormat("%.3g%%", 100 * share);
}

std::string PeakOf(const Analysis& analysis, Signal signal, const Track& track) {
  return absl::StrCat("peak ", FigureOf(analysis.rates(), signal, track.peak()),
                      track.peak() > 0 ? " " + PeakTimeOf(analysis, track) : "");
}

// Where all that is no work would lie flat on the shared axis, it gets an axis of its own, of
// which it fills only the lower half.
std::optional<Axis> EnlargedAxis(const std::map<Signal, Track>& tracks, const Axis& percent) {
  double highest = 0;
  for (const auto& [signal, track] : tracks) {
    if (!IsWork(signal)) highest = std::max(highest, 100 * track.peak());
  }
  if (highest == 0 || highest >= percent.end / 10) return std::nullopt;
  return pmukit::internal::ValueAxis(2 * highest, "%");
}

Plot UnitChart(const Analysis& analysis, const Unit& unit, const Axis& percent, bool is_coarse) {
  constexpr uint64_t kCoarseCells = 90;
  const Rates rates = analysis.rates();
  const std::map<Signal, Track>& tracks = HistoryOf(analysis).tracks().at(unit);
  Plot plot = OverTime(
      analysis, {.title = results::NameOf(unit),
                 .id = IdOf(unit),
                 .frame = {.left = 70, .top = 8, .width = 360, .height = 110, .whole_width = 490},
                 .left_ticks = percent.ticks});
  if (tracks.contains(Signal::kRunning)) {
    plot.right_ticks = percent.ticks;
    for (auto& [share, label] : plot.left_ticks)
      label = FigureOf(rates, Signal::kRunning, share * percent.end / 100);
  }
  const std::optional<Axis> enlarged = EnlargedAxis(tracks, percent);
  if (enlarged) plot.right_ticks = enlarged->ticks;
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
      const bool is_enlarged = enlarged && !is_work;
      AddSteps(analysis, drawn, (is_enlarged ? enlarged->end : percent.end) / 100,
               plot.lines.back());
      const std::optional<double> share = analysis.totals().at(unit).usage.share(signal);
      plot.keys.push_back({colour, absl::StrCat(WordsFor(signal),
                                                share ? " " + FigureOf(rates, signal, *share) : "",
                                                ", ", PeakOf(analysis, signal, track),
                                                is_enlarged ? " (enlarged, right axis)" : "")});
    }
  }
  plot.title += MissingTimeOf(analysis, tracks.begin()->second);
  return plot;
}

}  // namespace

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

size_t RunsPerDivider(const Analysis& analysis) {
  constexpr size_t kMostDividers = 20;
  size_t runs = 1;
  for (int i = 0; analysis.runs() > runs * kMostDividers; ++i) runs *= i % 2 == 0 ? 5 : 2;
  return runs;
}

std::string IdOf(const Unit& unit) {
  return absl::StrReplaceAll(results::NameOf(unit), {{", ", "-"}, {" ", "-"}});
}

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
    const Track* const sum = total.sum;
    plot.keys.push_back(
        {ColourOf(direction),
         absl::StrCat(LabelOf(total.side), ": ",
                      sum == nullptr ? "its channels were never all measured at once"
                                     : PeakOf(analysis, Signal::kRunning, *sum) +
                                           MissingTimeOf(analysis, *sum))});
    if (sum == nullptr) continue;
    AddGaps(analysis, *sum, plot);
    plot.lines.push_back({.name = direction == Direction::kMm2s ? "read" : "write",
                          .colour = ColourOf(direction),
                          .is_filled = true});
    AddSteps(analysis, *sum, axis.end / analysis.rates().GigabytesPerSecond(1), plot.lines.back());
  }
  return plot;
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
