#include "pmukit/aie/trace/reports/export.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "pmukit/aie/family.h"
#include "pmukit/aie/names.h"
#include "pmukit/aie/trace/decoding/timeline.h"
#include "pmukit/aie/trace/decoding/wording.h"
#include "pmukit/aie/trace/reports/mlir_aie_export.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/common/document/writer.h"
#include "pmukit/common/io/buffered_writer.h"
#include "pmukit/common/text/text_writer.h"

namespace pmukit::aie::trace {
namespace {

using internal::Gap;
using pmukit::internal::BufferedWriter;
using pmukit::internal::CsvText;
using pmukit::internal::JsonText;
using pmukit::internal::TextWriter;

// Writes spans, with their times to the nanosecond.
class TimedViewer : public internal::Viewer {
 public:
  TimedViewer(const Trace& trace, BufferedWriter& out)
      : trace_(trace),
        out_(out),
        is_early_(trace.units().size()),
        nanoseconds_per_cycle_(1000 / trace.clock_mhz()) {}

  bool wants_more() const { return out_.ok(); }
  void OnGap(size_t unit, const Gap& gap) { is_early_[unit] = gap.later_times_are_known ? 0 : 1; }

 protected:
  // Perfetto rounds to nanoseconds. Rounding each end first keeps neighbours from overlapping.
  void AddTimes(TextWriter& text, uint64_t start, std::string_view between, uint64_t end) const {
    const uint64_t from = NanosecondsAt(start);
    AddMicroseconds(text, from);
    text.Text(between);
    AddMicroseconds(text, NanosecondsAt(end) - from);
  }

  void AddExactTime(TextWriter& text, uint64_t cycles) const {
    char digits[32];
    const double microseconds = static_cast<double>(cycles) / trace_.clock_mhz();
    text.Text(
        {digits,
         std::to_chars(digits, std::end(digits), microseconds, std::chars_format::fixed, 6).ptr});
  }

  const Trace& trace_;
  BufferedWriter& out_;
  std::vector<uint8_t> is_early_;  // By unit: whether damage has made its times too early.

 private:
  uint64_t NanosecondsAt(uint64_t cycle) const {
    constexpr double kLatest = 9e18;
    const double time = static_cast<double>(static_cast<int64_t>(cycle)) * nanoseconds_per_cycle_;
    return static_cast<int64_t>(std::min(time + 0.5, kLatest));
  }

  static void AddMicroseconds(TextWriter& text, uint64_t nanoseconds) {
    const auto fraction = static_cast<uint32_t>(nanoseconds % 1000);
    nanoseconds < 1000 ? text.Char('0') : text.Decimal(nanoseconds / 1000);
    text.Char('.');
    for (const uint32_t digit : {fraction / 100, fraction / 10 % 10, fraction % 10}) {
      text.Char(static_cast<char>('0' + digit));
    }
  }

  double nanoseconds_per_cycle_;
};

// A unit is a process, with a thread for each position, for its calls and for its gaps. What damage
// has made too early lies on threads of its own, which say so.
class PerfettoViewer : public TimedViewer {
 public:
  PerfettoViewer(const Trace& trace, BufferedWriter& out)
      : TimedViewer(trace, out), heads_(trace.units().size()) {
    out.Add(absl::StrFormat(
        R"({"displayTimeUnit":"ns","otherData":{"clock_mhz":%.15g,"clock_assumed":%v},"traceEvents":[)",
        trace.clock_mhz(), !trace.options().clock_mhz));
    for (size_t unit = 0; unit < heads_.size(); ++unit) {
      out.Add(absl::StrFormat(R"(%s{"ph":"M","pid":%d,"name":"process_name","args":{"name":%s}})",
                              unit == 0 ? "\n" : ",\n", ProcessOf(unit),
                              JsonText(NameOf(trace.units()[unit]))));
    }
  }

  void OnSpan(size_t unit, int position, uint64_t start, uint64_t end) {
    AddSlice(unit, position, start, end);
  }
  void OnCall(size_t unit, uint64_t start, uint64_t end) { AddSlice(unit, kCalls, start, end); }
  void OnGap(size_t unit, const Gap& gap) {
    if (gap.cause != Gap::Cause::kBetweenRuns) {
      AddSlice(unit, gap.cause == Gap::Cause::kOverrun ? kOverruns : kDamage, gap.start, gap.end);
    }
    TimedViewer::OnGap(unit, gap);
  }

 private:
  static constexpr int kCalls = kPositions;
  static constexpr int kOverruns = kPositions + 1;
  static constexpr int kDamage = kPositions + 2;
  static constexpr int kTracks = kPositions + 3;

  // As in Linux, no two threads or processes share a number.
  static size_t ProcessOf(size_t unit) { return 100 * (unit + 1); }

