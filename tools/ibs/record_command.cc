#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <iomanip>
#include <memory>
#include <optional>
#include <sstream>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/common/text/quote.h"
#include "pmukit/ibs/family.h"
#include "pmukit/ibs/heap/log_reader.h"
#include "pmukit/ibs/record/heap_log.h"
#include "pmukit/ibs/record/own_processes.h"
#include "pmukit/ibs/record/perf_command.h"
#include "pmukit/ibs/summary.h"
#include "pmukit/tools/cli/child.h"
#include "pmukit/tools/cli/command.h"
#include "pmukit/tools/ibs/capture_file.h"
#include "pmukit/tools/ibs/commands.h"
#include "pmukit/tools/ibs/machine_arguments.h"
#include "pmukit/tools/ibs/request_arguments.h"
#include "pmukit/tools/ibs/run_perf.h"

namespace pmukit::cli {
namespace {

// With these, the capture would not be where `record` looks for it.
bool MovesTheCapture(std::string_view word) {
  const std::string_view name = word.substr(0, word.find('='));
  return word.starts_with("-o") || name == "--output" || name == "--timestamp-filename" ||
         name.starts_with("--switch-output");
}

// The options that `record` only passes on to perf.
class PerfArguments {
 public:
  void Declare(Arguments& arguments) {
    arguments.Add({"-m,--mmap-pages", "The size of perf's buffers, such as 1024 or 16M", "PAGES"},
                  pages_);
    arguments.AddWithOptionalValue(
        {"-z,--compression-level", "Have perf compress the capture", "[LEVEL]"}, compression_);
    arguments.AddWithOptionalValue(
        {"--threads", "Have perf write a directory, with a thread for each CPU or as SPEC says",
         "[SPEC]"},
        threads_);
    arguments.Add({"--perf-option,--perf-options",
                   "Further options of 'perf record', as in --perf-option='--delay 500'", "WORDS"},
                  others_);
  }

  absl::StatusOr<std::vector<std::string>> Words() const {
    std::vector<std::string> words;
    if (pages_) words.insert(words.end(), {"-m", *pages_});
    if (compression_)
      words.push_back(compression_->empty() ? "-z" : "--compression-level=" + *compression_);
    if (threads_) words.push_back(threads_->empty() ? "--threads" : "--threads=" + *threads_);
    for (const std::string& text : others_) {
      std::istringstream stream(text);
      for (std::string word; stream >> std::quoted(word);) {
        if (MovesTheCapture(word)) {
          return WrongUsage(absl::StrCat("--perf-option: ", word,
                                         " would rename the capture, which only -o may"));
        }
        words.push_back(word);
      }
    }
    return words;
  }

 private:
  std::optional<std::string> pages_;
  std::optional<std::string> compression_;
  std::optional<std::string> threads_;
  std::vector<std::string> others_;
};

namespace fs = std::filesystem;

constexpr int kNotFoundStatus = 127;  // As in a shell.
constexpr size_t kAutoPmu = 2;        // The choice after those of ibs::Pmu.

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
    arguments.AddChoice({"--pmu",
                         "Sample micro-ops or instruction fetches; auto is op, or the software "
                         "clock where there is no IBS"},
                        {"op", "fetch", "auto"}, pmu_);
    arguments.Add({"-c,--period",
                   "Ops, cycles, fetches or the clock's nanoseconds between samples (default: "
                   "250000, or 1000000 for the clock, or more if the kernel limits the rate)",
                   "N"},
                  recording_.period);
    options_.Declare(arguments);
    arguments.Add(
        {"--count-cycles", "op: count cycles, and not ops with a software clock beside them"},
        recording_.count_cycles);
    arguments.Add({"--software-clock",
                   "Sample with a timer and NOT with IBS (default where there is no IBS)"},
                  recording_.software_clock);
    arguments.Add({"--heap", "Also log the command's allocations, for --by allocation"}, heap_);
    perf_options_.Declare(arguments);
    arguments.Add({"--dry-run", "Print perf's command line, and neither try nor record anything"},
                  dry_run_);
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
    const ibs::Recording wanted = WithHeapLog(console);
    PMUKIT_ASSIGN_OR_RETURN(
        const ibs::PerfCommand perf,
        PerfCommandFor(wanted, machine, dry_run_ ? ibs::PerfRunner() : machine_.Trial()));
    console.Warn(perf.notes);
    if (dry_run_) return console.Write(ShellLine(perf.words) + "\n");
    if (recording_.command.empty()) return Record(machine.perf, perf, {}, console);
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
    return Record(machine.perf, perf, wanted.command, console);
  }

  absl::Status Complete() {
    if (recording_.whole_machine && !recording_.pids.empty())
      return WrongUsage("give --pid or --all-cpus, and not both");
    if (output_ == "-" || output_ == "") return WrongUsage("-o needs the name of a file");
    recording_.request =
        options_.RequestOf(pmu_ != kAutoPmu ? static_cast<ibs::Pmu>(pmu_) : ibs::Pmu::kOp, 0);
    recording_.needs_ibs = pmu_ != kAutoPmu || cpu_;
    if (recording_.count_cycles && recording_.request.cnt_ctl)
      return WrongUsage("give --count-cycles or --cnt-ctl, and not both");
    recording_.call_graph = call_graph_.value_or(frame_pointers_ ? "fp" : "");
    recording_.output = output_.value_or(recording_.output);
    // A shell completes the name of a directory capture with a slash.
    while (recording_.output.size() > 1 && recording_.output.ends_with('/'))
      recording_.output.pop_back();
    PMUKIT_ASSIGN_OR_RETURN(recording_.perf_options, perf_options_.Words());
    return heap_ ? PlanHeapLog() : absl::OkStatus();
  }

