#include "pmukit/ibs/page/time_bars.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "pmukit/common/document/axes.h"
#include "pmukit/common/document/grid.h"
#include "pmukit/common/document/row_builder.h"
#include "pmukit/ibs/page/time_bars.css.h"
#include "pmukit/ibs/page/time_bars.html.h"
#include "pmukit/ibs/page/time_bars.js.h"

namespace pmukit::ibs::internal {
namespace {

using pmukit::internal::Prose;
using pmukit::internal::RowBuilder;

constexpr size_t kMostTimelines = 8;

// It is empty if all are 0.
std::vector<int64_t> SeriesOf(const Timeline& timeline, uint64_t Timeline::Bin::* figure) {
  std::vector<int64_t> values;
  for (const Timeline::Bin& bin : timeline.bins())
    values.push_back(static_cast<int64_t>(bin.*figure));
  if (std::ranges::all_of(values, [](int64_t one) { return one == 0; })) values.clear();
  return values;
}

// A Chart of time_bars.js, unless it would be empty.
void AddChart(const Timeline& timeline, std::string title, const char* unit,
              std::vector<int64_t> values, std::vector<int64_t> waits, RowBuilder& charts) {
  if (values.empty()) return;
  const auto start = static_cast<double>(timeline.start());
  const auto width = static_cast<double>(timeline.bin_width());
  const double end = start + (width * static_cast<double>(values.size()));
  RowBuilder ticks;
  for (const auto& [share, label] : pmukit::internal::TicksBetween(start / 1e9, end / 1e9, " s")) {
    ticks.Next().Add("share", "", share).Add("label", "", label);
  }
  const auto most = std::ranges::max(values);
  std::string scale =
      absl::StrCat("up to ", most, " ", absl::StripSuffix(unit, most == 1 ? "s" : ""), " in ",
                   NumberText(width, pmukit::internal::Column::Style::kNanoseconds));
  charts.Next()
      .Add("title", "", std::move(title))
      .Add("scale", "", std::move(scale))
      .Add("unit", "", unit)
      .Add("start", "", timeline.start())
      .Add("width", "", timeline.bin_width())
      .Add("values", "", std::move(values))
      .Add("waits", "", std::move(waits))
      .AddInner("ticks", "", Inner(ticks.Take()));
}

}  // namespace

// Captures did not run side by side, so each has its own.
pmukit::internal::Section TimelineSection(const PageInput& input) {
  const std::span<const Origin> origins = input.analysis.origins();
  RowBuilder charts("charts");
  for (const Origin& origin : origins.first(std::min(origins.size(), kMostTimelines))) {
    const Timeline& timeline = origin.timeline;
    const std::string of = origins.size() > 1 ? " in " + origin.name : "";
    AddChart(timeline, "Samples over time" + of, "samples",
             SeriesOf(timeline, &Timeline::Bin::samples), SeriesOf(timeline, &Timeline::Bin::waits),
             charts);
    AddChart(timeline, "Miss latency over time" + of, "cycles",
             SeriesOf(timeline, &Timeline::Bin::miss_latency), {}, charts);
  }
  pmukit::internal::Widget widget = {.name = "time-bars",
                                     .html = pmukit::internal::kTimeBarsHtml,
                                     .css = pmukit::internal::kTimeBarsCss,
                                     .script = pmukit::internal::kTimeBarsJs,
                                     .facts = {{"is_served", "", input.served != nullptr}},
                                     .tables = {charts.Take()}};
  if (widget.tables.front().rows.empty()) return {};
  pmukit::internal::Section section = {.heading = "Timeline", .id = "timeline"};
  section.parts.emplace_back(Prose(absl::StrCat(
      "Times count from the capture's first sample, as in --time +START,+END. Drag over a stretch, "
      "or use Shift with the arrow keys",
      input.served != nullptr ? " and then Enter, to choose it." : ", to read that option for it.",
      origins.size() > kMostTimelines ? absl::StrCat(" These are the first ", kMostTimelines,
                                                     " of ", origins.size(), " captures.")
                                      : "")));
  section.parts.emplace_back(std::move(widget));
  return section;
}

}  // namespace pmukit::ibs::internal
