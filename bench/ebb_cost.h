#ifndef PMUKIT_BENCH_EBB_COST_H_
#define PMUKIT_BENCH_EBB_COST_H_

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <cstdio>

// For the guest, where QEMU makes each instruction last a nanosecond.
namespace pmukit::ebb {

inline constexpr uint32_t kCostPeriod = 20'000;
inline volatile uint64_t branches = 0;

// Times one loop with and without sampling. Timer ticks add to some turns, so the least counts.
inline void PrintCost(const char* name, auto start, auto stop) {
  const auto time_loop = [] {
    const auto begin = std::chrono::steady_clock::now();
    for (int i = 0; i < 1'000'000; ++i) asm volatile("nop");
    return std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - begin)
        .count();
  };
  constexpr int kTurns = 20;
  double plain = 1e9;
  double cost = 1e9;
  for (int turn = 0; turn < kTurns; ++turn) plain = std::min(plain, time_loop());
  for (int turn = 0; turn < kTurns; ++turn) {
    branches = 0;
    start();
    const double extra = time_loop() - plain;
    stop();
    if (branches > 1) cost = std::min(cost, extra / static_cast<double>(branches));
  }
  std::printf("COST %-16s %.0f instructions for each branch\n", name, cost);
}

}  // namespace pmukit::ebb

#endif  // PMUKIT_BENCH_EBB_COST_H_
