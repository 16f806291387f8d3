#include "pmukit/aie/results/heat_map.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "pmukit/aie/results/charts.h"
#include "pmukit/aie/results/heat_map.css.h"
#include "pmukit/aie/results/heat_map.html.h"
#include "pmukit/aie/results/heat_map.js.h"
#include "pmukit/aie/results/report.h"
#include "pmukit/common/document/axes.h"
#include "pmukit/common/document/row_builder.h"

namespace pmukit::aie::results::internal {
namespace {

using pmukit::internal::Colour;
using pmukit::internal::RowBuilder;
using pmukit::internal::Widget;

constexpr uint64_t kCellsInAll = 32768;
constexpr uint64_t kFewestCells = 64;

// Strips of one kind share a scale of colour.
enum class Kind : uint8_t { kTotal, kBandwidth, kWork, kStall };

struct Strip {
  std::string name;
  std::string link;
  Kind kind;
  Colour colour;
  const Track* track;
  std::optional<double> share;
};

std::vector<Strip> StripsOf(const Analysis& analysis, std::span<const Unit> units) {
  std::vector<Strip> strips;
  for (const SideTotal& total : TotalsOf(analysis)) {
    if (total.sum == nullptr || !total.average()) continue;
    strips.push_back({LabelOf(total.side), "", Kind::kTotal, ColourOf(total.side.second), total.sum,
                      *total.average() / analysis.rates().GigabytesPerSecond(1)});
  }
  for (const Unit& unit : units) {
    const Usage& usage = analysis.totals().at(unit).usage;
    std::optional<Strip> stall;
    for (const auto& [signal, track] : HistoryOf(analysis).tracks().at(unit)) {
      const bool is_running = signal == Signal::kRunning;
      const Strip strip = {
          absl::StrCat(results::NameOf(unit), is_running ? "" : ": " + WordsFor(signal)),
          IdOf(unit),
          is_running       ? Kind::kBandwidth
          : IsWork(signal) ? Kind::kWork
                           : Kind::kStall,
          IsWork(signal) ? ColourOf(unit) : kStallColour,
          &track,
          usage.share(signal)};
      if (IsWork(signal)) strips.push_back(strip);
      if (IsStall(signal) && (!stall || strip.share > stall->share)) stall = strip;
    }
    if (stall) strips.push_back(*stall);
  }
  return strips;
}

// Seven numbers for each: its start, length and measured ticks; its mean and peak, as billionths of
// the time; and its peak's length, and start within it.
std::vector<int64_t> CellsOf(const Track& track) {
  std::vector<int64_t> cells;
  for (const Track::Piece& piece : track.pieces()) {
    for (const uint64_t ticks : {piece.start, piece.end - piece.start, piece.measured})
      cells.push_back(static_cast<int64_t>(ticks));
    for (const double share : {piece.share(), piece.peak})
      cells.push_back(std::llround(share * 1e9));
    for (const uint64_t ticks : {piece.peak_end - piece.peak_start, piece.peak_start - piece.start})
      cells.push_back(static_cast<int64_t>(ticks));
  }
  return cells;
}

}  // namespace

Widget HeatMap(const Analysis& analysis, std::span<const Unit> units) {
  const History& history = HistoryOf(analysis);
  const Rates rates = analysis.rates();
  const std::vector<Strip> strips = StripsOf(analysis, units);
  std::map<Kind, double> highest;
  for (const Strip& strip : strips)
    highest[strip.kind] = std::max(highest[strip.kind], strip.track->peak());

  Widget widget = {
      .name = "heat-map",
      .html = pmukit::internal::kHeatMapHtml,
      .css = pmukit::internal::kHeatMapCss,
      .script = pmukit::internal::kHeatMapJs,
      .facts = {{"clock", "", rates.clock_mhz},
                {"gb_per_s", "", rates.GigabytesPerSecond(1)},
                {"run_ends", "",
                 std::vector<int64_t>(history.run_ends().begin(), history.run_ends().end())}}};
  RowBuilder rows("strips");
  for (const Strip& strip : strips) {
    const uint64_t cells = std::max(kCellsInAll / strips.size(), kFewestCells);
    Track track = *strip.track;
    if (track.pieces().size() > cells) track.Coarsen(history.ticks(), cells);
    widget.links.push_back(strip.link);
    rows.Next()
        .Add("name", "", strip.name)
        .Add("colour", "", static_cast<int>(strip.colour))
        .Add("is_bandwidth", "", strip.kind <= Kind::kBandwidth)
        .Add("full", "", highest[strip.kind])
        .Add("share", "", strip.share)
        .Add("highest", "", &track.highest() - track.pieces().data())
        .Add("cells", "", CellsOf(track));
  }
  RowBuilder ticks("ticks");
  for (const auto& [share, label] :
       pmukit::internal::TimeAxis(rates.Microseconds(static_cast<double>(history.ticks()))).ticks) {
    ticks.Next().Add("share", "", share).Add("label", "", label);
  }
  widget.tables = {rows.Take(), ticks.Take()};
  return widget;
}

}  // namespace pmukit::aie::results::internal
