#ifndef PMUKIT_CELL_SPU_INTERVAL_H_
#define PMUKIT_CELL_SPU_INTERVAL_H_

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

// SPU_CYCLES is timed by a 24-bit linear feedback shift register, not by a counter.
namespace pmukit::cell {

struct SpuInterval {
  constexpr uint32_t firmware_argument() const { return lfsr << 8; }

  uint32_t cycles;
  uint32_t lfsr;  // The register's start value.
};

namespace internal {

inline constexpr int kLfsrBits = 24;
inline constexpr uint32_t kLfsrEnd = (1U << kLfsrBits) - 1;

// A step shifts right, and puts the XOR of bits 23, 22, 17 and 0 on top. This undoes it.
constexpr uint32_t StepBack(uint32_t state) {
  constexpr uint32_t kTapsAfterShift = 1U << 23 | 1U << 22 | 1U << 21 | 1U << 16;
  return (state << 1 & kLfsrEnd) | (std::popcount(state & kTapsAfterShift) & 1);
}

// Steps are linear, so a jump is known by what it does to each bit, and can be doubled.
constexpr uint32_t StateBeforeEnd(uint32_t steps) {
  using Jump = std::array<uint32_t, kLfsrBits>;
  const auto apply = [](const Jump& jump, uint32_t state) {
    uint32_t result = 0;
    for (; state != 0; state &= state - 1) result ^= jump[std::countr_zero(state)];
    return result;
  };
  Jump jump = {};
  for (int bit = 0; bit < kLfsrBits; ++bit) jump[bit] = StepBack(1U << bit);
  uint32_t state = kLfsrEnd;
  for (; steps != 0; steps /= 2) {
    if (steps % 2 != 0) state = apply(jump, state);
    const Jump single = jump;
    for (uint32_t& image : jump) image = apply(single, image);
  }
  return state;
}

}  // namespace internal

// The interval that Linux uses when asked for `count` cycles: the next one above it, of 303 from
// 65536 to 16777214.
constexpr SpuInterval SpuIntervalFor(uint64_t count) {
  struct Stretch {
    uint32_t end;
    uint32_t step;
  };
  constexpr Stretch kStretches[] = {
      {65'536, 65'536}, {589'824, 4'096}, {4'784'128, 32'768}, {16'580'608, 262'144}};
  const Stretch* const stretch = std::ranges::upper_bound(kStretches, count, {}, &Stretch::end);
  uint32_t cycles = internal::kLfsrEnd - 1;
  if (stretch != std::end(kStretches)) {
    cycles = stretch->end - ((stretch->end - 1 - count) / stretch->step * stretch->step);
  }
  return {cycles, internal::StateBeforeEnd(cycles)};
}

}  // namespace pmukit::cell

#endif  // PMUKIT_CELL_SPU_INTERVAL_H_
