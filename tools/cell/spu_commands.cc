// `spu-interval` and `spu-trace`.

#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "pmukit/cell/spu_interval.h"
#include "pmukit/cell/spu_trace.h"
#include "pmukit/cell/trace_file.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/common/text/numbers.h"
#include "pmukit/tools/cell/commands.h"

namespace pmukit::cli {
namespace {

using internal::Cell;
using internal::Document;
using internal::Hex;

class IntervalCommand final : public ReportCommand {
  void DeclareOwn(Arguments& arguments) override {
    arguments.Add({"N", "The cycles wanted between two samples", "", true}, count_);
  }

  absl::StatusOr<Document> MakeDocument(Console& console) override {
    if (count_ == 0) return absl::InvalidArgumentError("an interval is at least 1 cycle");
    const cell::SpuInterval interval = cell::SpuIntervalFor(*count_);
    if (interval.cycles < *count_) {
      console.Warn({absl::StrCat("the longest interval is ", interval.cycles, " cycles")});
    }
    return Document{{{"interval", "Interval", interval.cycles, "cycles"},
                     {"lfsr", "LFSR", Hex(interval.lfsr, 24)},
                     {"firmware_argument", "For firmware", Hex(interval.firmware_argument(), 32)}}};
  }

  std::optional<uint64_t> count_;
};

class TraceCommand final : public ReportCommand {
  void DeclareOwn(Arguments& arguments) override {
    arguments.AddInput({"FILE", "Records of the trace buffer, or - for standard input"}, path_);
    arguments.AddChoice({"--mode", "What was sampled: SPU_CYCLES, or an SPU event"},
                        {"cycles", "event"}, mode_);
    arguments.AddChoice({"--encoding", "auto tells hex from big-endian binary"},
                        {"auto", "hex", "big-endian", "little-endian"}, encoding_);
    arguments.Add({"--top", "Only the N most frequent addresses of each SPU; 0 is all", "N"}, top_);
  }

  absl::StatusOr<Document> MakeDocument(Console& console) override {
    const auto mode = static_cast<cell::TraceMode>(mode_);
    PMUKIT_ASSIGN_OR_RETURN(Input input, Input::Open(path_));
    const std::optional<uint64_t> size = input.size();
    cell::PcHistogram histogram(mode);
    PMUKIT_ASSIGN_OR_RETURN(const auto warnings,
                            ReadTrace(std::move(input), static_cast<cell::TraceEncoding>(encoding_),
                                      [&](std::span<const cell::TraceRecord> records) {
                                        histogram.Add(records);
                                        console.Progress(
                                            histogram.records() * sizeof(cell::TraceRecord), size);
                                      }));
    console.Warn(warnings);
    if (histogram.records() == 0) console.Warn({"the trace holds no record"});
    internal::Table table = {"histogram",
                             {{"spu", "SPU"},
                              {"pc", "PC"},
                              {"samples", "Samples"},
                              {"share", "Share", internal::Column::Style::kPercent}}};
    uint64_t shown[8] = {};
    for (const auto [spu, pc, count] : histogram.Bars()) {
      if (top_ > 0 && ++shown[spu] > top_) continue;
      table.rows.push_back({mode == cell::TraceMode::kCycles ? spu : Cell(), Hex(pc, 18), count,
                            count / static_cast<double>(histogram.records())});
    }
    return Document{{{"records", "Records", histogram.records()}}, {std::move(table)}, "histogram"};
  }

  std::string path_;
  size_t mode_ = 0;
  size_t encoding_ = 0;
  std::optional<uint64_t> top_;
};

}  // namespace

Verb CellSpuIntervalVerb() {
  return {"spu-interval", "Give the real interval of SPU_CYCLES, and its LFSR value", "100000",
          std::make_shared<IntervalCommand>()};
}

Verb CellSpuTraceVerb() {
  return {"spu-trace", "Count the program counters of each SPU in a trace",
          "--top 3 examples/synthetic-spu-trace.txt", std::make_shared<TraceCommand>()};
}

}  // namespace pmukit::cli
