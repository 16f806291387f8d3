#include "pmukit/aie/trace/reports/timeline_widget.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "pmukit/aie/trace/decoding/timeline.h"
#include "pmukit/aie/trace/reports/timeline.css.h"
#include "pmukit/aie/trace/reports/timeline.html.h"
#include "pmukit/aie/trace/reports/timeline.js.h"
#include "pmukit/common/document/row_builder.h"

namespace pmukit::aie::trace::internal {
namespace {

using pmukit::internal::RowBuilder;
using pmukit::internal::Table;
using pmukit::internal::Widget;

// The spans of one row of the page, packed. Spans that start within one `grain` of cycles become
// one piece, which keeps the number of its busy cycles.
//
// A piece is two or three numbers, in LEB128: the cycles since the last piece; twice its own
// cycles, plus 1 if only some are busy; and then the number of those.
class Track {
 public:
  explicit Track(uint64_t grain = 1) : grain_(grain) {}

  // Spans must come in order, and not overlap.
  void Add(uint64_t start, uint64_t end, uint64_t busy) {
    if (start >= grain_end_) {
      Pack();
      start_ = start;
      grain_end_ = start + grain_;
    }
    end_ = end;
    busy_ += busy;
  }

  // `count` spans of one cycle.
  void AddTrain(uint64_t start, uint64_t period, uint64_t count) {
    while (count > 0) {
      const uint64_t room = start < grain_end_ ? grain_end_ - start : grain_;
      const uint64_t taken = std::min(count, ((room - 1) / period) + 1);
      Add(start, start + ((taken - 1) * period) + 1, taken);
      start += taken * period;
      count -= taken;
    }
  }

  uint64_t grain() const { return grain_; }

  std::string Finish() {
    Pack();
    return std::move(bytes_);
  }

 private:
  void Pack() {
    if (grain_end_ == 0) return;
    const bool is_partial = busy_ != end_ - start_;
    Append(start_ - packed_end_);
    Append((2 * (end_ - start_)) + (is_partial ? 1 : 0));
    if (is_partial) Append(busy_);
    packed_end_ = end_;
    busy_ = 0;
  }

  void Append(uint64_t number) {
    for (; number >= 0x80; number >>= 7) bytes_ += static_cast<char>(number | 0x80);
    bytes_ += static_cast<char>(number);
  }

  uint64_t grain_;
  uint64_t grain_end_ = 0;  // 0 before the first span.
  uint64_t start_ = 0;
  uint64_t end_ = 0;
  uint64_t busy_ = 0;
  uint64_t packed_end_ = 0;
  std::string bytes_;
};

constexpr uint64_t kMostPieces = 2'000'000;
constexpr int kCalls = kPositions;
constexpr int kGaps = kPositions + 1;   // Between runs, and those of overruns.
constexpr int kEarly = kPositions + 2;  // From damage until a timer gives the time again.
constexpr int kTracks = kPositions + 3;

uint64_t SpansOf(const UnitSummary& unit, int track) {
  if (track < kPositions) return unit.events[track].spans;
  if (track == kCalls) return unit.calls ? unit.calls->count : 0;
  return track == kGaps || unit.known_until ? unit.restarts + unit.runs : 0;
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

struct TrackViewer : Viewer {
  explicit TrackViewer(const Summary& summary)
      : tracks(summary.units.size()), early_since(tracks.size()) {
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
  void OnGap(size_t unit, const Gap& gap) {
    if (gap.later_times_are_known) EndEarly(unit, gap.start);
    if (!gap.later_times_are_known && !early_since[unit]) early_since[unit] = gap.start;
    if (gap.cause != Gap::Cause::kDamage) OnSpan(unit, kGaps, gap.start, gap.end);
  }
  void EndEarly(size_t unit, uint64_t end) {
    if (early_since[unit]) OnSpan(unit, kEarly, *early_since[unit], end);
    early_since[unit].reset();
  }

  std::vector<std::array<Track, kTracks>> tracks;
  std::vector<std::optional<uint64_t>> early_since;
};

std::string_view KindOf(const Unit& unit, int track) {
  if (track >= kPositions) return track == kCalls ? "call" : track == kGaps ? "gap" : "early";
  const uint8_t stalls = unit.StallMask() | unit.MaskOf({Signal::kStalled});
  if ((stalls >> track & 1) != 0) return "stall";
  return (unit.MaskOf({Signal::kRunning}) >> track & 1) != 0 ? "port" : "event";
}

Table TracksOf(const Unit& unit, std::array<Track, kTracks>& tracks) {
  RowBuilder rows;
  for (const int track : {kCalls, 0, 1, 2, 3, 4, 5, 6, 7, kGaps, kEarly}) {
    const std::string pieces = tracks[track].Finish();
    if (pieces.empty() && (track >= kPositions || unit.EventAt(track) == nullptr)) continue;
    rows.Next()
        .Add("name", "",
             track < kPositions ? unit.LabelOf(track)
             : track == kCalls  ? "kernel call"
             : track == kGaps   ? "not traced"
                                : "after damage")
        .Add("kind", "", KindOf(unit, track))
        .Add("grain", "", tracks[track].grain())
        .Add("pieces", "", absl::Base64Escape(pieces));
  }
  return rows.Take();
}

}  // namespace

std::string IdOfUnit(size_t unit) { return absl::StrCat("unit-", unit); }

Widget TimelineOf(const Trace& trace, const Summary& summary) {
  TrackViewer viewer(summary);
  Show(trace, viewer);
  RowBuilder units("units");
  std::vector<std::string> links;
  for (size_t i = 0; i < summary.units.size(); ++i) {
    const Unit& unit = trace.units()[i];
    if (unit.mode != Mode::kEventTime) continue;
    viewer.EndEarly(i, summary.units[i].end);
    links.push_back(IdOfUnit(i));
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
                   .facts = {{"clock", "", trace.clock_mhz()},
                             {"clock_is_assumed", "", !trace.options().clock_mhz}},
                   .links = std::move(links)};
  widget.tables.push_back(units.Take());
  return widget;
}

}  // namespace pmukit::aie::trace::internal
