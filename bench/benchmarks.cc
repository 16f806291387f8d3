// Times each hot path, and its floor.

#include <cstdint>
#include <string_view>

#include "benchmark/benchmark.h"
#include "pmukit/bench/hot_path.h"
#include "pmukit/common/base/test_allocations.h"

namespace pmukit::bench {
namespace {

void ReadOnce(std::string_view input) {
  uint64_t sum = 0;
  for (size_t at = 0; at < input.size(); at += 64) sum += input[at];  // Each cache line.
  benchmark::DoNotOptimize(sum);
}

void Measure(benchmark::State& state, const Work& work, bool floor) {
  const uint64_t before = AllocationsSoFar();
  for ([[maybe_unused]] auto iteration : state) floor ? ReadOnce(work.input) : work.run();
  const auto allocations = static_cast<double>(AllocationsSoFar() - before);
  state.SetItemsProcessed(state.iterations() * static_cast<int64_t>(work.items));
  state.SetBytesProcessed(state.iterations() * std::ssize(work.input));
  state.counters["allocations_per_item"] =
      allocations / static_cast<double>(state.items_processed());
}

}  // namespace
}  // namespace pmukit::bench

int main(int argc, char** argv) {
  using pmukit::bench::Work;
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  for (const pmukit::bench::HotPath& path : pmukit::bench::AllHotPaths()) {
    const auto work = std::make_shared<Work>();
    for (const bool floor : {false, true}) {
      benchmark::RegisterBenchmark(path.name + (floor ? "/floor" : ""),
                                   [=](benchmark::State& state) {
                                     if (!work->run) *work = path.prepare();
                                     state.SetLabel(path.item);
                                     pmukit::bench::Measure(state, *work, floor);
                                   });
    }
  }
  benchmark::RunSpecifiedBenchmarks();
}