  void AddSlice(size_t unit, int track, uint64_t start, uint64_t end) {
    const bool is_early = is_early_[unit] != 0;
    std::string& head = heads_[unit][is_early ? kTracks + track : track];
    if (head.empty()) [[unlikely]] {
      head = OpenTrack(unit, track, is_early);
    }
    TextWriter text = out_.Begin(head);
    AddTimes(text, start, R"(,"dur":)", end);
    is_early ? text.Text(R"(,"args":{"earliest_start":)") : text.Text(R"(,"args":{"start":)");
    text.Decimal(start);
    text.Text(R"(,"cycles":)");
    text.Decimal(end - start);
    text.Text("}}");
    out_.End(text);
  }

  // Names the track, and returns what each of its slices begins with.
  std::string OpenTrack(size_t unit, int track, bool is_early) {
    constexpr const char* kOthers[] = {"kernel call", "lost to an overrun", "damage"};
    const bool is_event = track < kPositions;
    const std::string name =
        is_event ? trace_.units()[unit].LabelOf(track) : kOthers[track - kCalls];
    const std::string ids = absl::StrFormat(R"("pid":%d,"tid":%d)", ProcessOf(unit),
                                            ProcessOf(unit) + (is_early ? 30 : 10) + track);
    out_.Add(absl::StrCat(",\n", R"({"ph":"M",)", ids, R"(,"name":"thread_name","args":{"name":)",
                          JsonText(is_early ? name + ", after damage: drawn too early" : name),
                          "}}"));
    return absl::StrCat(",\n", R"({"ph":"X",)", ids, R"(,"cat":")",
                        is_event          ? "event"
                        : track == kCalls ? "call"
                                          : "gap",
                        R"(","name":)", JsonText(name), R"(,"ts":)");
  }

  std::vector<std::array<std::string, size_t{2} * kTracks>> heads_;
};

class CsvViewer : public TimedViewer {
 public:
  CsvViewer(const Trace& trace, BufferedWriter& out) : TimedViewer(trace, out) {
    out.Add(
        "column,row,module,position,name,start,cycles,start_us,duration_us,earliest_start,slice\n");
    for (const Unit& unit : trace.units()) {
      tails_.push_back(absl::StrCat(",", CsvText(unit.slice_name), "\n"));
      for (int position = 0; position < kPositions; ++position) {
        const TracedEvent* const event = unit.EventAt(position);
        heads_.push_back(absl::StrCat(unit.tile.column, ",", unit.tile.row, ",",
                                      aie::NameOf(unit.module), ",", position, ",",
                                      event != nullptr ? CsvText(event->name) : "", ","));
      }
    }
  }

  void OnSpan(size_t unit, int position, uint64_t start, uint64_t end) {
    TextWriter text = out_.Begin(heads_[(unit * kPositions) + position]);
    const bool is_early = is_early_[unit] != 0;
    if (!is_early) text.Decimal(start);
    text.Char(',');
    text.Decimal(end - start);
    text.Char(',');
    if (!is_early) AddExactTime(text, start);
    text.Char(',');
    AddExactTime(text, end - start);
    text.Char(',');
    if (is_early) text.Decimal(start);
    out_.End(text);
    out_.Add(tails_[unit]);
  }

 private:
  std::vector<std::string> heads_;
  std::vector<std::string> tails_;
};

std::vector<std::string> WriteInTime(const Trace& trace, ExportFormat format, BufferedWriter& out) {
  std::vector<std::string> warnings;
  if (format == ExportFormat::kCsv) {
    CsvViewer viewer(trace, out);
    warnings = internal::Show(trace, viewer);
  } else {
    PerfettoViewer viewer(trace, out);
    warnings = internal::Show(trace, viewer);
    out.Add("\n]}\n");
  }
  std::vector<std::string> untimed;
  for (const Unit& unit : trace.units()) {
    if (unit.mode != Mode::kEventTime) untimed.push_back(NameOf(unit));
  }
  if (!untimed.empty()) {
    warnings.push_back(absl::StrCat(
        "event-PC mode has no time, so these units have no spans: ", internal::Listed(untimed),
        ". The format mlir-aie has their events in order"));
  }
  if (!trace.options().clock_mhz) {
    warnings.push_back(aie::internal::AssumedClockWarning(trace.clock_mhz()));
  }
  return warnings;
}

}  // namespace

absl::StatusOr<std::vector<std::string>> Export(
    const Trace& trace, ExportFormat format,
    absl::FunctionRef<absl::Status(std::string_view)> write) {
  BufferedWriter out(write);
  std::vector<std::string> warnings = format == ExportFormat::kMlirAie
                                          ? internal::WriteMlirAieJson(trace, out)
                                          : WriteInTime(trace, format, out);
  PMUKIT_RETURN_IF_ERROR(out.Flush());
  return warnings;
}

}  // namespace pmukit::aie::trace
