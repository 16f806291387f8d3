#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/common/io/input.h"
#include "pmukit/ibs/diff/diff.h"
#include "pmukit/ibs/diff/report.h"
#include "pmukit/ibs/race/race.h"
#include "pmukit/ibs/race/report.h"
#include "pmukit/ibs/record/perf_command.h"
#include "pmukit/tools/ibs/analysis_arguments.h"
#include "pmukit/tools/ibs/commands.h"
#include "pmukit/tools/ibs/grouping_arguments.h"
#include "pmukit/tools/ibs/machine_arguments.h"
#include "pmukit/tools/ibs/timed_run.h"

namespace pmukit::cli {
namespace {

using ibs::internal::Lap;

constexpr size_t kTopOfText = 10;
constexpr double kLeastShown = 0.02;  // Of the time.

class RaceCommand final : public ReportCommand {
  void DeclareOwn(Arguments& arguments) override {
    arguments.Add({"BEFORE", "A shell's command, in quotes, from before the change", "", true},
                  commands_[0]);
    arguments.Add({"AFTER", "The command from after it", "", true}, commands_[1]);
    arguments.Add(
        {"--runs", "Run each so often (default: until the answer is firm, 4 to 20 times)", "N"},
        runs_, 1);
    arguments.Add(
        {"--fail-above", "Exit with 1 if AFTER surely takes longer by more than this", "PERCENT"},
        limit_);
    grouping_.Declare(arguments, "auto", "What to group by (auto is symbol)", /*is_of_clock=*/true);
    arguments.Add({"--top", "Groups to show, or 0 for all (default: 10; all in JSON)", "N"}, top_);
    selection_.Declare(arguments);
  }

  absl::StatusOr<internal::Document> MakeDocument(Console& console) override {
    PMUKIT_ASSIGN_OR_RETURN(const std::optional<double> percent, ParseLimit(limit_));
    if (percent && runs_ == 1) return WrongUsage("--fail-above needs at least two --runs");
    const std::array<std::string, 2> commands = {commands_[0].value_or(""),
                                                 commands_[1].value_or("")};
    for (const std::string& command : commands) {
      if (absl::StripAsciiWhitespace(command).empty()) return WrongUsage("a command is empty");
    }
    PMUKIT_ASSIGN_OR_RETURN(options_, grouping_.ParseForDiff());
    PMUKIT_ASSIGN_OR_RETURN(chosen_, selection_.Parse());
    PMUKIT_ASSIGN_OR_RETURN(machine_, MachineArguments().Probe());

    std::vector<Lap> laps;
    while (runs_ ? laps.size() < *runs_ : !IsFirm(laps)) {
      console.ShowProgress(absl::StrCat("Run ", laps.size() + 1, " of each"));
      Lap& lap = laps.emplace_back();
      for (const size_t side : {0, 1}) {
        PMUKIT_ASSIGN_OR_RETURN(const RecordedRun run, TimeCommand(commands[side], [this](int pid) {
                                  return WordsFor(pid);
                                }));
        lap[side] = run.times;
        if (recorded_.ok()) recorded_ = Analyse(run, side);
      }
    }
    PMUKIT_ASSIGN_OR_RETURN(std::optional<internal::Document> diff, DiffOfRuns(console));
    if (percent) Judge(SpeedupOf(laps, &ibs::internal::TimedRun::wall_seconds), *percent, console);
    return DocumentOf(commands, laps, std::move(diff));
  }

  absl::StatusOr<std::vector<std::string>> WordsFor(int pid) {
    PMUKIT_RETURN_IF_ERROR(recorded_);
    ibs::Recording recording = {.software_clock = true,
                                .perf_options = {"--no-buildid-cache"},
                                .command = {"cat"},
                                .pids = {static_cast<uint64_t>(pid)},
                                .output = "/proc/self/fd/3"};
    // Watching for BPF programs would make perf linger for a second.
    if (machine_.perf_version >= std::pair(5, 2))
      recording.perf_options.emplace_back("--no-bpf-event");
    if (options_.children) recording.call_graph = "fp";
    const auto try_once = [&](const std::string& path, const std::vector<std::string>& words) {
      if (!trials_.contains(words)) trials_[words] = MachineArguments().Trial()(path, words);
      return trials_[words];
    };
    PMUKIT_ASSIGN_OR_RETURN(ibs::PerfCommand perf, PerfCommandFor(recording, machine_, try_once));
    perf.words.front() = machine_.perf;
    return std::move(perf.words);
  }

