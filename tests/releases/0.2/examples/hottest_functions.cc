// A program that profiles itself with event-based branches, and prints its hottest functions.

#include <algorithm>
#include <cstdint>
#include <functional>
#include <iostream>
#include <map>
#include <string>
#include <vector>

#include "absl/debugging/symbolize.h"
#include "pmukit/ebb/runtime/profiler.h"

namespace ebb = pmukit::ebb;

volatile uint64_t sink = 1;

[[gnu::noinline]] void Heavy() {
  for (int i = 0; i < 3'000'000; ++i) sink = sink * 3;
}

[[gnu::noinline]] void Light() {
  for (int i = 0; i < 1'000'000; ++i) sink = sink * 5;
}

void PrintHottest(const std::vector<uint64_t>& addresses) {
  std::map<std::string, size_t> samples;
  for (const uint64_t address : addresses) {
    char name[256];
    ++samples[absl::Symbolize(reinterpret_cast<void*>(address), name, sizeof(name)) ? name : "?"];
  }
  std::multimap<size_t, std::string, std::greater<>> hottest;
  for (const auto& [name, count] : samples) hottest.emplace(count, name);
  for (const auto& [count, name] : hottest) {
    std::cout << 100 * count / addresses.size() << "% " << name << '\n';
  }
}

int main(int /*argc*/, char** argv) {
  absl::InitializeSymbolizer(argv[0]);
  constexpr ebb::Event kCycles = {0x1e};
  absl::StatusOr<ebb::Profiler> profiler = ebb::Profiler::Start(kCycles, ebb::Period(100'000));
  if (!profiler.ok()) {
    std::cerr << profiler.status().message() << '\n';
    return 1;
  }
  Heavy();
  Light();
  profiler->sampler().Stop();
  PrintHottest(profiler->TakeAddresses());
  if (profiler->dropped() != 0) std::cout << profiler->dropped() << " samples were dropped\n";
}
