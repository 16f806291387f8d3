#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <random>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/str_cat.h"
#include "benchmark/benchmark.h"
#include "pmukit/aie/ct/check.h"
#include "pmukit/aie/metric_sets.h"
#include "pmukit/aie/results/analysis.h"
#include "pmukit/aie/results/test_results.h"
#include "pmukit/aie/tile_plan.h"
#include "pmukit/aie/trace/decoding/test_traces.h"
#include "pmukit/aie/trace/reports/export.h"
#include "pmukit/aie/trace/reports/summary.h"
#include "pmukit/bench/hot_path.h"

namespace pmukit::bench {
namespace {

using namespace aie;

// Each column's interface tile has one of the dtrace sets, in a random order.
Work PlanColumns() {
  std::mt19937 random(1);
  std::vector<Metric> metrics;
  std::vector<size_t> sizes(1 << 12);
  for (size_t& size : sizes) {
    std::vector<Metric> list = Must(MetricsOf(AllMetricSets()[random() % 7], Device::kAie2ps));
    std::ranges::shuffle(list, random);
    metrics.insert(metrics.end(), list.begin(), list.end());
    size = list.size();
  }
  return WorkOn(metrics, sizes.size(), [sizes](std::span<const Metric> rest) {
    TilePlan plan;
    for (int i = 0; i < std::ssize(sizes); rest = rest.subspan(sizes[i++])) {
      if (plan.Make(Device::kAie2ps, {i % 36, 0}, rest.first(sizes[i]))) std::abort();
      benchmark::DoNotOptimize(plan);
    }
  });
}

Work CheckScript() {
  const std::string script = test::ScriptOf(test::PlanOf(
      {"0:11:detailed_ddr_read_bandwidth", "12:23:peak_write_bandwidth", "compute_io_bound"}, 24));
  return WorkOn(script, std::ranges::count(script, '\n'), [](const std::string& text) {
    benchmark::DoNotOptimize(Check(Must(ct::ParseScript(Input::FromView("s.ct", text))), {}));
  });
}

Work ReadResult() {
  constexpr size_t kRuns = 25;
  constexpr int kProbes = 200;
  const ct::Script script = Must(ct::ParseScript(
      Input::FromBytes("s.ct", test::ScriptOf(test::PlanOf({"peak_read_bandwidth"}, 4)))));
  std::mt19937 random(1);
  const auto value = [&](uint64_t probe, int read) {
    return ((read < 0 ? 125000 : 50000) * probe) + (random() % 50000);
  };
  std::string result = "{";
  for (size_t run = 0; run < kRuns; ++run) {
    absl::StrAppend(&result, run == 0 ? "\"" : ",\"", run,
                    "\": ", test::JsonOf(kProbes, 16, value));
  }
  return WorkOn(result + "}", kRuns * kProbes, [script](const std::string& text) {
    Must(results::Analysis({}, &script).Add(Input::FromView("result", text)));
  });
}

// Each run opens the file anew, and so makes both passes over it.
Work OnTrace(std::string (*save)(std::span<const uint32_t>), void (*use)(const trace::Trace&)) {
  const std::vector<uint32_t> words = trace::test::BusyTrace(1 << 20);
  const trace::TraceOptions options = trace::test::WithDesign({0, 1, 2, 3});
  return WorkOn(save(words), words.size(), [options, use](const std::string& file) {
    use(Must(trace::Trace::Open(Input::FromView("trace", file), options)));
  });
}

void SumUp(const trace::Trace& trace) { benchmark::DoNotOptimize(Summarize(trace)); }

void ExportForPerfetto(const trace::Trace& trace) {
  Must(Export(trace, trace::ExportFormat::kPerfetto, [](std::string_view text) {
    benchmark::DoNotOptimize(text);
    return absl::OkStatus();
  }));
}

}  // namespace

std::vector<HotPath> AiePaths() {
  return {{"aie/plan", "column", PlanColumns},
          {"aie/check_script", "line", CheckScript},
          {"aie/read_result", "probe", ReadResult},
          {"aie/trace_summary", "word", [] { return OnTrace(trace::ToBytes, SumUp); }},
          {"aie/trace_summary_of_text", "word", [] { return OnTrace(trace::ToText, SumUp); }},
          {"aie/trace_export", "word", [] { return OnTrace(trace::ToBytes, ExportForPerfetto); }}};
}

}  // namespace pmukit::bench