  absl::Status Analyse(const RecordedRun& run, size_t side) {
    PMUKIT_RETURN_IF_ERROR(run.capture.status());
    PMUKIT_ASSIGN_OR_RETURN(
        Input input, Input::Open(absl::StrCat("/proc/self/fd/", run.capture->file.number())));
    input.Rename(
        absl::StrCat("run ", analyses_[side].size() + 1, side == 0 ? " before" : " after"));
    PMUKIT_ASSIGN_OR_RETURN(ibs::perfdata::Reader reader,
                            ibs::perfdata::Reader::Open(std::move(input)));
    ibs::Capture capture(std::move(reader));
    return analyses_[side].emplace_back(DiffQueries(options_), chosen_).Add(capture);
  }

  // The times stand even without it, and JSON then has the keys of an empty one.
  absl::StatusOr<std::optional<internal::Document>> DiffOfRuns(Console& console) {
    absl::StatusOr<ibs::Diff> diff =
        recorded_.ok() ? Compare(analyses_[0], analyses_[1], options_) : recorded_;
    if (!diff.ok()) {
      console.Warn(
          {absl::StrCat("it is not known where the time went: ", diff.status().message())});
      if (is_text()) return std::nullopt;
      const ibs::Diff none = {.view = ibs::View::kSamples,
                              .measure = {ibs::Measure::Kind::kPeriod},
                              .runs_before = 0,
                              .runs_after = 0,
                              .is_comparable = false};
      return ibs::internal::DocumentOf(none, 0, false);
    }
    internal::Diagnostics diagnostics;
    for (const std::vector<ibs::Analysis>& side : analyses_) {
      for (const ibs::Analysis& analysis : side) diagnostics.Merge(analysis.diagnostics());
    }
    PMUKIT_RETURN_IF_ERROR(selection_.Finish(diagnostics, console));
    console.Warn(diff->warnings);
    if (is_text() && !top_) {
      const double least =
          kLeastShown * std::max(diff->total.before, diff->total.after).value_or(0);
      std::erase_if(diff->groups, [&](const ibs::Change& one) {
        return std::max(one.before, one.after) < least;
      });
    }
    const size_t top = top_.value_or(is_text() ? kTopOfText : 0);
    return ibs::internal::DocumentOf(*diff, top == 0 ? SIZE_MAX : top, is_text());
  }

  static void Judge(const ibs::internal::Speedup& wall, double percent, Console& console) {
    if (!wall.is_significant() || wall.high.value_or(1) * (1 + (percent / 100)) >= 1) return;
    console.MarkFailed();
    PrintMessage("error", absl::StrFormat(
                              "the second command takes %.1f%% longer, and surely more than %g%%",
                              100 * ((1 / wall.ratio) - 1), percent));
  }

  std::array<std::optional<std::string>, 2> commands_;
  std::optional<uint64_t> runs_;
  std::optional<std::string> limit_;
  std::optional<uint64_t> top_;
  GroupingArguments grouping_;
  SelectionArguments selection_;

  ibs::DiffOptions options_;
  ibs::Selection chosen_;
  ibs::Machine machine_;
  std::map<std::vector<std::string>, ibs::PerfOutcome> trials_;
  absl::Status recorded_;  // After a failure, runs are only timed.
  std::array<std::vector<ibs::Analysis>, 2> analyses_;
};

}  // namespace

Verb IbsRaceVerb() {
  return {"race", "Time two commands in turn, and say which is faster and where the time went",
          "'./before 1000' './after 1000' --fail-above 5", std::make_shared<RaceCommand>()};
}

}  // namespace pmukit::cli
