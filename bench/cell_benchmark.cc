// The Cell's hot paths. PMUKIT_CELL_CATALOG names a real catalogue to load in place of a synthetic
// one.

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <random>
#include <string>
#include <vector>

#include "absl/strings/str_format.h"
#include "benchmark/benchmark.h"
#include "pmukit/cell/oprofile/catalog.h"
#include "pmukit/cell/plan.h"
#include "pmukit/cell/test_events.h"
#include "pmukit/cell/trace_file.h"
#include "pmukit/common/base/test_status.h"

namespace pmukit::cell {
namespace {

void LoadCatalog(benchmark::State& state) {
  const char* const folder = std::getenv("PMUKIT_CELL_CATALOG");
  for ([[maybe_unused]] auto iteration : state)
    benchmark::DoNotOptimize(Must(oprofile::Load(folder)));
}
BENCHMARK(LoadCatalog);

void PackFourEvents(benchmark::State& state) {
  std::mt19937 random(1);
  std::vector<Event> events;
  while (events.size() < 4 << 12) {
    const std::vector<Event> run = RandomEvents(4, 2, random);
    if (PackRun(run).ok()) events.insert(events.end(), run.begin(), run.end());
  }
  for ([[maybe_unused]] auto iteration : state) {
    for (size_t i = 0; i < events.size(); i += 4)
      benchmark::DoNotOptimize(PackRun({&events[i], 4}));
  }
  state.SetItemsProcessed(state.iterations() * std::ssize(events) / 4);
}
BENCHMARK(PackFourEvents);

void PlanEverySignal(benchmark::State& state, Width width) {
  std::vector<Event> events;
  for (const Signal& signal : AllSignals()) events.push_back({signal.number});
  for ([[maybe_unused]] auto iteration : state)
    benchmark::DoNotOptimize(Must(MakePlan(events, width)));
}
BENCHMARK_CAPTURE(PlanEverySignal, 32, Width::k32);
BENCHMARK_CAPTURE(PlanEverySignal, 16, Width::k16);

// Each SPU is at a random one of `addresses` instructions.
void DecodeTrace(benchmark::State& state, uint32_t addresses) {
  std::mt19937 random(1);
  std::string bytes;
  while (bytes.size() < 16 << 20) {
    const uint32_t field = random() % addresses;
    bytes += {static_cast<char>(field >> 8), static_cast<char>(field)};
  }
  PcHistogram histogram(TraceMode::kCycles);
  for ([[maybe_unused]] auto iteration : state) {
    state.PauseTiming();
    Input input = Input::FromBytes("trace", bytes);
    state.ResumeTiming();
    Must(ReadTrace(std::move(input), TraceEncoding::kBinary,
                   [&](auto records) { histogram.Add(records); }));
  }
  state.SetBytesProcessed(state.iterations() * std::ssize(bytes));
}
BENCHMARK_CAPTURE(DecodeTrace, 16_kib_of_code, 4096);
BENCHMARK_CAPTURE(DecodeTrace, whole_local_store, 65536);

}  // namespace
}  // namespace pmukit::cell
