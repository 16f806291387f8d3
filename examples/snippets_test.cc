// The short examples that the docs quote or point to, compiled and checked.

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "gtest/gtest.h"
#include "pmukit/aie/ct/writer.h"
#include "pmukit/aie/plan.h"
#include "pmukit/aie/results/page.h"
#include "pmukit/aie/results/report.h"
#include "pmukit/aie/selection.h"
#include "pmukit/aie/trace/design_reader.h"
#include "pmukit/aie/trace/summary.h"
#include "pmukit/cell/describe.h"
#include "pmukit/cell/run.h"
#include "pmukit/common/registers/register.h"
#include "pmukit/common/registers/register_value.h"
#include "pmukit/ebb/runtime/probe.h"
#include "pmukit/ebb/runtime/sampler.h"
#include "pmukit/ibs/analysis/analysis.h"
#include "pmukit/ibs/annotate/report.h"
#include "pmukit/ibs/config.h"
#include "pmukit/ibs/diff/report.h"
#include "pmukit/ibs/layout/layout.h"
#include "pmukit/ibs/op_sample.h"
#include "pmukit/ibs/perf_event.h"
#include "pmukit/ibs/perfdata/reader.h"
#include "pmukit/ibs/perfdata/sample.h"
#include "pmukit/ibs/symbols/file_symbols.h"
#include "pmukit/ibs/testing/capture_writer.h"

