#include "pmukit/ibs/race/report.h"

#include <cstddef>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"

namespace pmukit::ibs::internal {
namespace {

using pmukit::internal::Document;

constexpr double kWide = 1.5;  // Between the ends of an interval.

std::string InWords(const Speedup& speedup) {
  return absl::StrCat(absl::StrFormat("%.2fx", speedup.ratio),
                      speedup.low && speedup.high
                          ? absl::StrFormat(" (from %.2fx to %.2fx)", *speedup.low, *speedup.high)
                          : "");
}

std::string ResultOf(const Speedup& wall, Outputs outputs) {
  return absl::StrCat(
      !wall.low                ? "One run of each cannot tell a difference from chance."
      : !wall.is_significant() ? (wall.high > kWide * *wall.low
                                      ? "These runs are too few or too uneven to tell a difference."
                                      : "No difference was found.")
      : wall.ratio > 1
          ? absl::StrFormat("The second command is %.2f times as fast.", wall.ratio)
          : absl::StrFormat("The second command is slower: it takes %.2f times as long.",
                            1 / wall.ratio),
      outputs == Outputs::kNone   ? " Neither prints anything, so their results were not compared."
      : outputs == Outputs::kSame ? " Their outputs are the same."
      : outputs == Outputs::kDifferent
          ? " Their outputs differ, so check that they do the same work."
          : " Their outputs differ from run to run, and so cannot be compared.");
}

}  // namespace

Document DocumentOf(const std::array<std::string, 2>& commands, std::span<const Lap> laps,
                    std::optional<Document> diff) {
  const Speedup wall = SpeedupOf(laps, &TimedRun::wall_seconds);
  const Speedup cpu = SpeedupOf(laps, &TimedRun::cpu_seconds);
  const Outputs outputs = OutputsOf(laps);
  Document document;
  for (const size_t side : {0, 1}) {
    const std::string name = side == 0 ? "before" : "after";
    document.facts.insert(
        document.facts.end(),
        {{"command_" + name, "", commands[side]},
         {"wall_seconds_" + name, "", wall.seconds[side]},
         {"cpu_seconds_" + name, "", cpu.seconds[side]},
         {"", side == 0 ? "Before" : "After",
          absl::StrFormat("%.3f s, and %.3f s of CPU time: %s", wall.seconds[side],
                          cpu.seconds[side], commands[side])}});
  }
  document.facts.insert(document.facts.end(), {{"runs", "Runs", laps.size(), "of each, in turn"},
                                               {"speedup", "", wall.ratio},
                                               {"speedup_low", "", wall.low},
                                               {"speedup_high", "", wall.high},
                                               {"significant", "", wall.is_significant()},
                                               {"cpu_speedup", "", cpu.ratio},
                                               {"cpu_speedup_low", "", cpu.low},
                                               {"cpu_speedup_high", "", cpu.high},
                                               {"outputs_differ", "", outputs > Outputs::kSame},
                                               {"", "Speed-up", InWords(wall), "by the wall clock"},
                                               {"", "By CPU time", InWords(cpu)},
                                               {"result", "Result", ResultOf(wall, outputs)}});
  if (!diff) return document;
  // For people, the times above stand for the diff's own totals.
  for (pmukit::internal::Fact& fact : diff->facts) fact.label.clear();
  document.parts.emplace_back(
      AsSection(*std::move(diff), "Where the time went, in nanoseconds of each run"));
  return document;
}

}  // namespace pmukit::ibs::internal
