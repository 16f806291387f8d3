// The IBS paths on one thread, over a synthetic capture in memory. An item is a sample or a
// request.

#include <cstdint>
#include <random>
#include <string>
#include <vector>

#include "benchmark/benchmark.h"
#include "pmukit/common/base/test_status.h"
#include "pmukit/ibs/config.h"
#include "pmukit/ibs/dump.h"
#include "pmukit/ibs/summary.h"
#include "pmukit/ibs/testing/synthetic.h"

namespace pmukit::ibs {
namespace {

constexpr int64_t kSamples = 200'000;

template <typename Use>
void ReadCapture(benchmark::State& state, bool time_order, Use use) {
  static const std::string kBytes = test::Synthesize({.samples = kSamples}).Bytes();
  for ([[maybe_unused]] auto iteration : state) {
    state.PauseTiming();
    Capture capture(
        Must(perfdata::Reader::Open(Input::FromBytes("synthetic", kBytes), {time_order})));
    state.ResumeTiming();
    use(capture);
  }
  state.SetItemsProcessed(state.iterations() * kSamples);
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

void SummarizeCapture(benchmark::State& state) {
  ReadCapture(state, false, [](Capture& capture) { Must(Summarize(capture)); });
}
BENCHMARK(SummarizeCapture);

void DecodeInFileOrder(benchmark::State& state) { ReadCapture(state, false, SumLatencies); }
BENCHMARK(DecodeInFileOrder);

void DecodeInTimeOrder(benchmark::State& state) { ReadCapture(state, true, SumLatencies); }
BENCHMARK(DecodeInTimeOrder);

void DumpText(benchmark::State& state) {
  ReadCapture(state, true, [](Capture& capture) {
    Must(Dump(capture, {}, [](std::string_view text) {
      benchmark::DoNotOptimize(text.data());
      return absl::OkStatus();
    }));
  });
}
BENCHMARK(DumpText);

void PackRequest(benchmark::State& state) {
  std::vector<Request> requests(1 << 14);
  std::mt19937_64 random(1);
  for (Request& request : requests) {
    request = {.period = random() % 1'000'000,
               .cnt_ctl = random() % 2 == 0,
               .l3missonly = random() % 2 == 0};
    if (random() % 2 == 0) request.ldlat = random() % 2200;
  }
  Generation generation = Generation::kZen5;
  benchmark::DoNotOptimize(generation);
  for ([[maybe_unused]] auto iteration : state) {
    for (const Request& request : requests) benchmark::DoNotOptimize(Pack(request, generation));
  }
  state.SetItemsProcessed(state.iterations() * std::ssize(requests));
}
BENCHMARK(PackRequest);

}  // namespace
}  // namespace pmukit::ibs
