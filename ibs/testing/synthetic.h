#ifndef PMUKIT_IBS_TESTING_SYNTHETIC_H_
#define PMUKIT_IBS_TESTING_SYNTHETIC_H_

#include <cstddef>
#include <cstdint>

#include "pmukit/ibs/testing/capture_writer.h"

namespace pmukit::ibs::test {

struct Recipe {
  Machine machine = kZen4Machine;
  size_t samples = 1000;
  uint64_t seed = 1;
  bool random_bits = false;  // Arbitrary registers, instead of those of an invented program.
  size_t round_size = 4096;
  bool mark_rounds = true;
};

// Three op samples to each fetch sample, from eight CPUs. As in a real capture, each round holds
// one CPU's samples after another's. The same recipe gives the same bytes.
CaptureWriter Synthesize(const Recipe& recipe);

}  // namespace pmukit::ibs::test

#endif  // PMUKIT_IBS_TESTING_SYNTHETIC_H_
