// Usage: count [PATH INSTRUCTIONS]
// Runs each hot path once inside CountedRun, for callgrind, and prints its name, items and
// allocations. With arguments, it runs only that path, and adds so many instructions to each item.

#include <cstdint>
#include <iostream>
#include <string>

#include "pmukit/bench/hot_path.h"
#include "pmukit/common/base/test_allocations.h"

extern "C" [[gnu::noinline]] void CountedRun(const pmukit::bench::Work& work, uint64_t padding) {
  work.run();
  // A turn is four instructions: two of these, a count and a branch.
  for (uint64_t left = padding / 4; left > 0; --left) asm volatile("nop\nnop");
  asm volatile("");
}

int main(int argc, char** argv) {
  for (const pmukit::bench::HotPath& path : pmukit::bench::AllHotPaths()) {
    if (argc == 3 && path.name != argv[1]) continue;
    const pmukit::bench::Work work = path.prepare();
    const double padding = argc == 3 ? std::stod(argv[2]) * static_cast<double>(work.items) : 0;
    work.run();  // What is set up only once does not count.
    const uint64_t before = pmukit::AllocationsSoFar();
    CountedRun(work, static_cast<uint64_t>(padding));
    std::cout << path.name << ' ' << work.items << ' ' << pmukit::AllocationsSoFar() - before
              << '\n';
  }
  std::cout << "compiler " << __VERSION__ << '\n';
}
