#include <csignal>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/common/text/quote.h"
#include "pmukit/ibs/family.h"
#include "pmukit/ibs/record/perf_command.h"
#include "pmukit/ibs/summary.h"
#include "pmukit/tools/cli/child.h"
#include "pmukit/tools/ibs/commands.h"
#include "pmukit/tools/ibs/machine_arguments.h"
#include "pmukit/tools/ibs/request_arguments.h"

namespace pmukit::cli {
namespace {

namespace fs = std::filesystem;

constexpr uint64_t kUsualPeriod = 250'000;
constexpr int kNotFoundStatus = 127;  // As in a shell.

// Moves an earlier capture to a name that is free, since perf keeps only the last one. Returns that
// name.
absl::StatusOr<std::optional<std::string>> MoveAside(const std::string& path) {
  std::error_code failure;
  if (!fs::exists(fs::symlink_status(path, failure))) return std::nullopt;
  if (!fs::is_regular_file(path, failure))
    return WrongUsage(absl::StrCat("-o: ", path, " is there, and is no ordinary file"));
  std::string free = path + ".old";
  for (int i = 2; fs::exists(fs::symlink_status(free, failure)); ++i)
    free = absl::StrCat(path, ".old.", i);
  fs::rename(path, free, failure);
  if (failure) return absl::ErrnoToStatus(failure.value(), path);
  return free;
}

absl::StatusOr<ibs::Summary> SummaryOf(const std::string& path, Console& console) {
  PMUKIT_ASSIGN_OR_RETURN(ibs::perfdata::Reader reader,
                          ibs::perfdata::Reader::Open(path, {.time_order = false}));
  ibs::Capture capture(std::move(reader));
  absl::StatusOr<ibs::Summary> summary = Summarize(capture);
  console.Warn(capture.warnings());
  return summary;
}

class RecordCommand final : public Command {
  void Declare(Arguments& arguments) override {
    arguments.AddProgram(
        {"COMMAND",
         "After --, the program to run and record. Without one, Ctrl-C ends the recording"},
        recording_.command);
    arguments.Add({"-o,--output",
                   "The capture to write; an earlier one is kept (default: perf.data)", "FILE"},
                  output_);
    arguments.AddList({"-p,--pid", "Record these running processes", "LIST"}, recording_.pids);
    arguments.Add({"-a,--all-cpus", "Record the whole machine, even with a command"},
                  recording_.whole_machine);
    arguments.Add({"-g", "Record call chains, by frame pointers"}, frame_pointers_);
    arguments.Add(
        {"--call-graph", "Record call chains as perf's option does, such as dwarf", "METHOD"},
        call_graph_);
    arguments.AddChoice({"--pmu", "Sample micro-ops or instruction fetches"}, {"op", "fetch"},
                        pmu_);
    arguments.Add(
        {"-c,--period",
         "Cycles, ops, fetches or the clock's nanoseconds between samples (default: 250000)", "N"},
        period_);
    options_.Declare(arguments);
    arguments.Add(
        {"--software-clock", "Sample with a timer and NOT with IBS, which works on any machine"},
        recording_.software_clock);
    arguments.Add({"--dry-run", "Print perf's command line, and run nothing"}, dry_run_);
    arguments.Add({"--cpu", "The generation, such as zen4 (default: this machine's)", "NAME"},
                  cpu_);
    machine_.Declare(arguments);
  }

