#include "pmukit/cell/signal.h"

#include <algorithm>
#include <cstddef>

namespace pmukit::cell {

const Signal* FindSignal(uint32_t number) {
  const std::span<const Signal> all = AllSignals();
  const auto found = std::ranges::lower_bound(all, number, {}, &Signal::number);
  return found != all.end() && found->number == number ? &*found : nullptr;
}

uint32_t OnThread1(uint32_t number) {
  constexpr uint32_t kOfBothThreads = 2203;
  if (number >= 2100 && number <= 2111) return number + 19;
  return number >= 2200 && number <= 2215 && number != kOfBothThreads ? number + 16 : number;
}

std::string_view NameOf(Signal::Counts counts) {
  constexpr std::string_view kNames[] = {"edges", "cycles", "either"};
  return kNames[static_cast<size_t>(counts)];
}

}  // namespace pmukit::cell
