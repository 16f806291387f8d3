// The paths from a capture and its binaries to a whole answer.

#include <unistd.h>

#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <memory>
#include <random>
#include <span>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "benchmark/benchmark.h"
#include "pmukit/bench/hot_path.h"
#include "pmukit/bench/real_code.h"
#include "pmukit/common/base/test_status.h"
#include "pmukit/ibs/advice/advice.h"
#include "pmukit/ibs/analysis/analysis.h"
#include "pmukit/ibs/analysis/page.h"
#include "pmukit/ibs/analysis/report.h"
#include "pmukit/ibs/annotate/annotate.h"
#include "pmukit/ibs/annotate/report.h"
#include "pmukit/ibs/diff/diff.h"
#include "pmukit/ibs/diff/report.h"
#include "pmukit/ibs/heap/format.h"
#include "pmukit/ibs/layout/layout.h"
#include "pmukit/ibs/layout/report.h"
#include "pmukit/ibs/symbols/file_symbols.h"
#include "pmukit/ibs/testing/capture_writer.h"

namespace pmukit::bench {
namespace {

using namespace ibs;
namespace heap = ibs::internal::heap;

Analysis Analyse(const std::string& name, const std::string& bytes, std::span<const Query> queries,
                 SymbolSource* symbols, bool with_timeline = false) {
  Capture capture(
      Must(perfdata::Reader::Open(Input::FromView(name, bytes), {.sort_samples = with_timeline})));
  Analysis analysis(queries, {.symbols = symbols}, with_timeline);
  Must(analysis.Add(capture));
  return analysis;
}

// Each run loads the binary anew.
HotPath OnRealLoads(std::string name, std::string (*answer)(const std::string&, SymbolSource*)) {
  constexpr size_t kLoads = 10'000;
  return {std::move(name), "sample", [=] {
            return WorkOn(RecordRealLoads(kLoads), kLoads, [=](const std::string& bytes) {
              benchmark::DoNotOptimize(answer(bytes, Must(OpenFileSymbols({})).get()));
            });
          }};
}

std::string Differences(const std::string& bytes, SymbolSource* symbols) {
  const DiffOptions options = {.view = View::kMemory, .by = Key::kLine};
  const std::vector<Query> queries = DiffQueries(options);
  return RenderDiff(Must(Compare(Analyse("before", bytes, queries, symbols),
                                 Analyse("after", bytes, queries, symbols), options)),
                    ReportFormat::kJson);
}

std::string Layouts(const std::string& bytes, SymbolSource* symbols) {
  return Must(
      RenderLayouts(Analyse("loads", bytes, {&kLayoutQuery, 1}, symbols), {}, ReportFormat::kText));
}

std::string Findings(const std::string& bytes, SymbolSource* symbols) {
  const Analysis analysis = Analyse("loads", bytes, kAdviceQueries, symbols);
  return Must(AdviceFor(analysis)).verdict;
}

std::string Listings(const std::string& bytes, SymbolSource* symbols) {
  const Analysis analysis = Analyse("loads", bytes, kAnnotationQueries, symbols);
  return RenderAnnotation(analysis, Must(Annotate(analysis, nullptr, 10)), ReportFormat::kText);
}

std::string Page(const std::string& bytes, SymbolSource* symbols) {
  return HtmlPage(Analyse("loads", bytes, PageQueries({}), symbols, /*with_timeline=*/true),
                  {.title = "A page"}, 1000, nullptr);
}

class NumberedLines final : public SymbolSource {
  std::string FunctionAt(const Binary& /*binary*/, uint64_t /*place*/) override { return "f"; }
  std::string LineAt(const Binary& /*binary*/, uint64_t place) override {
    return absl::StrCat("synthetic.c:", place + 1);
  }
  std::vector<std::string> warnings() const override { return {}; }
};

// One stream, in which each step replaces one of 4,096 objects, and loads from another.
Work JoinHeapLog() {
  constexpr size_t kSteps = 50'000;
  constexpr uint64_t kCode = 0x1000;
  constexpr uint64_t kSites = 64;
  const auto address_of = [](uint64_t object) { return 0x10'0000 + (64 * (object % 4096)); };
  test::CaptureWriter writer(test::kZen4Machine);
  writer.AddMapping({kCode, 0x1000, 0, "/synthetic"}, {1});
  std::vector<heap::Block> blocks;
  heap::EventEncoder events;
  std::mt19937_64 random(1);
  for (uint64_t step = 0, time = 10; step < kSteps; ++step, time += 10) {
    if (blocks.empty() || events.BytesIn(blocks.back()) > heap::kBlockBytes * 7 / 8) {
      writer.AddMapping({0x7000'0000, heap::kBlockBytes,
                         heap::kPageBytes + (blocks.size() * heap::kBlockBytes), "/a.heap", true},
                        {time});
      blocks.push_back(
          {{heap::BlockHeader::kBuffer, test::CaptureWriter::kPid, time, time, time + 1}, {}});
      events = heap::EventEncoder(blocks.back());
      for (uint64_t site = 0; site < kSites; ++site) {
        events.Start(heap::EventKind::kStack, site, time + 2);
        for (const uint64_t number : {uint64_t{1}, kCode + 1 + site}) events.Number(number);
      }
    }
    const uint64_t address = address_of(random());
    events.Start(heap::EventKind::kFree, 0, time + 2);
    events.Address(address);
    events.Start(heap::EventKind::kAllocate, random() % kSites, time + 3);
    events.Address(address);
    for (const uint64_t number : {48, 0}) events.Number(number);
    blocks.back().header.progress = events.BytesIn(blocks.back());
    writer.AddSample(Pmu::kOp, {0x60000, kCode, 0, 0, 1 | 1 << 17, address_of(random()), 0, 0},
                     {time + 5});
  }
  const std::shared_ptr<const std::string> name(
      new std::string(std::filesystem::temp_directory_path() / absl::StrCat("pmukit-", getpid())),
      [](const std::string* path) {
        std::filesystem::remove(*path + heap::kLogEnding);
        delete path;
      });
  const heap::FileHeader header = {.end = heap::kPageBytes + (blocks.size() * heap::kBlockBytes)};
  std::ofstream(*name + heap::kLogEnding)
      .write(reinterpret_cast<const char*>(&header), sizeof header)
      .write(reinterpret_cast<const char*>(blocks.data()),
             static_cast<std::streamsize>(blocks.size() * heap::kBlockBytes));
  return WorkOn(writer.Bytes(), kSteps, [name](const std::string& bytes) {
    const Query query = {View::kMemory, Key::kAllocation};
    NumberedLines lines;
    const Analysis analysis = Analyse(*name, bytes, {&query, 1}, &lines);
    if (analysis.results().front().group_count() < kSites) std::abort();
  });
}

}  // namespace

std::vector<HotPath> IbsAnswerPaths() {
  return {
      OnRealLoads("ibs/diff", Differences), OnRealLoads("ibs/advise", Findings),
      OnRealLoads("ibs/layout", Layouts),   OnRealLoads("ibs/annotate", Listings),
      OnRealLoads("ibs/page", Page),        {"ibs/allocations", "sample and object", JoinHeapLog}};
}

}  // namespace pmukit::bench
