#include "pmukit/ibs/page/charts.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_format.h"
#include "pmukit/common/document/axes.h"
#include "pmukit/ibs/report/view_tables.h"

namespace pmukit::ibs::internal {
namespace {

using pmukit::internal::Colour;
using pmukit::internal::Plot;
using pmukit::internal::Section;
using pmukit::internal::Tick;

struct Bar {
  double value;
  std::string tip;
};

void AddColumns(std::string title, const std::vector<Bar>& bars, const std::vector<Tick>& ticks,
                Section& charts) {
  const double highest = bars.empty() ? 0 : std::ranges::max(bars, {}, &Bar::value).value;
  if (highest <= 0) return;
  const pmukit::internal::Axis axis = pmukit::internal::ValueAxis(highest, "", 1);
  Plot plot = {.title = std::move(title),
               .frame = {.left = 56, .top = 10, .width = 398, .height = 128, .whole_width = 480},
               .left_ticks = axis.ticks,
               .bottom_ticks = ticks};
  const double width = 1 / static_cast<double>(bars.size());
  for (const Bar& bar : bars) {
    const double left = width * static_cast<double>(&bar - bars.data());
    if (bar.value == 0) continue;
    plot.boxes.push_back({.left = left,
                          .right = left + (0.9 * width),
                          .top = bar.value / axis.end,
                          .colour = Colour::kBlue,
                          .tip = bar.tip});
  }
  charts.parts.emplace_back(std::move(plot));
}

}  // namespace

// Four bars to each doubling.
void AddDistributionChart(Latency latency, const Histogram& histogram, Section& charts) {
  const auto bar_of = [](uint32_t value) {
    return static_cast<int>(4 * std::log2(std::max(value, 1U)));
  };
  const std::vector<Histogram::Bin> bins = histogram.Bins();
  if (bins.empty()) return;
  const int first = bar_of(bins.front().first) / 4 * 4;
  std::vector<Bar> bars(bar_of(bins.back().first) - first + 1);
  for (const auto& [value, times] : bins) {
    bars[bar_of(value) - first].value += static_cast<double>(times);
  }
  std::vector<Tick> ticks;
  // Only a doubling starts at a whole number.
  const size_t labelled = std::max<size_t>(4, std::bit_ceil((bars.size() + 7) / 8));
  for (size_t i = 0; i < bars.size(); ++i) {
    const std::string start =
        absl::StrFormat("%.0f", std::ceil(std::exp2(static_cast<double>(first + i) / 4)));
    bars[i].tip = absl::StrFormat("%.0f samples from %s cycles", bars[i].value, start);
    if (i % labelled == 0) {
      ticks.push_back({static_cast<double>(i) / static_cast<double>(bars.size()), start});
    }
  }
  AddColumns(Heading(NameOf(latency)) + ": samples by cycles", bars, ticks, charts);
}

void AddLevelChart(const ViewResult& memory, Section& charts) {
  std::vector<Level> levels;
  for (size_t i = 0; i < kLevelCount; ++i) {
    if (memory.OfLevel(static_cast<Level>(i)).weighted_latency() != 0)
      levels.push_back(static_cast<Level>(i));
  }
  if (levels.empty()) return;
  const auto rows = static_cast<double>(levels.size());
  Plot plot = {
      .title = "Miss latency by data source",
      .frame = {.left = 128, .top = 0, .width = 300, .height = 23 * rows, .whole_width = 480},
      .has_grid = false};
  for (const Level level : levels) {
    const double share =
        memory.OfLevel(level).weighted_latency() / memory.total().weighted_latency();
    const double middle = 1 - ((static_cast<double>(plot.boxes.size()) + 0.5) / rows);
    plot.left_ticks.push_back({middle, std::string(NameOf(level))});
    plot.boxes.push_back({.left = 0,
                          .right = share,
                          .bottom = middle - (0.35 / rows),
                          .top = middle + (0.35 / rows),
                          .colour = Colour::kOrange,
                          .label = absl::StrFormat("%.1f%%", 100 * share)});
  }
  charts.parts.emplace_back(std::move(plot));
}

}  // namespace pmukit::ibs::internal
