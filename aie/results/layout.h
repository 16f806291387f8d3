#ifndef PMUKIT_AIE_RESULTS_LAYOUT_H_
#define PMUKIT_AIE_RESULTS_LAYOUT_H_

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "pmukit/aie/ct/script.h"
#include "pmukit/aie/device.h"
#include "pmukit/aie/metric.h"

namespace pmukit::aie::results::internal {

struct Slot {
  std::string variable;
  std::optional<Counter>
      counter;  // Empty if it is not known, or if an earlier slot has its metric.
};

// What each sample holds, by the name of the timestamp that starts it.
struct Layout {
  std::map<std::string, std::vector<Slot>, std::less<>> samples;
  size_t unknown_counters = 0;
};

Layout LayoutOf(const ct::Metadata& metadata);

// The metadata says what a read means. Without any, the script's writes do.
Layout LayoutOf(const ct::Script& script, const Array& array);

}  // namespace pmukit::aie::results::internal

#endif  // PMUKIT_AIE_RESULTS_LAYOUT_H_
