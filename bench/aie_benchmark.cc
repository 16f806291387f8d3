// The AI Engine paths, on synthetic input in memory.

#include <algorithm>
#include <cstdint>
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

namespace pmukit::aie::test {
namespace {

// An item is the interface tile of a column, with one of the dtrace sets in a random order.
void PlanColumn(benchmark::State& state) {
  std::mt19937 random(1);
  std::vector<std::vector<Metric>> lists(1 << 12);
  for (std::vector<Metric>& list : lists) {
    list = Must(MetricsOf(AllMetricSets()[random() % 7], Device::kAie2ps));
    std::ranges::shuffle(list, random);
  }
  TilePlan plan;
  for ([[maybe_unused]] auto iteration : state) {
    for (int i = 0; i < std::ssize(lists); ++i) {
      if (plan.Make(Device::kAie2ps, {i % 36, 0}, lists[i])) return state.SkipWithError("refused");
      benchmark::DoNotOptimize(plan);
    }
  }
  state.SetItemsProcessed(state.iterations() * std::ssize(lists));
}
BENCHMARK(PlanColumn);

void ParseAndCheckScript(benchmark::State& state) {
  const std::string text = ScriptOf(PlanOf(
      {"0:11:detailed_ddr_read_bandwidth", "12:23:peak_write_bandwidth", "compute_io_bound"}, 24));
  for ([[maybe_unused]] auto iteration : state) {
    benchmark::DoNotOptimize(Check(Must(ct::ParseScript(Input::FromBytes("s.ct", text))), {}));
  }
  state.SetBytesProcessed(state.iterations() * std::ssize(text));
}
BENCHMARK(ParseAndCheckScript);

void ReadCoalescedResult(benchmark::State& state) {
  const ct::Script script =
      Must(ct::ParseScript(Input::FromBytes("s.ct", ScriptOf(PlanOf({"peak_read_bandwidth"}, 4)))));
  std::mt19937 random(1);
  std::string text = "{";
  for (int run = 0; run < 100; ++run) {
    const auto value = [&](uint64_t probe, int read) {
      return (read < 0 ? 125000 : 50000) * probe + (random() % 50000);
    };
    absl::StrAppend(&text, run == 0 ? "\"" : ",\"", run, "\": ", JsonOf(200, 16, value));
  }
  text += "}";
  for ([[maybe_unused]] auto iteration : state) {
    results::Analysis analysis({}, &script);
    Must(analysis.Add(Input::FromBytes("result", text)));
  }
  state.SetBytesProcessed(state.iterations() * std::ssize(text));
}
BENCHMARK(ReadCoalescedResult);

}  // namespace
}  // namespace pmukit::aie::test
