// A user's program, written against release 0.1.

#include <atomic>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "pmukit/ibs/analysis/analysis.h"
#include "pmukit/ibs/analysis/export.h"
#include "pmukit/ibs/analysis/histogram.h"
#include "pmukit/ibs/analysis/page.h"
#include "pmukit/ibs/capture.h"
#include "pmukit/ibs/config.h"
#include "pmukit/ibs/dump.h"
#include "pmukit/ibs/family.h"
#include "pmukit/ibs/perf_event.h"
#include "pmukit/ibs/perfdata/reader.h"
#include "pmukit/ibs/perfdata/sample.h"
#include "pmukit/ibs/summary.h"
#include "pmukit/ibs/symbols/file_symbols.h"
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

// Functions of 256 bytes. The third and the fourth are overloads, with one name.
class OwnSymbols final : public ibs::SymbolSource {
 public:
  std::string FunctionAt(const ibs::Binary& binary, uint64_t place) override {
    if (++callers_ > 1) overlapped = true;
    places[binary].insert(place);
    const uint64_t index = place >> 8 & 0xf;
    --callers_;
    return index == 2 || index == 3 ? "overloaded" : "f" + std::to_string(index);
  }
  std::string LineAt(const ibs::Binary& /*binary*/, uint64_t place) override {
    return "own.cc:" + std::to_string(place >> 5 & 0x7f);
  }
  std::vector<std::string> warnings() const override { return {}; }

  std::map<ibs::Binary, std::set<uint64_t>> places;
  std::atomic<bool> overlapped = false;

 private:
  std::atomic<int> callers_ = 0;
};

void NameGenerations() {
  using enum ibs::Generation;
  for (const ibs::Generation generation :
       {kFam10h, kFam12h, kFam14h, kFam15h, kFam15hModel10h, kFam16h, kFam15hModel30h,
        kFam15hModel60h, kZen, kZen2, kZen3, kZen3Ryzen, kZen4, kZen5, kZen6}) {
    Say("generation", NameOf(generation),
        ibs::ParseGeneration(NameOf(generation)).value() == generation,
        Hex{ibs::UsualCaps(generation).raw()});
  }
}

