// A user's program, written from the user docs of release 0.2.

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "pmukit/ibs/analysis/analysis.h"
#include "pmukit/ibs/analysis/export.h"
#include "pmukit/ibs/analysis/histogram.h"
#include "pmukit/ibs/analysis/measure.h"
#include "pmukit/ibs/analysis/measures.h"
#include "pmukit/ibs/analysis/page.h"
#include "pmukit/ibs/analysis/report.h"
#include "pmukit/ibs/analysis/selection.h"
#include "pmukit/ibs/annotate/annotate.h"
#include "pmukit/ibs/capture.h"
#include "pmukit/ibs/config.h"
#include "pmukit/ibs/diff/diff.h"
#include "pmukit/ibs/dump.h"
#include "pmukit/ibs/family.h"
#include "pmukit/ibs/layout/layout.h"
#include "pmukit/ibs/layout/report.h"
#include "pmukit/ibs/perf_event.h"
#include "pmukit/ibs/perf_version.h"
#include "pmukit/ibs/perfdata/reader.h"
#include "pmukit/ibs/perfdata/sample.h"
#include "pmukit/ibs/registers.h"
#include "pmukit/ibs/summary.h"
#include "pmukit/ibs/symbols/file_symbols.h"
#include "pmukit/ibs/symbols/site.h"
#include "pmukit/ibs/symbols/symbol_source.h"
#include "pmukit/tests/releases/say.h"