  absl::Status Run(Console& console) override {
    PMUKIT_RETURN_IF_ERROR(Complete());
    PMUKIT_ASSIGN_OR_RETURN(ibs::Machine machine, machine_.Probe());
    if (cpu_) {
      PMUKIT_ASSIGN_OR_RETURN(machine.generation, ibs::ParseGeneration(*cpu_));
    }
    PMUKIT_ASSIGN_OR_RETURN(const ibs::PerfCommand perf, PerfCommandFor(recording_, machine));
    console.Warn(perf.notes);
    if (recording_.software_clock) {
      console.Warn(
          {"this samples with a software clock, and not with IBS: it shows where time goes, but no "
           "misses or latencies"});
    }
    if (dry_run_) return console.Write(ShellLine(perf.words) + "\n");
    if (recording_.command.empty()) return Record(machine.perf, perf.words, console);
    const std::string program =
        ibs::internal::FindProgram(recording_.command.front(), SearchPath());
    if (program.empty()) {
      PrintMessage("error",
                   absl::StrCat("there is no program ",
                                internal::Quoted(recording_.command.front()), " that may be run"));
      console.PassOn(kNotFoundStatus);
      return absl::OkStatus();
    }
    if (std::error_code ignored; fs::equivalent(program, recording_.output, ignored))
      return WrongUsage("-o names the program itself");
    return Record(machine.perf, perf.words, console);
  }

  absl::Status Complete() {
    if (recording_.whole_machine && !recording_.pids.empty())
      return WrongUsage("give --pid or --all-cpus, and not both");
    if (output_ == "-" || output_ == "") return WrongUsage("-o needs the name of a file");
    recording_.request =
        options_.RequestOf(static_cast<ibs::Pmu>(pmu_), period_.value_or(kUsualPeriod));
    recording_.call_graph = call_graph_.value_or(frame_pointers_ ? "fp" : "");
    recording_.output = output_.value_or(recording_.output);
    return absl::OkStatus();
  }

  absl::Status Record(const std::string& perf, const std::vector<std::string>& words,
                      Console& console) const {
    const std::string& path = recording_.output;
    PMUKIT_ASSIGN_OR_RETURN(const std::optional<std::string> earlier, MoveAside(path));
    if (earlier) PrintMessage("note", absl::StrCat("the earlier ", path, " is now ", *earlier));
    if (recording_.command.empty()) PrintMessage("note", "recording; press Ctrl-C to end");
    const absl::StatusOr<int> status = RunChild(perf, words);
    const absl::StatusOr<ibs::Summary> summary =
        status.ok() ? SummaryOf(path, console) : status.status();
    if (!summary.ok()) {
      std::error_code failure;
      if (fs::file_size(path, failure) == 0) fs::remove(path, failure);
      if (earlier && !fs::exists(path, failure)) fs::rename(*earlier, path, failure);
      return absl::AbortedError(absl::StrCat(
          "perf wrote no capture that can be read (", summary.status().message(), ")",
          earlier && !fs::exists(*earlier, failure) ? "; the earlier one has its name again" : ""));
    }
    // Without a command, a signal is the usual way to end.
    console.PassOn(recording_.command.empty() &&
                           (*status == 128 + SIGINT || *status == 128 + SIGTERM)
                       ? 0
                       : *status);
    Conclude(*summary, console);
    return absl::OkStatus();
  }

  void Conclude(const ibs::Summary& summary, Console& console) const {
    if (summary.lost != 0) {
      console.Warn(
          {absl::StrCat("the kernel lost ", summary.lost,
                        " samples, which biases the rest; record again with a longer --period")});
    }
    if (summary.samples == 0) {
      return console.Warn({console.exit_status() == 0
                               ? "there are no samples; run for longer, or give a shorter --period"
                               : "there are no samples"});
    }
    PrintMessage("note", absl::StrCat(recording_.output, " has ", summary.samples,
                                      recording_.software_clock ? " samples of a software clock"
                                                                : " IBS samples",
                                      ". To see them, type:\n  ",
                                      ShellLine({"pmukit", "ibs", "report", recording_.output})));
  }

  ibs::Recording recording_;
  RequestArguments options_;
  MachineArguments machine_;
  size_t pmu_ = 0;
  std::optional<uint64_t> period_;
  std::optional<std::string> output_;
  std::optional<std::string> call_graph_;
  std::optional<std::string> cpu_;
  bool frame_pointers_ = false;
  bool dry_run_ = false;
};

}  // namespace

Verb IbsRecordVerb() {
  return {"record", "Run 'perf record' with the right line for this CPU and kernel",
          "-g -o before.data -- ./program --its-option", std::make_shared<RecordCommand>()};
}

}  // namespace pmukit::cli
