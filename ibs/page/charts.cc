#include "pmukit/ibs/page/charts.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "pmukit/common/table/axes.h"
#include "pmukit/common/table/html.h"
#include "pmukit/common/text/quote.h"
#include "pmukit/ibs/report/view_tables.h"

namespace pmukit::ibs::internal {
namespace {

using pmukit::internal::Tick;

struct Bar {
  double value;
  std::string tip;
};

std::string Figure(std::string_view caption, int height, std::string_view shapes) {
  return absl::StrFormat(
      R"(<figure><figcaption>%s</figcaption><svg viewBox="0 0 480 %d">%s</svg></figure>)", caption,
      height, shapes);
}

std::string Columns(std::string_view caption, const std::vector<Bar>& bars,
                    const std::vector<Tick>& ticks) {
  constexpr pmukit::internal::Plot kPlot = {.left = 56, .top = 10, .width = 398, .height = 128};
  const double highest = bars.empty() ? 0 : std::ranges::max(bars, {}, &Bar::value).value;
  if (highest <= 0) return "";
  const pmukit::internal::Axis axis = pmukit::internal::ValueAxis(highest, "", 1);
  std::string shapes = kPlot.GridLines(axis.ticks) + kPlot.BottomTicks(ticks);
  const auto count = static_cast<double>(bars.size());
  for (size_t i = 0; i < bars.size(); ++i) {
    const double share = bars[i].value / axis.end;
    absl::StrAppendFormat(
        &shapes,
        R"(<rect x="%.1f" y="%.1f" width="%.1f" height="%.1f" fill="#1f6fb4"><title>%s</title></rect>)",
        kPlot.X(static_cast<double>(i) / count), kPlot.Y(share), 0.9 * kPlot.width / count,
        kPlot.height * share, bars[i].tip);
  }
  return Figure(caption, 162, shapes);
}

}  // namespace

// Four bars to each doubling.
std::string DistributionChart(Latency latency, const Histogram& histogram) {
  const auto bar_of = [](uint32_t value) {
    return static_cast<int>(4 * std::log2(std::max(value, 1U)));
  };
  const std::vector<Histogram::Bin> bins = histogram.Bins();
  if (bins.empty()) return "";
  const int first = bar_of(bins.front().first) / 4 * 4;
  std::vector<Bar> bars(bar_of(bins.back().first) - first + 1);
  for (const auto& [value, times] : bins) {
    bars[bar_of(value) - first].value += static_cast<double>(times);
  }
  std::vector<Tick> ticks;
  const size_t labelled = std::bit_ceil((bars.size() + 7) / 8);
  for (size_t i = 0; i < bars.size(); ++i) {
    const std::string start =
        absl::StrFormat("%.0f", std::ceil(std::exp2(static_cast<double>(first + i) / 4)));
    bars[i].tip = absl::StrFormat("%.0f samples from %s cycles", bars[i].value, start);
    if (i % labelled == 0) {
      ticks.push_back({static_cast<double>(i) / static_cast<double>(bars.size()), start});
    }
  }
  return Columns(Heading(NameOf(latency)) + ": samples by cycles", bars, ticks);
}

std::string LevelChart(const ViewResult& memory) {
  std::string shapes;
  int y = 0;
  for (size_t i = 0; i < kLevelCount; ++i) {
    const double latency = memory.OfLevel(static_cast<Level>(i)).weighted_latency();
    if (latency == 0) continue;
    const double share = latency / memory.total().weighted_latency();
    absl::StrAppendFormat(
        &shapes,
        R"(<text x="120" y="%d" text-anchor="end">%s</text><rect x="128" y="%d" width="%.1f" height="16" fill="#d9650b"/><text x="%.1f" y="%d">%.1f%%</text>)",
        y + 14, NameOf(static_cast<Level>(i)), y + 2, 300 * share, 134 + (300 * share), y + 14,
        100 * share);
    y += 22;
  }
  return y == 0 ? "" : Figure("Miss latency by data source", std::max(y, 162), shapes);
}

std::string TimelineCharts(const Timeline& timeline, std::string_view capture) {
  if (timeline.bins().empty()) return "";
  std::vector<Bar> samples;
  std::vector<Bar> latencies;
  double microseconds = 0;
  for (const Timeline::Bin& bin : timeline.bins()) {
    const std::string start = absl::StrFormat(
        " from %.*f ms", timeline.bin_width() < 1'000'000 ? 3 : 0, microseconds / 1000);
    samples.push_back(
        {static_cast<double>(bin.samples), absl::StrCat(bin.samples, " samples", start)});
    latencies.push_back(
        {static_cast<double>(bin.miss_latency), absl::StrCat(bin.miss_latency, " cycles", start)});
    microseconds += static_cast<double>(timeline.bin_width()) / 1000;
  }
  const std::string of =
      capture.empty() ? ""
                      : " in " + pmukit::internal::HtmlText(pmukit::internal::Printable(capture));
  const std::vector<Tick> ticks = pmukit::internal::TimeAxis(microseconds).ticks;
  return Columns("Samples over time" + of, samples, ticks) +
         Columns("Cycles of miss latency over time" + of, latencies, ticks);
}

}  // namespace pmukit::ibs::internal
