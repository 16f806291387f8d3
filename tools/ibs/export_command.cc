#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/common/text/quote.h"
#include "pmukit/ibs/export/export.h"
#include "pmukit/ibs/export/parquet_schema.h"
#include "pmukit/tools/ibs/capture_arguments.h"
#include "pmukit/tools/ibs/commands.h"
#include "pmukit/tools/ibs/selection_arguments.h"

namespace pmukit::cli {
namespace {

absl::StatusOr<ibs::ParquetOptions::Label> ParseLabel(std::string_view text) {
  const size_t equals = text.find('=');
  if (equals == std::string_view::npos) {
    return WrongUsage(absl::StrCat("--label: ", internal::Quoted(text),
                                   " is not KEY=VALUE, as in service=search"));
  }
  return ibs::ParquetOptions::Label{
      .key = std::string(absl::StripAsciiWhitespace(text.substr(0, equals))),
      .value = std::string(absl::StripAsciiWhitespace(text.substr(equals + 1)))};
}

class ExportCommand final : public Command {
  enum Format : uint8_t { kCsv, kJsonLines, kParquet, kPprof, kFolded };

  void Declare(Arguments& arguments) override {
    capture_.Declare(arguments);
    arguments.AddChoice({"--format", "A row for each sample, or call stacks"},
                        {"csv", "jsonl", "parquet", "pprof", "folded"}, format_);
    arguments.AddChoice({"--weight", "What a stack's number is; latency is cycles of miss latency"},
                        {"samples", "latency"}, weight_);
    arguments.Add(
        {"--data",
         "Add the mapping, variable, type, member, array and allocation that a sample touched"},
        with_data_);
    arguments.Add({"--call-chain", "In parquet, add the functions on each sample's stack"},
                  with_call_chain_);
    arguments.Add({"--label", "In parquet, add a column with this text; can repeat", "KEY=VALUE"},
                  labels_);
    selection_.Declare(arguments);
    capture_.DeclareWork(arguments);
  }

  absl::Status Run(Console& console) override {
    PMUKIT_RETURN_IF_ERROR(CheckOptionsSuitFormat(console));
    if (format_ != kParquet && console.output_name().ends_with(".parquet")) {
      console.Warn({"the output is named .parquet, but is no Parquet without --format parquet"});
    }
    PMUKIT_ASSIGN_OR_RETURN(const ibs::ParquetOptions parquet, ParseParquetOptions(console));
    PMUKIT_ASSIGN_OR_RETURN(ibs::Selection selection, selection_.Parse());
    selection.jobs = capture_.jobs();
    PMUKIT_ASSIGN_OR_RETURN(
        ibs::Capture capture,
        capture_.Open(console, {.sort_samples = has_rows() || selection_.needs_sorted_samples()}));
    absl::Status status = Export(capture, selection, parquet, console);
    status.Update(selection_.Finish(WarningsOf(capture), console));
    return status;
  }

  bool has_rows() const { return format_ < kPprof; }

  absl::Status CheckOptionsSuitFormat(const Console& console) const {
    if ((format_ == kPprof || format_ == kParquet) && console.output_is_terminal()) {
      return WrongUsage(absl::StrCat(format_ == kPprof ? "a pprof profile" : "a Parquet file",
                                     " is binary; give -o FILE"));
    }
    if (has_rows() && weight_ != 0) {
      return WrongUsage("--weight is for pprof and folded; rows have the column dc_miss_lat");
    }
    if (!has_rows() && with_data_) return WrongUsage("--data is for csv, jsonl and parquet");
    if (format_ != kParquet && with_call_chain_) return WrongUsage("--call-chain is for parquet");
    if (format_ != kParquet && !labels_.empty()) return WrongUsage("--label is for parquet");
    return absl::OkStatus();
  }

  absl::StatusOr<ibs::ParquetOptions> ParseParquetOptions(Console& console) const {
    ibs::ParquetOptions options = {.data = with_data_, .call_chain = with_call_chain_};
    for (const std::string& text : labels_) {
      PMUKIT_ASSIGN_OR_RETURN(options.labels.emplace_back(), ParseLabel(text));
    }
    if (const absl::Status status = ibs::internal::CheckLabels(options); !status.ok()) {
      return WrongUsage(status.message());
    }
    for (const ibs::ParquetOptions::Label& label : options.labels) {
      if (!label.value.empty()) continue;
      console.Warn({absl::StrCat("the label ", internal::Quoted(label.key),
                                 " has no value, so its column is null")});
    }
    return options;
  }

  absl::Status Export(ibs::Capture& capture, const ibs::Selection& selection,
                      const ibs::ParquetOptions& parquet, Console& console) const {
    const auto write = [&](std::string_view text) { return console.Write(text); };
    if (format_ == kParquet) return ExportParquet(capture, selection, parquet, write).status();
    const auto export_rows = with_data_ ? ibs::ExportRowsWithData : ibs::ExportRows;
    return has_rows()
               ? export_rows(capture, selection, static_cast<ibs::RowFormat>(format_), write)
               : ExportStacks(capture, selection, static_cast<ibs::StackFormat>(format_ - kPprof),
                              static_cast<ibs::StackWeight>(weight_), write);
  }

  CaptureArguments capture_;
  SelectionArguments selection_;
  size_t format_ = kCsv;
  size_t weight_ = 0;
  bool with_data_ = false;
  bool with_call_chain_ = false;
  std::vector<std::string> labels_;
};

}  // namespace

Verb IbsExportVerb() {
  return {"export", "Write samples for DuckDB, Spark, pprof or a flame graph",
          "perf.data --format folded --weight latency", std::make_shared<ExportCommand>()};
}

}  // namespace pmukit::cli
