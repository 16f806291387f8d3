#ifndef PMUKIT_IBS_LAYOUT_LAYOUT_H_
#define PMUKIT_IBS_LAYOUT_LAYOUT_H_

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "pmukit/ibs/layout/type_layout.h"
#include "pmukit/ibs/tally/analysis.h"

namespace pmukit::ibs {

// The functions below fail unless the Analysis had such a query. For types, it also needs
// OpenFileSymbols, whose result must still live.
inline constexpr Query kLayoutQuery = {.view = View::kMemory, .by = Key::kType, .layouts = true};

// The types that were accessed, those with the most miss latency first. One that was only accessed
// inside others is left out, unless there is advice to change it.
absl::StatusOr<std::vector<TypeLayout>> RankLayouts(const Analysis& analysis,
                                                    size_t most = SIZE_MAX);

// Those of this name or typedef in the sampled binaries; two files or builds may each have one. For
// a type that was accessed, the name may lack its namespaces and template arguments, and have any
// letter case. It fails if there is no such type, or if the name could mean several.
absl::StatusOr<std::vector<TypeLayout>> LayoutsNamed(const Analysis& analysis,
                                                     std::string_view name);

namespace internal {

class LazyWaiting;

// As above, for the analysis of `waiting`. It also sets `count` to the number that it would give
// without `most`.
absl::StatusOr<std::vector<TypeLayout>> RankLayouts(LazyWaiting& waiting, size_t most,
                                                    size_t& count);

}  // namespace internal
}  // namespace pmukit::ibs

#endif  // PMUKIT_IBS_LAYOUT_LAYOUT_H_
