#include "pmukit/aie/trace/page.h"

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "absl/strings/escaping.h"
#include "pmukit/aie/trace/tables.h"
#include "pmukit/aie/trace/timeline.css.h"
#include "pmukit/aie/trace/timeline.h"
#include "pmukit/aie/trace/timeline.html.h"
#include "pmukit/aie/trace/timeline.js.h"
#include "pmukit/aie/trace/track.h"
#include "pmukit/common/document/row_builder.h"
#include "pmukit/common/web/page.h"

namespace pmukit::aie::trace {
namespace {

using internal::Track;
using pmukit::internal::Document;
using pmukit::internal::RowBuilder;
using pmukit::internal::Section;
using pmukit::internal::Table;
using pmukit::internal::Widget;

constexpr uint64_t kMostPieces = 2'000'000;
constexpr int kCalls = kPositions;
constexpr int kGaps = kPositions + 1;
constexpr int kTracks = kPositions + 2;

uint64_t SpansOf(const UnitSummary& unit, int track) {
  if (track < kPositions) return unit.events[track].spans;
  return track == kGaps ? unit.restarts : unit.calls.value_or(Calls()).count;
}

// The most pieces that any track may have, so that all of them stay within the limit.
uint64_t FairShare(const Summary& summary) {
  std::vector<uint64_t> counts;
  for (const UnitSummary& unit : summary.units) {
    for (int track = 0; track < kTracks; ++track) counts.push_back(SpansOf(unit, track));
  }
  std::ranges::sort(counts);
  uint64_t left = kMostPieces;
  for (size_t i = 0; i < counts.size(); left -= counts[i++]) {
    const uint64_t share = left / (counts.size() - i);
    if (counts[i] > share) return share;
  }
  return kMostPieces;
}

struct TrackViewer : internal::Viewer {
  explicit TrackViewer(const Summary& summary) : tracks(summary.units.size()) {
    const uint64_t share = FairShare(summary);
    for (size_t i = 0; i < tracks.size(); ++i) {
      for (int track = 0; track < kTracks; ++track) {
        const UnitSummary& unit = summary.units[i];
        if (SpansOf(unit, track) > share) tracks[i][track] = Track((unit.end / share) + 1);
      }
    }
  }

  void OnSpan(size_t unit, int position, uint64_t start, uint64_t end) {
    tracks[unit][position].Add(start, end, end - start);
  }
  void OnTrain(size_t unit, int position, uint64_t start, uint64_t period, uint64_t count) {
    tracks[unit][position].AddTrain(start, period, count);
  }
  void OnCall(size_t unit, uint64_t start, uint64_t end) { OnSpan(unit, kCalls, start, end); }
  void OnGap(size_t unit, const internal::Gap& gap) { OnSpan(unit, kGaps, gap.start, gap.end); }

  std::vector<std::array<Track, kTracks>> tracks;
};

std::string_view KindOf(const Unit& unit, int track) {
  if (track >= kPositions) return track == kCalls ? "call" : "gap";
  const uint8_t stalls = unit.StallMask() | unit.MaskOf({Signal::kStalled});
  if ((stalls >> track & 1) != 0) return "stall";
  return (unit.MaskOf({Signal::kRunning}) >> track & 1) != 0 ? "port" : "event";
}

Table TracksOf(const Unit& unit, std::array<Track, kTracks>& tracks) {
  RowBuilder rows;
  for (const int track : {kCalls, 0, 1, 2, 3, 4, 5, 6, 7, kGaps}) {
    const std::string pieces = tracks[track].Finish();
    if (pieces.empty() && (track >= kPositions || unit.EventAt(track) == nullptr)) continue;
    rows.Next()
        .Add("name", "",
             track < kPositions ? unit.LabelOf(track)
             : track == kCalls  ? "kernel call"
                                : "overrun or damage")
        .Add("kind", "", KindOf(unit, track))
        .Add("grain", "", tracks[track].grain())
        .Add("pieces", "", absl::Base64Escape(pieces));
  }
  return rows.Take();
}

Widget TimelineOf(const Trace& trace, const Summary& summary) {
  TrackViewer viewer(summary);
  internal::Show(trace, viewer);
  RowBuilder units("units");
  for (size_t i = 0; i < summary.units.size(); ++i) {
    const Unit& unit = trace.units()[i];
    if (unit.mode != Mode::kEventTime) continue;
    units.Next()
        .Add("name", "", NameOf(unit))
        .Add("start", "", unit.start.value_or(0))
        .Add("end", "", summary.units[i].end)
        .AddInner("tracks", "", Inner(TracksOf(unit, viewer.tracks[i])));
  }
  Widget widget = {.name = "timeline",
                   .html = pmukit::internal::kTimelineHtml,
                   .css = pmukit::internal::kTimelineCss,
                   .script = pmukit::internal::kTimelineJs,
                   .facts = {{"clock", "", trace.clock_mhz()}}};
  widget.tables.push_back(units.Take());
  return widget;
}

}  // namespace

Document internal::PageOf(const Trace& trace, const Summary& summary, std::string title) {
  Document page = {.warnings = summary.warnings, .title = std::move(title)};
  if (std::ranges::count(trace.units(), Mode::kEventTime, &Unit::mode) == 0) {
    page.parts.emplace_back(
        pmukit::internal::Prose("Event-PC mode has no time, so there is no timeline to draw."));
  } else {
    Section timeline = {"Timeline"};
    timeline.parts.emplace_back(TimelineOf(trace, summary));
    page.parts.emplace_back(std::move(timeline));
  }
  Section figures = AsSection(DocumentOf(trace, summary), "Figures");
  figures.layout = Section::Layout::kAsText;
  page.parts.emplace_back(std::move(figures));
  return page;
}

std::string HtmlPage(const Trace& trace, const Summary& summary, std::string_view title) {
  return RenderPage(internal::PageOf(trace, summary, std::string(title)));
}

}  // namespace pmukit::aie::trace
