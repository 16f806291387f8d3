// `trace`, `trace-export` and `trace-check`.

#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/numbers.h"
#include "pmukit/aie/family.h"
#include "pmukit/aie/trace/decoding/arrays.h"
#include "pmukit/aie/trace/decoding/trace.h"
#include "pmukit/aie/trace/designs/design_reader.h"
#include "pmukit/aie/trace/reports/export.h"
#include "pmukit/aie/trace/reports/page.h"
#include "pmukit/aie/trace/reports/report.h"
#include "pmukit/aie/trace/reports/summary.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/tools/aie/arguments.h"
#include "pmukit/tools/aie/commands.h"
#include "pmukit/tools/cli/findings.h"

namespace pmukit::cli {
namespace {

using aie::trace::DesignOptions;
using aie::trace::Trace;

constexpr char kDesignForms[] =
    "MLIR, insts.bin, an ELF file of instructions, or XDP's aie_event_runtime_config.json";

// How to read a design.
class DesignArguments {
 public:
  void Declare(Arguments& arguments) {
    arguments.Add({"--device", aie::internal::DeviceNames() + " (default: the design's)", "NAME"},
                  device_);
    arguments.Add({"--sequence", "The runtime sequence to read, if the design has several", "NAME"},
                  sequence_);
  }

  absl::StatusOr<DesignOptions> Options() const {
    DesignOptions options = {.sequence = sequence_};
    if (device_) {
      PMUKIT_ASSIGN_OR_RETURN(const aie::Array array, aie::trace::ParseArray(*device_));
      options.device = array.device;
      if (!array.chip.empty()) options.array = array;
    }
    return options;
  }

 private:
  std::optional<std::string> device_;
  std::optional<std::string> sequence_;
};

// A trace, and what gives it names and time.
class TraceArguments {
 public:
  void Declare(Arguments& arguments) {
    arguments.AddInput({"FILE", "A trace buffer as hex text or raw words, or - for standard input"},
                       path_);
    arguments.AddInput({"--design", std::string("What names the events: ") + kDesignForms, "FILE"},
                       design_path_);
    clock_.Declare(arguments, "the device's usual one");
    arguments.Add(
        {"--column-shift", "The trace's columns less the design's (default: inferred)", "N"},
        shift_);
    design_.Declare(arguments);
  }

  absl::StatusOr<Trace> Open(Console& console, aie::trace::TraceOptions options = {}) const {
    PMUKIT_ASSIGN_OR_RETURN(options.clock_mhz, clock_.Megahertz());
    if (shift_ && !(absl::SimpleAtoi(*shift_, &options.column_shift.emplace()) &&
                    *options.column_shift >= -127 && *options.column_shift <= 127)) {
      return WrongUsage("--column-shift must be a whole number from -127 to 127");
    }
    PMUKIT_ASSIGN_OR_RETURN(const DesignOptions design_options, design_.Options());
    options.device = design_options.device;
    options.array = design_options.array;
    if (design_path_) {
      PMUKIT_ASSIGN_OR_RETURN(Input design, Input::Open(*design_path_));
      PMUKIT_ASSIGN_OR_RETURN(options.design,
                              aie::trace::ReadDesign(std::move(design), design_options));
    } else if (shift_ || design_options.sequence) {
      return WrongUsage("--column-shift and --sequence need --design");
    }
    options.progress = [&console](uint64_t done, uint64_t total) { console.Progress(done, total); };
    PMUKIT_ASSIGN_OR_RETURN(Input input, Input::Open(path_));
    return Trace::Open(std::move(input), std::move(options));
  }

 private:
  std::string path_;
  std::optional<std::string> design_path_;
  ClockArgument clock_;
  std::optional<std::string> shift_;
  DesignArguments design_;
};

class SummaryCommand final : public ReportCommand {
  void DeclareOwn(Arguments& arguments) override {
    arguments_.Declare(arguments);
    arguments.Add({"--host-time-us",
                   "The time that the host measured for the run, to be divided into its parts",
                   "MICROSECONDS"},
                  host_time_);
    arguments.AddPage({"--html", "Also write a page with a timeline that zooms", "FILE"}, html_);
  }