void Pack() {
  constexpr ibs::Request kRequest = {.pmu = ibs::Pmu::kOp,
                                     .period = 100001,
                                     .cnt_ctl = true,
                                     .rand_en = false,
                                     .l3missonly = true,
                                     .strmst = true,
                                     .ldlat = 256,
                                     .fetchlat = {},
                                     .exclude_user = false,
                                     .exclude_kernel = true};
  constexpr auto kConfig = ibs::Pack(kRequest, ibs::Generation::kZen6);
  Say("config", kConfig->request.period, kConfig->max_count, Hex{kConfig->control},
      Hex{kConfig->control2}, Hex{kConfig->config}, Hex{kConfig->config1}, Hex{kConfig->config2});
  const perf_event_attr attr = ibs::ToAttr(*kConfig, 11);
  Say("attr", attr.type, Hex{attr.config}, attr.sample_period,
      ibs::ExplainAttr(attr, ibs::Pmu::kOp) == kConfig->request);
  Say("perf", ibs::PerfEventName(*kConfig), ibs::PerfTerms(kRequest).size(),
      ibs::PerfRecordCommand(*kConfig).starts_with("perf record"));
  const auto refused = ibs::Pack(kRequest, ibs::Generation::kZen3);
  const ibs::Refusal refusal = refused.refusal();
  Say("refusal", refused.ok(), refusal.rule == ibs::Refusal::Rule::kOptionTooNew,
      refusal.option == ibs::Refusal::Option::kL3MissOnly, NameOf(refusal.pmu),
      NameOf(refusal.generation), ibs::ToStatus(refusal).ok());
  Say("registers", ibs::Family().name, Hex{ibs::OpCtl().WithFlag<"En">(true).raw()},
      ibs::OpData3(0x68'00000081).Get<"DcMissLat">(), ibs::FetchCtl(0x186a).Get<"MaxCnt">(),
      NameOf(*ibs::Cpu::FromId(0x19, 0x11).generation()));
}

void Read() {
  perfdata::Reader reader =
      perfdata::Reader::Open(pmukit::Input::Open(kJoin).value(),
                             {.time_order = true,
                              .sort_samples = true,
                              .sort_memory = 1 << 20,
                              .progress = [](uint64_t, std::optional<uint64_t>) {}})
          .value();
  std::map<uint32_t, int> types;
  perfdata::Batch batch;
  while (reader.Read(batch, 100).value()) {
    for (const perfdata::Record& record : batch.records) {
      if (++types[record.type()] > 2 || !record.is_sample()) continue;
      const perfdata::Sample sample(record);
      Say("record", record.misc(), record.size(), record.body().size(), record.bytes().size(),
          record.time, record.event->index);
      Say("sample", sample.event().name, Hex{sample.ip()}, sample.pid(), sample.tid(),
          sample.time(), sample.cpu(), sample.period(), Hex{sample.addr()}, sample.raw().size(),
          sample.Bytes(perfdata::SampleField::kCallchain).size(),
          Hex{sample.Word(perfdata::SampleField::kCallchain, 2)});
    }
  }
  Say("records", types[PERF_RECORD_SAMPLE], types[PERF_RECORD_COMM], types[PERF_RECORD_MMAP2]);
  const perfdata::Header& header = reader.header();
  Say("header", reader.name(), header.pipe_mode, header.compressed, header.hostname,
      header.kernel_release, header.perf_version, header.architecture, header.cpu_description,
      header.cpu_id, header.build_ids.size(), header.pmu_names.size(), header.pmu_caps.size(),
      header.events.size(), header.events[0].attr.type, reader.lost(), reader.warnings().size());
  Say("not a capture", perfdata::Reader::Open(pmukit::Input::FromBytes("x", "text")).ok());
}

void Decode() {
  ibs::Capture capture(perfdata::Reader::Open(kZen4).value(), ibs::Generation::kZen4);
  int ops = 0;
  int misses = 0;
  int fetches = 0;
  const auto on_op = [&](const perfdata::Sample& sample, const ibs::OpSample& op) {
    const bool missed = op.data_source().has_value() && ++misses <= 3;
    if (++ops > 5 && !missed) return;
    Say("op", Hex{op.rip()}, op.tag_to_retire(), op.completion_to_retire(), op.microcode(),
        Hex{op.registers().data3.raw()}, NameOf(op.traits().generation),
        ibs::RecognizePayload(sample.raw()) == ibs::Pmu::kOp,
        ibs::OpSample::Decode(sample.raw()).has_value());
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
  Say("capture", ok, ops, misses, fetches, capture.name(), capture.header().events.size(),
      capture.lost(), capture.warnings().size());

  ibs::Capture again = Open(kZen4);
  const ibs::Summary summary = ibs::Summarize(again).value();
  Say("summary", summary.samples, summary.op_samples, summary.fetch_samples, summary.raw_samples,
      summary.lost, NameOf(*summary.events[0].pmu), summary.events[0].samples, summary.first_time,
      summary.last_time, NameOf(*summary.generation), Hex{summary.caps->raw()});
}

void SayTally(View view, const ibs::Tally& tally) {
  Say("tally", tally.samples(), tally.weight(), tally.weighted_latency());
  const std::map<View, std::vector<ibs::Flag>> flags = [] {
    using enum ibs::Flag;
    return std::map<View, std::vector<ibs::Flag>>{
        {View::kMemory, {kLoad, kStore, kDcMiss}},
        {View::kTlb, {kL1TlbMiss, kL2TlbMiss, kPage4K, kPage2M, kPage1G}},
        {View::kBranches, {kMispredicted, kTaken, kReturn}},
        {View::kOps, {kMicrocode, kLocked, kMisaligned}},
        {View::kFetch,
         {kOpCacheMiss, kIcMiss, kFetchL2Miss, kFetchL3Miss, kL1ItlbMiss, kL2ItlbMiss}},
        {View::kSamples, {}}};
  }();
  for (const ibs::Flag flag : flags.at(view)) {
    Say("flag", NameOf(flag), tally.count(flag), tally.weight(flag), tally.rate(flag),
        tally.mean_latency(flag));
  }
  if (view == View::kSamples) return;
  const ibs::Latency latency = ibs::LatenciesOf(view).front();
  const ibs::Histogram& histogram = tally.histogram(latency);
  Say("latency", NameOf(ibs::FlagsOf(view).front()), NameOf(latency), histogram.count(),
      histogram.sum(), histogram.mean(), histogram.Percentile(90), histogram.Bins().size());
}

void SayGroups(const ibs::ViewResult& result) {
  const Key key = *result.query().by;
  Say("groups", NameOf(result.query().view), NameOf(key), result.group_count());
  for (const ibs::Group* group : result.Top(2)) {
    const ibs::Site& site = *group->site;
    const ibs::Thread& thread = *group->thread;
    Say("group", group->tally.samples(), group->tally.weighted_latency(), *site.function->name,
        *site.function->binary, key == Key::kLine ? *site.line : "", Hex{site.address}, thread.pid,
        thread.tid, *thread.name, *thread.process_name, Hex{group->number});
  }
}

void AnalyseViews(size_t jobs) {
  OwnSymbols symbols;
  const std::vector<ibs::Query> queries = {
      {View::kMemory, Key::kSymbol},   {View::kBranches, Key::kAddress},
      {View::kTlb, Key::kPage},        {View::kOps, Key::kLine},
      {View::kFetch, Key::kThread},    {View::kSamples, Key::kCpu},
      {View::kSamples, Key::kProcess}, {.view = View::kSamples, .by = Key::kBinary}};
  ibs::Analysis analysis(queries, {.symbols = &symbols, .jobs = jobs}, true);
  ibs::Capture capture = Open(kJoin);
  Say("added", analysis.Add(capture).ok());
  for (const ibs::ViewResult& result : analysis.results()) {
    SayGroups(result);
    if (jobs == 1) SayTally(result.query().view, result.total());
  }
  const ibs::ViewResult& memory = analysis.results()[0];
  const ibs::Group& slowest = *memory.Top(1)[0];
  Say("main level", NameOf(slowest.MainLevel()->first), slowest.MainLevel()->second,
      slowest.latency_by_level.at(static_cast<size_t>(slowest.MainLevel()->first)));
  const ibs::ViewResult& branches = analysis.results()[1];
  for (const auto& [site, times] : branches.TargetsOf(*branches.Top(1)[0])) {
    Say("target", *site->function->name, Hex{site->address}, times);
  }
  for (const auto& [event, samples] : analysis.samples_by_event()) Say("event", event, samples);
  const std::vector<ibs::Timeline::Bin>& bins = analysis.timeline().bins();
  Say("times", analysis.times()->first, analysis.times()->second, analysis.timeline().bin_width(),
      bins.size(), bins[1].samples, bins[1].miss_latency);
  Say("rest", analysis.lost(), analysis.warnings().size(), symbols.overlapped.load(),
      ibs::HtmlPage(analysis, "A title", 5).starts_with("<!DOCTYPE"));
  [[maybe_unused]] const std::vector<std::string>& wording = analysis.notes();
  if (jobs != 1) return;
  using enum ibs::Level;
  for (const ibs::Level level :
       {kL1, kMissBuffer, kL2, kL3, kLocalCache, kPeerCache, kRemoteCache, kLocalDram, kRemoteDram,
        kLongLatencyDimm, kExtensionMemory, kIo, kUncached, kUnknown}) {
    Say("level", NameOf(level), memory.OfLevel(level).samples());
  }
}

// Captures add up, and equal things are one object. The first has the kernel, and one file that
// two processes map at different addresses.
void AnalyseTwoCaptures() {
  OwnSymbols symbols;
  const ibs::Query queries[] = {{View::kSamples, Key::kSymbol}, {View::kSamples, Key::kAddress}};
  ibs::Analysis analysis(queries, {.symbols = &symbols});
  for (const char* path : {"synthetic-mappings.data", kJoin}) {
    ibs::Capture capture = Open(path);
    Say("added", analysis.Add(capture).ok());
    SayGroups(analysis.results()[0]);
  }
  std::set<const ibs::Function*> functions;
  for (const ibs::Group* group : analysis.results()[1].Top(SIZE_MAX)) {
    functions.insert(group->site->function);
  }
  Say("functions", functions.size());
  using enum ibs::Binary::Kind;
  for (const auto& [binary, places] : symbols.places) {
    Say("binary", binary.kind == kFile, binary.kind == kJit, binary.kind == kKernel,
        binary.kind == kModule, binary.kind == kUnknown, binary.path, binary.build_id,
        binary.anchor, binary.anchor_address, binary.capture, binary.host, Hex{*places.begin()});
  }
}

// Which lines count as contended, and why, is a judgement. Who touched them is not.
void FindSharing() {
  const auto symbols =
      ibs::OpenFileSymbols({.root = "", .build_id_cache = "", .kallsyms = {}}).value();
  const ibs::Query queries[] = {{View::kSharing}};
  ibs::Analysis analysis(queries, {.symbols = symbols.get()});
  ibs::Capture capture = Open(kJoin);
  Say("added", analysis.Add(capture).ok(), symbols->warnings().size());
  for (const ibs::ContendedLine& line : analysis.ContendedLines()) {
    if (line.address != 0x7f41'0000'1000) continue;
    using enum ibs::ContendedLine::Sharing;
    const ibs::LineAccess& access = line.accesses.front();
    Say("line", line.pid, line.hits_modified, line.accesses.size(),
        Distinct({kUnknown, kFalse, kTrue, line.sharing}));
    Say("line access", access.offset, access.bytes, access.thread->tid,
        *access.site->function->name, access.loads, access.stores, access.hits_modified);
  }
}

void Export() {
  OwnSymbols symbols;
  const ibs::Selection selection = {
      .filter = {.pids = {{4100, 4100}},
                 .cpus = {{1, 2}},
                 .times = {{5'000'001'000'000, 5'000'020'000'000}},
                 .symbol = [](std::string_view name) { return name == "overloaded"; },
                 .event = [](std::string_view name) { return name.starts_with("ibs_op"); }},
      .symbols = &symbols,
      .jobs = 2};
  std::string text;
  const auto write = [&](std::string_view piece) {
    text += piece;
    return absl::OkStatus();
  };
  const auto lines = [&] {
    std::vector<std::string> all;
    for (size_t at = 0, end; (end = text.find('\n', at)) != text.npos; at = end + 1) {
      all.push_back(text.substr(at, end - at));
    }
    text.clear();
    return all;
  };
  for (const ibs::RowFormat format : {ibs::RowFormat::kCsv, ibs::RowFormat::kJsonLines}) {
    ibs::Capture capture = Open(kJoin);
    const bool ok = ibs::ExportRows(capture, selection, format, write).ok();
    Say("rows", ok, lines().size());
  }
  for (const auto weight : {ibs::StackWeight::kSamples, ibs::StackWeight::kMissLatency}) {
    ibs::Capture capture = Open(kJoin);
    const bool ok =
        ibs::ExportStacks(capture, selection, ibs::StackFormat::kFolded, weight, write).ok();
    uint64_t sum = 0;
    for (const std::string& line : lines()) sum += std::stoull(line.substr(line.rfind(' ')));
    Say("folded", ok, sum);
  }
  ibs::Capture capture = Open(kJoin);
  const absl::Status failed =
      ibs::ExportStacks(capture, selection, ibs::StackFormat::kPprof, ibs::StackWeight::kSamples,
                        [](std::string_view) { return absl::DataLossError("full"); });
  Say("a failed write", absl::IsDataLoss(failed));
  using enum ibs::PerfVersion;
  for (const ibs::PerfVersion version : {kLinux6Dot1, kLinux6Dot12, kYear2026}) {
    ibs::Capture dumped = Open(kZen4);
    const bool ok = ibs::Dump(dumped, {.version = version, .jobs = 2}, write).ok();
    Say("dump", ok, text.size());
    text.clear();
  }
}

void Count() {
  ibs::Histogram exact(ibs::Histogram::Precision::kExact);
  ibs::Histogram rounded;
  ibs::Histogram other(ibs::Histogram::Precision::kRounded);
  exact.Add(1001, 3);
  rounded.Add(7);
  other.Add(1001, 3);
  rounded.Merge(other);
  Say("histogram", exact.Percentile(50), rounded.Percentile(50), rounded.count(), rounded.sum(),
      rounded.mean(), rounded.Bins().front().first, ibs::Histogram().mean());
}

}  // namespace
}  // namespace release

int main() {
  release::NameGenerations();
  release::Pack();
  release::Read();
  release::Decode();
  release::AnalyseViews(1);
  release::AnalyseViews(3);
  release::AnalyseTwoCaptures();
  release::FindSharing();
  release::Export();
  release::Count();
}