  absl::Status PlanHeapLog() {
    if (recording_.command.empty() || !recording_.pids.empty())
      return WrongUsage("--heap must start the program itself; give it after --, and no --pid");
    if (recording_.request.pmu == ibs::Pmu::kFetch)
      return WrongUsage("--heap names data, which --pmu fetch does not sample");
    PMUKIT_ASSIGN_OR_RETURN(heap_log_, ibs::internal::HeapLog::For(recording_, "/proc/self/exe"));
    return absl::OkStatus();
  }

  ibs::Recording WithHeapLog(Console& console) const {
    if (!heap_log_) return recording_;
    if (dry_run_ && heap_log_->needs_this_process())
      console.Warn({"only pmukit can run this line, since its folder's name has a space, : or $"});
    const char* const preloaded = std::getenv("LD_PRELOAD");
    return heap_log_->AddTo(recording_, preloaded != nullptr ? preloaded : "");
  }

  absl::Status Record(const std::string& perf_path, const ibs::PerfCommand& perf,
                      const std::vector<std::string>& command, Console& console) {
    const std::string& path = recording_.output;
    PMUKIT_ASSIGN_OR_RETURN(const std::optional<std::string> earlier, MoveAside(path));
    if (earlier) PrintMessage("note", absl::StrCat("the earlier ", path, " is now ", *earlier));
    if (recording_.command.empty()) PrintMessage("note", "recording; press Ctrl-C to end");
    const absl::Status created = heap_log_ ? heap_log_->Create() : absl::OkStatus();
    const absl::StatusOr<EndedChild> child =
        created.ok() ? RunPerf(perf_path, perf.words, command) : created;
    const bool has_logged = heap_log_ && heap_log_->Close();
    const absl::Status given = GiveToSudoUser(path);
    const absl::StatusOr<ibs::Summary> summary =
        child.ok() ? SummaryOf(path, console) : child.status();
    if (!summary.ok()) {
      std::error_code failure;
      RemoveIfEmpty(path);
      if (earlier && !fs::exists(path, failure)) Move(*earlier, path).IgnoreError();
      return absl::AbortedError(absl::StrCat(
          "perf wrote no capture that can be read (", summary.status().message(), ")",
          earlier && !fs::exists(*earlier, failure) ? "; the earlier one has its name again" : ""));
    }
    // Without a command, a signal is the usual way to end.
    const bool was_ended = child->status == 128 + SIGINT || child->status == 128 + SIGTERM;
    console.PassOn(recording_.command.empty() && was_ended ? 0 : child->status);
    if (!given.ok()) console.Warn({absl::StrCat("the capture stays root's: ", given.message())});
    if (heap_ && !has_logged) console.Warn({ibs::internal::heap::kNothingLogged});
    std::optional<ibs::OwnProcesses> own;
    if (perf.records_others) {
      PMUKIT_ASSIGN_OR_RETURN(own, FindOwnProcesses(recording_, child->pid));
    }
    Conclude(*summary, perf.software_clock, own, !given.ok(), console);
    return absl::OkStatus();
  }

  // `own` is given if the capture holds more than was asked for.
  void Conclude(const ibs::Summary& summary, bool is_clock,
                const std::optional<ibs::OwnProcesses>& own, bool needs_sudo,
                Console& console) const {
    if (summary.lost != 0) {
      console.Warn({absl::StrCat(
          "the kernel lost ", summary.lost,
          " samples, which biases the rest; record again with a longer --period or a larger -m")});
    }
    if (summary.samples == 0 || (own && own->samples == 0)) {
      return console.Warn({absl::StrCat(
          "there are no samples", own ? " of your processes" : "",
          console.exit_status() == 0 ? "; run for longer, or give a shorter --period" : "")});
    }
    std::vector<std::string> next = {"pmukit", "ibs", "report", recording_.output};
    if (needs_sudo) next.insert(next.begin(), "sudo");
    const uint64_t of_ibs = summary.op_samples + summary.fetch_samples;
    std::string text = absl::StrCat(recording_.output, " has ", is_clock ? summary.samples : of_ibs,
                                    is_clock ? " samples of a software clock" : " IBS samples");
    if (!is_clock && of_ibs != summary.samples) {
      absl::StrAppend(&text, " and ", summary.samples - of_ibs, " others");
    }
    if (own) {
      next.insert(next.end(), own->selection.begin(), own->selection.end());
      text += " of the whole machine";
      if (own->samples) absl::StrAppend(&text, ", and ", *own->samples, " are of your processes");
    }
    absl::StrAppend(&text, ". To see ", own ? "yours" : "them", ", type:\n  ", ShellLine(next));
    if (recording_.request.pmu == ibs::Pmu::kOp) {
      *std::ranges::find(next, "report") = "advise";
      absl::StrAppend(&text, "\nTo see what is worth changing, type:\n  ", ShellLine(next));
    }
    PrintMessage("note", text);
  }

  ibs::Recording recording_;
  RequestArguments options_;
  PerfArguments perf_options_;
  MachineArguments machine_;
  size_t pmu_ = kAutoPmu;
  std::optional<std::string> output_;
  std::optional<std::string> call_graph_;
  std::optional<std::string> cpu_;
  bool frame_pointers_ = false;
  bool dry_run_ = false;
  bool heap_ = false;
  std::optional<ibs::internal::HeapLog> heap_log_;
};

}  // namespace

Verb IbsRecordVerb() {
  return {"record", "Run 'perf record' with the right line for this CPU and kernel",
          "-g -o before.data -- ./program --its-option", std::make_shared<RecordCommand>()};
}

}  // namespace pmukit::cli