  absl::StatusOr<internal::Document> MakeDocument(Console& console) override {
    aie::trace::TraceOptions options;
    if (host_time_ && !(absl::SimpleAtod(*host_time_, &options.host_time_us.emplace()) &&
                        options.host_time_us > 0 && options.host_time_us <= 1e12)) {
      return WrongUsage("--host-time-us must be a number above 0, and at most 10^12");
    }
    PMUKIT_ASSIGN_OR_RETURN(Trace opened, arguments_.Open(console, std::move(options)));
    const Trace& trace = trace_.emplace(std::move(opened));
    summary_ = Summarize(trace);
    console.Warn(summary_.warnings);
    if (is_csv() && !trace.options().clock_mhz)
      console.Warn({aie::internal::AssumedClockWarning(trace.clock_mhz())});
    if (html_) {
      PMUKIT_RETURN_IF_ERROR(console.WritePage(aie::trace::internal::PageOf(
          trace, summary_, "AI Engine trace: " + trace.buffer().name())));
    }
    return aie::trace::internal::DocumentOf(trace, summary_);
  }

  TraceArguments arguments_;
  std::optional<std::string> host_time_;
  bool html_ = false;
  // The document reads these while it is written.
  std::optional<Trace> trace_;
  aie::trace::Summary summary_;
};

class ExportCommand final : public Command {
  void Declare(Arguments& arguments) override {
    trace_.Declare(arguments);
    // In the order of ExportFormat.
    arguments.AddChoice(
        {"--format",
         "JSON for Perfetto in true time, CSV of spans, or the JSON of mlir-aie's parser"},
        {"perfetto", "csv", "mlir-aie"}, format_);
  }

  absl::Status Run(Console& console) override {
    PMUKIT_ASSIGN_OR_RETURN(const Trace trace, trace_.Open(console));
    PMUKIT_ASSIGN_OR_RETURN(const std::vector<std::string> warnings,
                            Export(trace, static_cast<aie::trace::ExportFormat>(format_),
                                   [&](std::string_view text) { return console.Write(text); }));
    console.Warn(warnings);
    return absl::OkStatus();
  }

  TraceArguments trace_;
  size_t format_ = 0;
};

class DesignCheckCommand final : public ReportCommand {
  void DeclareOwn(Arguments& arguments) override {
    arguments.AddInput({"DESIGN", kDesignForms}, path_);
    design_.Declare(arguments);
  }

  absl::StatusOr<internal::Document> MakeDocument(Console& console) override {
    PMUKIT_ASSIGN_OR_RETURN(const DesignOptions options, design_.Options());
    PMUKIT_ASSIGN_OR_RETURN(Input input, Input::Open(path_));
    const std::string name = input.name();
    PMUKIT_ASSIGN_OR_RETURN(const std::vector<Finding> findings,
                            aie::trace::CheckDesign(std::move(input), options));
    return FindingsDocument(name, findings, console);
  }

  std::string path_;
  DesignArguments design_;
};

}  // namespace

Verb AieTraceVerb() {
  return {"trace", "Say where the cycles of a hardware trace went",
          "trace.txt --design aie.mlir --html trace.html", std::make_shared<SummaryCommand>()};
}

Verb AieTraceExportVerb() {
  return {"trace-export", "Write a hardware trace for Perfetto, as CSV, or as mlir-aie's JSON",
          "trace.txt --design aie.mlir --clock-mhz 1800 -o trace.json",
          std::make_shared<ExportCommand>()};
}

Verb AieTraceCheckVerb() {
  return {"trace-check", "Fail if a design's trace would be empty or misleading", "aie.mlir",
          std::make_shared<DesignCheckCommand>()};
}

}  // namespace pmukit::cli
