#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <random>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "benchmark/benchmark.h"
#include "pmukit/aie/ct/check.h"
#include "pmukit/aie/metric_sets.h"
#include "pmukit/aie/results/analysis.h"
#include "pmukit/aie/results/test_results.h"
#include "pmukit/aie/tile_plan.h"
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

}  // namespace

std::vector<HotPath> AiePaths() {
  return {{"aie/plan", "column", PlanColumns},
          {"aie/check_script", "line", CheckScript},
          {"aie/read_result", "probe", ReadResult}};
}

}  // namespace pmukit::bench
