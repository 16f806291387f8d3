#include <cstdint>
#include <memory>
#include <random>
#include <string>
#include <vector>

#include "benchmark/benchmark.h"
#include "pmukit/bench/hot_path.h"
#include "pmukit/bench/real_code.h"
#include "pmukit/common/base/test_status.h"
#include "pmukit/ibs/analysis/analysis.h"
#include "pmukit/ibs/analysis/export.h"
#include "pmukit/ibs/analysis/report.h"
#include "pmukit/ibs/config.h"
#include "pmukit/ibs/dump.h"
#include "pmukit/ibs/summary.h"
#include "pmukit/ibs/symbols/file_symbols.h"
#include "pmukit/ibs/testing/program.h"
#include "pmukit/ibs/testing/synthetic.h"

namespace pmukit::bench {
namespace {

using namespace ibs;

constexpr size_t kSamples = 100'000;

const std::string& Plain() {
  static const std::string kBytes = test::Synthesize({.samples = kSamples}).Bytes();
  return kBytes;
}

// It has mappings and call chains.
const std::string& Program() {
  static const std::string kBytes = test::RecordProgram(kSamples).Bytes();
  return kBytes;
}

const std::string& Compressed() {
  static const std::string kBytes =
      test::RecordProgram(kSamples).Bytes({.compression = perfdata::test::Compression::kRecord81});
  return kBytes;
}

const std::string& RealCode() {
  static const std::string kBytes = RecordRealCode(kSamples);
  return kBytes;
}

HotPath OnCapture(std::string name, const std::string& (*bytes)(),
                  const perfdata::ReaderOptions& options, void (*use)(Capture&)) {
  const auto run = [=] {
    Capture capture(Must(perfdata::Reader::Open(Input::FromView("synthetic", bytes()), options)));
    use(capture);
  };
  return {std::move(name), "sample", [=] { return Work{run, kSamples, bytes()}; }};
}

absl::Status Drop(std::string_view text) {
  benchmark::DoNotOptimize(text.data());
  return absl::OkStatus();
}

void SumLatencies(Capture& capture) {
  uint64_t sum = 0;
  Must(capture.ForEachSample(
      [&](const perfdata::Sample&, const OpSample& op) {
        if (op.data_source() == DataSource::kDram) sum += op.dc_miss_latency().value_or(0);
      },
      [&](const perfdata::Sample&, const FetchSample& fetch) {
        sum += fetch.latency().value_or(0);
      }));
  benchmark::DoNotOptimize(sum);
}

void Analyse(Capture& capture, const std::vector<Query>& queries) {
  Analysis analysis(queries, {});
  Must(analysis.Add(capture));
  benchmark::DoNotOptimize(analysis.ContendedLines());
}

// Each run loads the binaries anew.
void ReportWithNames(Capture& capture) {
  const std::unique_ptr<SymbolSource> symbols = Must(OpenFileSymbols({}));
  const ReportOptions options = {View::kSamples};
  Analysis analysis(ReportQueries(options), {.symbols = symbols.get()});
  Must(analysis.Add(capture));
  benchmark::DoNotOptimize(Must(RenderReport(analysis, options, ReportFormat::kText)));
}

void RowsWithNames(Capture& capture) {
  const std::unique_ptr<SymbolSource> symbols = Must(OpenFileSymbols({}));
  Must(ExportRows(capture, {.symbols = symbols.get()}, RowFormat::kCsv, Drop));
}

void ParquetWithNames(Capture& capture) {
  const std::unique_ptr<SymbolSource> symbols = Must(OpenFileSymbols({}));
  Must(ExportParquet(capture, {.symbols = symbols.get()}, {}, Drop));
}

template <StackFormat kFormat>
void StacksWithNames(Capture& capture) {
  const std::unique_ptr<SymbolSource> symbols = Must(OpenFileSymbols({}));
  Must(ExportStacks(capture, {.symbols = symbols.get()}, kFormat, {}, Drop));
}

// It has so few samples that the time goes to the analysis of their functions.
Work RowsWithData() {
  constexpr size_t kLoads = 10'000;
  return WorkOn(RecordRealLoads(kLoads), kLoads, [](const std::string& bytes) {
    Capture capture(Must(perfdata::Reader::Open(Input::FromView("synthetic", bytes))));
    const std::unique_ptr<SymbolSource> symbols = Must(OpenFileSymbols({}));
    Must(ExportRowsWithData(capture, {.symbols = symbols.get()}, RowFormat::kCsv, Drop));
  });
}

Work PackRequests() {
  std::vector<Request> requests(1 << 14);
  std::mt19937_64 random(1);
  for (Request& request : requests) {
    request = {.period = random() % 1'000'000,
               .cnt_ctl = random() % 2 == 0,
               .l3missonly = random() % 2 == 0};
    if (random() % 2 == 0) request.ldlat = random() % 2200;
  }
  return WorkOn(requests, requests.size(), [](const std::vector<Request>& all) {
    Generation generation = Generation::kZen5;
    benchmark::DoNotOptimize(generation);
    for (const Request& request : all) benchmark::DoNotOptimize(Pack(request, generation));
  });
}

}  // namespace

std::vector<HotPath> IbsPaths() {
  const perfdata::ReaderOptions file_order = {.time_order = false};
  const perfdata::ReaderOptions loose_order = {.sort_samples = false};
  return {
      OnCapture("ibs/walk", Plain, file_order, [](Capture& capture) { Must(Summarize(capture)); }),
      OnCapture("ibs/decode", Plain, file_order, SumLatencies),
      OnCapture("ibs/decode_in_time_order", Plain, {}, SumLatencies),
      OnCapture("ibs/dump", Plain, {}, [](Capture& capture) { Must(Dump(capture, {}, Drop)); }),
      OnCapture("ibs/export_csv", Program, {},
                [](Capture& capture) { Must(ExportRows(capture, {}, RowFormat::kCsv, Drop)); }),
      OnCapture(
          "ibs/export_jsonl", Program, {},
          [](Capture& capture) { Must(ExportRows(capture, {}, RowFormat::kJsonLines, Drop)); }),
      OnCapture("ibs/export_parquet", Program, {},
                [](Capture& capture) { Must(ExportParquet(capture, {}, {}, Drop)); }),
      OnCapture("ibs/export_stacks", Program, {},
                [](Capture& capture) { Must(ExportStacks(capture, {}, {}, {}, Drop)); }),
      OnCapture("ibs/overview", Program, loose_order,
                [](Capture& capture) { Analyse(capture, ReportQueries({})); }),
      OnCapture("ibs/compressed_overview", Compressed, loose_order,
                [](Capture& capture) { Analyse(capture, ReportQueries({})); }),
      OnCapture("ibs/sharing", Program, loose_order,
                [](Capture& capture) { Analyse(capture, {{View::kSharing}}); }),
      OnCapture("ibs/named_report", RealCode, loose_order, ReportWithNames),
      OnCapture("ibs/named_csv", RealCode, {}, RowsWithNames),
      OnCapture("ibs/named_parquet", RealCode, {}, ParquetWithNames),
      OnCapture("ibs/named_folded", RealCode, loose_order, StacksWithNames<StackFormat::kFolded>),
      OnCapture("ibs/named_pprof", RealCode, loose_order, StacksWithNames<StackFormat::kPprof>),
      {"ibs/data_csv", "sample", RowsWithData},
      {"ibs/pack", "request", PackRequests},
  };
}

}  // namespace pmukit::bench
