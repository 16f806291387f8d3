#include "pmukit/ibs/analysis/page.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "pmukit/common/table/html.h"
#include "pmukit/ibs/analysis/tables.h"

namespace pmukit::ibs {
namespace {

using pmukit::internal::HtmlText;

struct Bar {
  double value;
  std::string label;  // Under it, if there is room.
  std::string tip;
};

std::string Figure(std::string_view caption, int height, std::string_view shapes) {
  return absl::StrFormat(
      R"(<figure><figcaption>%s</figcaption><svg viewBox="0 0 480 %d">%s</svg></figure>)", caption,
      height, shapes);
}

std::string Columns(std::string_view caption, const std::vector<Bar>& bars) {
  constexpr double kLeft = 56;
  constexpr double kWidth = 410;
  constexpr double kBottom = 140;
  const double highest = bars.empty() ? 0 : std::ranges::max(bars, {}, &Bar::value).value;
  if (highest <= 0) return "";
  const double step = std::max(1.0, pmukit::internal::AxisStep(highest));
  const double scale = (kBottom - 10) / (step * std::ceil(highest / step));
  std::string shapes;
  for (int i = 0; i * step < highest + step; ++i) {
    absl::StrAppendFormat(
        &shapes,
        R"(<path d="M%g %.1fh%g" stroke="#e4e4e4"/><text x="%g" y="%.1f" text-anchor="end">%.0f</text>)",
        kLeft, kBottom - (i * step * scale), kWidth, kLeft - 6, kBottom - (i * step * scale) + 4,
        i * step);
  }
  const double width = kWidth / static_cast<double>(bars.size());
  const size_t labelled = std::bit_ceil((bars.size() + 7) / 8);
  for (size_t i = 0; i < bars.size(); ++i) {
    const double x = kLeft + (static_cast<double>(i) * width);
    absl::StrAppendFormat(
        &shapes,
        R"(<rect x="%.1f" y="%.1f" width="%.1f" height="%.1f" fill="#1f6fb4"><title>%s</title></rect>)",
        x, kBottom - (bars[i].value * scale), width * 0.9, bars[i].value * scale, bars[i].tip);
    if (i % labelled == 0) {
      absl::StrAppendFormat(&shapes, R"(<text x="%.1f" y="%g" text-anchor="middle">%s</text>)", x,
                            kBottom + 16, bars[i].label);
    }
  }
  return Figure(caption, 162, shapes);
}

// Four bars to each doubling.
std::string Distribution(Latency latency, const Histogram& histogram) {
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
  for (size_t i = 0; i < bars.size(); ++i) {
    bars[i].label =
        absl::StrFormat("%.0f", std::ceil(std::exp2(static_cast<double>(first + i) / 4)));
    bars[i].tip = absl::StrFormat("%.0f samples from %s cycles", bars[i].value, bars[i].label);
  }
  return Columns(internal::Heading(NameOf(latency)) + ": samples by cycles", bars);
}

std::string Sources(const ViewResult& memory) {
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

std::string Timelines(const Timeline& timeline) {
  std::vector<Bar> samples;
  std::vector<Bar> latencies;
  for (const Timeline::Bin& bin : timeline.bins()) {
    const std::string start =
        absl::StrFormat("%.3g", static_cast<double>(samples.size() * timeline.bin_width()) / 1e6);
    samples.push_back({static_cast<double>(bin.samples), start,
                       absl::StrCat(bin.samples, " samples from ", start, " ms")});
    latencies.push_back({static_cast<double>(bin.miss_latency), start,
                         absl::StrCat(bin.miss_latency, " cycles from ", start, " ms")});
  }
  return Columns("Timeline in ms: samples", samples) +
         Columns("Timeline in ms: cycles of miss latency", latencies);
}

}  // namespace

std::string HtmlPage(const Analysis& analysis, std::string_view title, size_t top) {
  std::string charts;
  std::string sections;
  std::string summary = RenderHtml(internal::SummaryOf(analysis));
  for (const std::string& warning : analysis.warnings()) {
    absl::StrAppend(&summary, "<p><b>Warning:</b> ", HtmlText(warning), "</p>");
  }
  for (const ViewResult& result : analysis.results()) {
    const View view = result.query().view;
    std::string distributions;
    for (const Latency latency : LatenciesOf(view)) {
      if (view != View::kBranches && view != View::kSharing) {
        distributions += Distribution(latency, result.total().histogram(latency));
      }
    }
    if (view == View::kMemory) charts = Sources(result) + std::exchange(distributions, "");
    const std::string tables =
        pmukit::internal::RenderHtml({.tables = internal::TablesOf(analysis, result, top)});
    if (!tables.empty()) {
      absl::StrAppend(&sections, "<h2>", internal::Heading(NameOf(view)),
                      "</h2>\n<div class=charts>", distributions, "</div>", tables);
    }
  }
  return pmukit::internal::HtmlDocument(
      title, absl::StrCat(summary, "<div class=charts>", charts, Timelines(analysis.timeline()),
                          "</div>\n", sections));
}

}  // namespace pmukit::ibs
