#include "pmukit/aie/trace/page.h"

#include <algorithm>
#include <array>
#include <vector>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "pmukit/aie/trace/page_script.h"
#include "pmukit/aie/trace/report.h"
#include "pmukit/aie/trace/timeline.h"
#include "pmukit/aie/trace/track.h"
#include "pmukit/common/table/html.h"
#include "pmukit/common/table/render.h"
#include "pmukit/common/text/plain_text.h"

namespace pmukit::aie::trace {
namespace {

using internal::Track;

constexpr uint64_t kMostPieces = 2'000'000;
constexpr int kCalls = kPositions;
constexpr int kGaps = kPositions + 1;
constexpr int kTracks = kPositions + 2;

std::string Escaped(std::string_view text) {
  return pmukit::internal::HtmlText(pmukit::internal::PlainText(text));
}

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

// No name has a '<', since all come from our own tables.
std::string TimelineData(const Trace& trace, const Summary& summary) {
  TrackViewer viewer(summary);
  internal::Show(trace, viewer);
  std::string json = absl::StrFormat(R"({"clock":%.15g,"units":[)", trace.clock_mhz());
  for (size_t i = 0; i < summary.units.size(); ++i) {
    const Unit& unit = trace.units()[i];
    if (unit.mode != Mode::kEventTime) continue;
    absl::StrAppendFormat(&json, R"(%s{"name":"%s","start":%d,"end":%d,"tracks":[)",
                          json.back() == '[' ? "" : ",", NameOf(unit), unit.start.value_or(0),
                          summary.units[i].end);
    for (const int track : {kCalls, 0, 1, 2, 3, 4, 5, 6, 7, kGaps}) {
      const std::string pieces = viewer.tracks[i][track].Finish();
      if (pieces.empty() && (track >= kPositions || unit.EventAt(track) == nullptr)) continue;
      const std::string name = track < kPositions ? unit.LabelOf(track)
                               : track == kCalls  ? "kernel call"
                                                  : "overrun or damage";
      absl::StrAppendFormat(&json, R"(%s{"name":%s,"kind":"%s","grain":%d,"pieces":"%s"})",
                            json.back() == '[' ? "" : ",", pmukit::internal::JsonText(name),
                            KindOf(unit, track), viewer.tracks[i][track].grain(),
                            absl::Base64Escape(pieces));
    }
    json += "]}";
  }
  return json + "]}";
}

}  // namespace

std::string HtmlPage(const Trace& trace, const Summary& summary, std::string_view title) {
  std::string body;
  for (const std::string& warning : summary.warnings) {
    absl::StrAppend(&body, "<p><b>Warning:</b> ", Escaped(warning), "</p>\n");
  }
  if (std::ranges::count(trace.units(), Mode::kEventTime, &Unit::mode) == 0) {
    body += "<p>Event-PC mode has no time, so there is no timeline to draw.</p>\n";
  } else {
    absl::StrAppend(&body, R"(<script id="data" type="application/json">)",
                    TimelineData(trace, summary), "</script>\n", internal::kTimelineHtml);
  }
  absl::StrAppend(&body, "<h2>Figures</h2><pre>",
                  pmukit::internal::HtmlText(RenderReport(trace, summary, ReportFormat::kText)),
                  "</pre>");
  return pmukit::internal::HtmlDocument(pmukit::internal::PlainText(title), body);
}

}  // namespace pmukit::aie::trace
