#ifndef PMUKIT_AIE_RESULTS_LAYOUT_H_
#define PMUKIT_AIE_RESULTS_LAYOUT_H_

#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "pmukit/aie/ct/script.h"
#include "pmukit/aie/device.h"
#include "pmukit/aie/metric.h"

namespace pmukit::aie::results::internal {

struct Slot {
  std::string variable;
  // Empty if it is not known, or if an earlier slot has its metric.
  std::optional<Counter> counter = {};
  bool is_stream = false;  // See Unit.
};

// What each sample holds, by the name of the timestamp that starts it.
struct Layout {
  std::map<std::string, std::vector<Slot>, std::less<>> samples;
  // By the same names: where the script has each one's probe, such as "a.asm:uc4".
  std::map<std::string, std::string, std::less<>> probes;
  size_t unknown_counters = 0;
  size_t unset_counters = 0;    // The metadata names them, but the script does not set them up.
  size_t swapped_counters = 0;  // They have the other direction's mask, and are taken for that.
  std::set<std::string, std::less<>> lists;  // The variables of its read_mem actions.
  bool has_own_names = true;                 // If not, the slots' names are only the usual ones.
};

Layout LayoutOf(const ct::Metadata& metadata);

// The metadata says what a read means. Without any, the script's writes do.
Layout LayoutOf(const ct::Script& script, const Array& array);

// Removes the slots whose name comes again in their sample, as JSON does, and returns how many.
// Those named _ stay, since a result with those is recognised by itself.
size_t DropOverwritten(Layout& layout);

// Whether a result with the metadata of `own` can be of the script.
bool Agree(const Layout& own, const Layout& script);

}  // namespace pmukit::aie::results::internal

#endif  // PMUKIT_AIE_RESULTS_LAYOUT_H_