namespace pmukit {
namespace {

enum class Chip { kOld, kNew };
inline constexpr NamedValue kUnits[] = {{0, "cycles"}, {1, "ops"}};

inline constexpr auto kControl = DeclareRegister(
    {.name = "control", .width = 32, .location = "0x1000", .meaning = "An invented register"},
    {
        Field("Enable", BitFromTop(0), "Counting is on"),
        Field("Period", Bits(7, 0), "Events between samples").UpperBits(Bits(27, 24)).Scaled(16),
        Field("Port", Bits(11, 8), "The port that a slot watches").Repeated(3, 4),
        Field("Unit", Bit(20), "What is counted")
            .Values(kUnits)
            .Only(GenerationSet::From(Chip::kNew)),
    });
using Control = RegisterValue<kControl>;

static_assert(Control().WithFlag<"Enable">(true).With<"Period">(0x1230) == Control(0x81000023));
static_assert(Control().With<"Period">(17) == std::nullopt);  // Not a multiple of 16.
static_assert(Control(0x00050000).Get<"Port">(2) == 5U);

uint32_t MissLatency(std::string_view payload) {
  const std::optional<ibs::OpSample> op =
      ibs::OpSample::Decode(payload, ibs::Cpu::FromId(0x19, 0x11));
  return op ? op->dc_miss_latency().value_or(0) : 0;
}

absl::StatusOr<perf_event_attr> SlowLoads(uint32_t pmu_type) {
  const auto config = ibs::Pack({.period = 100000, .ldlat = 256}, ibs::Generation::kZen5);
  if (!config.ok()) return ibs::ToStatus(config.refusal());
  return ibs::ToAttr(*config, pmu_type);
}

absl::StatusOr<uint64_t> TotalPeriod(std::string_view path) {
  absl::StatusOr<ibs::perfdata::Reader> reader = ibs::perfdata::Reader::Open(path);
  if (!reader.ok()) return reader.status();
  uint64_t total = 0;
  ibs::perfdata::Batch batch;
  absl::StatusOr<bool> more;
  while ((more = reader->Read(batch)).value_or(false)) {
    for (const ibs::perfdata::Record& record : batch.records) {
      if (record.is_sample()) total += ibs::perfdata::Sample(record).period().value_or(0);
    }
  }
  if (!more.ok()) return more.status();
  return total;
}

absl::StatusOr<uint32_t> FirstPortSelection() {
  const aie::Metric metrics[] = {{.signal = aie::Signal::kRunning, .channel = 1},
                                 {.signal = aie::Signal::kStalled, .channel = 1}};
  aie::TilePlan plan;
  if (const auto refusal = plan.Make(aie::Device::kAie2ps, {.column = 2}, metrics)) {
    return aie::ToStatus(*refusal, aie::Device::kAie2ps);
  }
  return plan.writes().front().value;  // 0x00000009, for address 0x0403ff00.
}

aie::ct::Script ExampleScript() {
  const auto selection = aie::ParseSelection("peak_read_bandwidth", aie::Device::kAie2ps).value();
  const aie::Plan plan = aie::MakePlan({.columns = 2}, {&selection, 1}).value();
  const aie::ct::ControlCode code = {"aie_runtime_control0.asm", {5, 7}};
  return aie::ct::ParseScript(
             Input::FromBytes("s.ct", aie::ct::WriteScript(plan, {&code, 1}).value()))
      .value();
}

absl::StatusOr<std::string> BandwidthPage(const aie::ct::Script& script, Input result) {
  aie::results::Analysis analysis({}, &script);
  if (absl::Status status = analysis.Add(std::move(result)); !status.ok()) return status;
  const std::string text = aie::results::RenderReport(analysis, ReportFormat::kText);
  return aie::results::HtmlPage(analysis, "My design", text);
}

absl::StatusOr<uint64_t> LongestCall(Input buffer, Input mlir) {
  absl::StatusOr<aie::trace::Design> design = aie::trace::ReadDesign(std::move(mlir));
  if (!design.ok()) return design.status();
  const auto trace = aie::trace::Trace::Open(std::move(buffer), {.design = *std::move(design)});
  if (!trace.ok()) return trace.status();
  uint64_t longest = 0;
  for (const aie::trace::UnitSummary& unit : aie::trace::Summarize(*trace).units) {
    if (unit.calls) longest = std::max(longest, unit.calls->max);
  }
  return longest;
}

absl::StatusOr<uint32_t> UpperHalfControl() {
  const cell::Event events[] = {{.signal = 7109}, {.signal = 7134, .count = 10000}};
  const auto run = cell::PackRun(events);
  if (!run.ok()) return cell::ToStatus(run.refusal(), events, cell::Width::k32);
  return run->pm07_control[1];  // 0x89c00000
}

absl::Status CountOverflows(std::atomic<uint64_t>& overflows) {
  const ebb::Counter cycles[] = {{{0x1e}, ebb::Period(1'000'000)}};
  absl::StatusOr<ebb::Sampler> sampler = ebb::Sampler::Open(cycles);
  if (!sampler.ok()) return sampler.status();
  const auto count = [](ebb::Overflow, void* context) {
    ++*static_cast<std::atomic<uint64_t>*>(context);
  };
  absl::Status started = sampler->Start({count, &overflows});
  return started;
}

absl::StatusOr<std::string> SlowestFunction(std::string_view path) {
  ibs::Capture capture(ibs::perfdata::Reader::Open(path).value());
  const auto symbols = ibs::OpenFileSymbols({}).value();
  const ibs::Query queries[] = {{ibs::View::kMemory, ibs::Key::kSymbol}};
  ibs::Analysis analysis(queries, {.symbols = symbols.get()});
  if (absl::Status status = analysis.Add(capture); !status.ok()) return status;
  return *analysis.results()[0].Top(1).at(0)->site->function->name;
}

absl::StatusOr<std::string> Listing(std::string_view path) {
  ibs::Capture capture(ibs::perfdata::Reader::Open(path).value());
  const auto symbols = ibs::OpenFileSymbols({}).value();
  ibs::Analysis analysis(ibs::kAnnotationQueries, {.symbols = symbols.get()});
  if (absl::Status status = analysis.Add(capture); !status.ok()) return status;
  const auto functions = ibs::Annotate(analysis, /*sources=*/nullptr, /*most=*/3);
  if (!functions.ok()) return functions.status();
  return ibs::RenderAnnotation(analysis, *functions, ReportFormat::kText);
}

ibs::Analysis ForDiff(std::string_view path) {
  ibs::Capture capture(ibs::perfdata::Reader::Open(path).value());
  ibs::Analysis analysis(ibs::DiffQueries({}), {});
  EXPECT_TRUE(analysis.Add(capture).ok());
  return analysis;
}

absl::StatusOr<std::string> Changes(const ibs::Analysis& before, const ibs::Analysis& after) {
  const absl::StatusOr<ibs::Diff> diff = ibs::Compare(before, after, {});
  if (!diff.ok()) return diff.status();
  return ibs::RenderDiff(*diff, ReportFormat::kText);
}

absl::StatusOr<std::vector<ibs::TypeLayout>> CostliestTypes(std::string_view path) {
  ibs::Capture capture(ibs::perfdata::Reader::Open(path).value());
  const auto symbols = ibs::OpenFileSymbols({}).value();
  ibs::Analysis analysis({&ibs::kLayoutQuery, 1}, {.symbols = symbols.get()});
  if (absl::Status status = analysis.Add(capture); !status.ok()) return status;
  return ibs::RankLayouts(analysis, 10);
}

static_assert(ebb::Period::Of(1'000'000)->preload() == 0x7ff0bdc0);

TEST(SnippetsTest, DoWhatTheDocsSay) {
  EXPECT_EQ(MissLatency(ibs::test::Payload(0xbff, {0x60000, 0, 0, 0, 0x68'00000081, 0, 0, 0})),
            0x68);
  EXPECT_EQ(*SlowestFunction("examples/synthetic-join.data"), "probe_table");
  EXPECT_NE(Listing("examples/synthetic-join.data")->find("\nprobe_table: "), std::string::npos);
  const ibs::Analysis join = ForDiff("examples/synthetic-join.data");
  EXPECT_NE(Changes(join, join)->find("The total did not change"), std::string::npos);
  // Its code has no DWARF.
  EXPECT_TRUE(CostliestTypes("examples/synthetic-join.data").value().empty());
  EXPECT_EQ(*FirstPortSelection(), 9);
  EXPECT_EQ(*LongestCall(*Input::Open("examples/synthetic-aie-buffer.txt"),
                         *Input::Open("examples/traced-design.mlir")),
            626);
  const auto page = BandwidthPage(ExampleScript(), *Input::Open("examples/synthetic-result.json"));
  EXPECT_NE(page->find("column 0 read channel 0: 4.682 GB/s"), std::string::npos);
  EXPECT_EQ(*UpperHalfControl(), 0x89c00000);
  std::atomic<uint64_t> overflows = 0;
  EXPECT_EQ(CountOverflows(overflows).ok(), ebb::Probe().ok());
  EXPECT_EQ(SlowLoads(11)->config1, 256);
  EXPECT_EQ(*TotalPeriod("examples/synthetic-zen4.data"), 400 * 100000);
}

}  // namespace
}  // namespace pmukit