namespace release {
namespace {

namespace ibs = pmukit::ibs;
namespace perfdata = pmukit::ibs::perfdata;
using ibs::Key;
using ibs::View;

constexpr char kJoin[] = "synthetic-join.data";
constexpr char kZen4[] = "synthetic-zen4.data";

ibs::Capture Open(std::string_view path) {
  return ibs::Capture(perfdata::Reader::Open(path).value());
}

// Functions of 256 bytes.
class OwnSymbols final : public ibs::SymbolSource {
 public:
  std::string FunctionAt(const ibs::Binary& /*binary*/, uint64_t place) override {
    return "f" + std::to_string(place >> 8 & 0xf);
  }
  std::string LineAt(const ibs::Binary& /*binary*/, uint64_t /*place*/) override {
    return "own.cc:1";
  }
  std::vector<std::string> warnings() const override { return {}; }
};

void Pack() {
  constexpr ibs::Request kRequest = {.period = 100000, .ldlat = 256};
  constexpr auto kConfig = ibs::Pack(kRequest, ibs::Generation::kZen5);
  const perf_event_attr attr = ibs::ToAttr(*kConfig, 11);
  Say("attr", attr.type, Hex{attr.config}, Hex{attr.config1}, attr.sample_period,
      ibs::ExplainAttr(attr, ibs::Pmu::kOp) == kRequest, ibs::PerfEventName(*kConfig));
  Say("refusal", ibs::ToStatus(ibs::Pack(kRequest, ibs::Generation::kZen4).refusal()).ok());
  Say("registers", ibs::Family().name, ibs::OpData3(0x68'00000081).Get<"DcMissLat">(),
      NameOf(*ibs::Cpu::FromId(0x19, 0x11).generation()));
}

void Read() {
  perfdata::Reader reader =
      perfdata::Reader::Open(
          pmukit::Input::Open(kJoin).value(),
          perfdata::ReaderOptions{.time_order = true, .sort_samples = true, .sort_memory = 1 << 20})
          .value();
  int samples = 0;
  perfdata::Batch batch;
  while (reader.Read(batch).value()) {
    for (const perfdata::Record& record : batch.records) {
      if (!record.is_sample() || ++samples > 2) continue;
      const perfdata::Sample sample(record);
      Say("sample", Hex{sample.ip()}, sample.pid(), sample.tid(), sample.time(), sample.cpu(),
          sample.period(), Hex{sample.addr()},
          sample.Bytes(perfdata::SampleField::kCallchain).size(),
          Hex{sample.Word(perfdata::SampleField::kCallchain, 2)});
    }
  }
  const auto& header = reader.header();
  Say("header", samples, header.events.size(), header.cpu_id, header.pmu_names.size(),
      reader.warnings().size());
}

void Decode() {
  ibs::Capture capture = Open(kZen4);
  int ops = 0;
  int misses = 0;
  int fetches = 0;
  const auto on_op = [&](const perfdata::Sample& sample, const ibs::OpSample& op) {
    const bool missed = op.data_source().has_value() && ++misses <= 3;
    if (++ops > 5 && !missed) return;
    Say("op", Hex{op.rip()}, op.tag_to_retire(), op.completion_to_retire(), op.microcode(),
        Hex{op.registers().data3.raw()}, ibs::OpSample::Decode(sample.raw()).has_value());
    Say("branch", op.is_branch(), op.branch_taken(), op.branch_mispredicted(),
        op.branch_is_return(), op.branch_fused(), Hex{op.branch_target()});
    Say("access", op.is_load(), op.is_store(), op.software_prefetch(), op.misaligned(), op.locked(),
        op.uncacheable(), op.write_combining(), op.streaming_store(), op.access_bytes(),
        Hex{op.linear_address()}, Hex{op.physical_address()});
    Say("miss", op.dc_miss(), op.l2_miss(), op.miss_joined_another(), op.open_misses(),
        op.dc_miss_latency(), op.data_source() == ibs::DataSource::kDram, op.remote_node(),
        op.remote_socket(), op.line_state() == ibs::LineState::kModified, op.l1_tlb_miss(),
        op.l2_tlb_miss(), op.tlb_refill_latency(), op.page_size() == ibs::PageSize::k4K);
  };
  const auto on_fetch = [&](const perfdata::Sample&, const ibs::FetchSample& fetch) {
    if (!fetch.completed() || ++fetches > 3) return;
    Say("fetch", Hex{fetch.linear_address()}, Hex{fetch.physical_address()}, fetch.latency(),
        fetch.op_cache_miss(), fetch.ic_miss(), fetch.l2_miss(), fetch.l3_miss(),
        fetch.l1_tlb_miss(), fetch.l2_tlb_miss(), fetch.tlb_refill_latency(),
        fetch.page_size() == ibs::PageSize::k4K, Hex{fetch.registers().ctl.raw()});
  };
  const bool ok = capture.ForEachSample(on_op, on_fetch).ok();
  Say("capture", ok, ops, misses, fetches, capture.warnings().size());

  ibs::Capture again = Open(kZen4);
  Say("summary", ibs::Summarize(again).ok());
}

ibs::Analysis Analyse(const std::vector<ibs::Query>& queries, ibs::SymbolSource& symbols) {
  ibs::Analysis analysis(queries, {.filter = ibs::Filter(), .symbols = &symbols});
  ibs::Capture capture = Open(kJoin);
  Say("added", analysis.Add(capture).ok());
  return analysis;
}

void NameWithOwnSymbols() {
  OwnSymbols symbols;
  const ibs::Analysis analysis = Analyse({{View::kMemory, Key::kSymbol}}, symbols);
  for (const auto* group : analysis.results()[0].Top(2)) {
    const ibs::Site& site = *group->site;
    [[maybe_unused]] const ibs::Thread* thread = group->thread;
    Say("function", *site.function->name);
  }
  [[maybe_unused]] const std::vector<std::string>& wording = analysis.notes();
}

// Listings, advice and comparisons are judgements, so only the calls are held.
void Report() {
  const auto symbols = ibs::OpenFileSymbols({}).value();
  const auto text = pmukit::ReportFormat::kText;
  const ibs::Analysis report = Analyse(ibs::ReportQueries({}), *symbols);
  Say("report",
      ibs::RenderReport(report, {}, text).value().find("probe_table") != std::string::npos);

  ibs::SourceFiles sources;
  const ibs::Analysis page = Analyse(ibs::PageQueries({}), *symbols);
  Say("page",
      ibs::HtmlPage(page, {.title = "A title"}, 5, &sources).find("A title") != std::string::npos);

  const ibs::Analysis listing =
      Analyse({ibs::kAnnotationQueries.begin(), ibs::kAnnotationQueries.end()}, *symbols);
  Say("listing", ibs::Annotate(listing, &sources).ok());

  const ibs::Analysis data = Analyse({{View::kMemory, Key::kMember}, ibs::kLayoutQuery}, *symbols);
  [[maybe_unused]] const auto names = data.results()[0].Top(1).at(0)->data();
  Say("layouts", ibs::RankLayouts(data, 10).ok(), ibs::RenderLayouts(data, {}, text).ok());

  const ibs::Analysis compared = Analyse(ibs::DiffQueries({}), *symbols);
  Say("diff", ibs::Compare(compared, compared, {}).ok());
  [[maybe_unused]] const std::vector<std::string> wording = symbols->warnings();
}

void Export() {
  std::string bytes;
  const auto write = [&](std::string_view piece) {
    bytes += piece;
    return absl::OkStatus();
  };
  const auto take_lines = [&] { return std::ranges::count(std::exchange(bytes, {}), '\n'); };
  ibs::Capture capture = Open(kJoin);
  const bool rows = ibs::ExportRows(capture, {}, ibs::RowFormat::kCsv, write).ok();
  Say("rows", rows, take_lines());

  ibs::Capture for_data = Open(kJoin);
  const bool data = ibs::ExportRowsWithData(for_data, {}, ibs::RowFormat::kJsonLines, write).ok();
  Say("rows with data", data, take_lines());

  ibs::Capture for_stacks = Open(kJoin);
  const bool stacks = ibs::ExportStacks(for_stacks, {}, ibs::StackFormat::kFolded,
                                        ibs::StackWeight::kSamples, write)
                          .ok();
  Say("stacks", stacks, take_lines() > 0);

  ibs::Capture for_dump = Open(kZen4);
  const bool dump = ibs::Dump(for_dump, {.version = ibs::PerfVersion::kLinux6Dot12}, write).ok();
  Say("dump", dump, take_lines());

  ibs::Capture for_parquet = Open(kJoin);
  const ibs::ParquetOptions options = {.data = true, .call_chain = true, .labels = {{"rack", "7"}}};
  const bool parquet = ibs::ExportParquet(for_parquet, {}, options, write).ok();
  Say("parquet", parquet, bytes.substr(0, 4));
}

void Measure() {
  Say("measures", ibs::ParseMeasure(View::kMemory, "miss_rate").ok(),
      ibs::ParseMeasure(View::kMemory, "nothing").ok(), NameOf(ibs::Level::kRemoteDram),
      NameOf(ibs::Flag::kMispredicted));
  ibs::Histogram histogram;
  ibs::Histogram other;
  histogram.Add(7);
  other.Add(30, 3);
  histogram.Merge(other);
  Say("percentiles", histogram.Percentile(25), histogram.Percentile(50));
}

}  // namespace
}  // namespace release

int main() {
  release::Pack();
  release::Read();
  release::Decode();
  release::NameWithOwnSymbols();
  release::Report();
  release::Export();
  release::Measure();
}
