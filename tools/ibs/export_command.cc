#include <memory>
#include <utility>

#include "pmukit/common/base/status_macros.h"
#include "pmukit/ibs/analysis/export.h"
#include "pmukit/tools/ibs/capture_arguments.h"
#include "pmukit/tools/ibs/commands.h"
#include "pmukit/tools/ibs/selection_arguments.h"

namespace pmukit::cli {
namespace {

class ExportCommand final : public Command {
  enum Format : uint8_t { kCsv, kJsonLines, kPprof, kFolded };

  void Declare(Arguments& arguments) override {
    capture_.Declare(arguments);
    arguments.AddChoice({"--format", "A row for each sample, or call stacks"},
                        {"csv", "jsonl", "pprof", "folded"}, format_);
    arguments.AddChoice({"--weight", "What a stack's number is; latency is cycles of miss latency"},
                        {"samples", "latency"}, weight_);
    arguments.Add({"--data", "Add the mapping, variable, type and member that a sample touched"},
                  with_data_);
    selection_.Declare(arguments);
    capture_.DeclareWork(arguments);
  }

  absl::Status Run(Console& console) override {
    if (format_ == kPprof && console.output_is_terminal()) {
      return WrongUsage("a pprof profile is binary; give -o FILE");
    }
    if (format_ <= kJsonLines && weight_ != 0) {
      return WrongUsage("--weight is for pprof and folded; rows have the column dc_miss_lat");
    }
    if (format_ > kJsonLines && with_data_) return WrongUsage("--data is for csv and jsonl");
    PMUKIT_ASSIGN_OR_RETURN(ibs::Selection selection, selection_.Parse());
    selection.jobs = capture_.jobs();
    PMUKIT_ASSIGN_OR_RETURN(
        ibs::Capture capture,
        capture_.Open(
            console, {.sort_samples = format_ <= kJsonLines || selection_.needs_sorted_samples()}));
    const size_t header_pieces = format_ == kCsv ? 1 : 0;
    size_t pieces = 0;
    const auto write = [&](std::string_view text) {
      pieces += !text.empty();
      return console.Write(text);
    };
    const auto export_rows = with_data_ ? ibs::ExportRowsWithData : ibs::ExportRows;
    absl::Status status =
        format_ <= kJsonLines
            ? export_rows(capture, selection, static_cast<ibs::RowFormat>(format_), write)
            : ExportStacks(capture, selection, static_cast<ibs::StackFormat>(format_ - kPprof),
                           static_cast<ibs::StackWeight>(weight_), write);
    if (pieces == header_pieces && status.ok()) {
      console.Warn({"no sample passes the filters, or none has that weight"});
    }
    WarnOfCapture(capture, console);
    status.Update(selection_.FinishSymbols(console));
    return status;
  }

  CaptureArguments capture_;
  SelectionArguments selection_;
  size_t format_ = kCsv;
  size_t weight_ = 0;
  bool with_data_ = false;
};

}  // namespace

Verb IbsExportVerb() {
  return {"export", "Write samples for DuckDB, pprof or a flame graph",
          "perf.data --format folded --weight latency", std::make_shared<ExportCommand>()};
}

}  // namespace pmukit::cli
