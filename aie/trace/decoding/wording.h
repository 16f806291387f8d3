#ifndef PMUKIT_AIE_TRACE_DECODING_WORDING_H_
#define PMUKIT_AIE_TRACE_DECODING_WORDING_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "pmukit/aie/device.h"
#include "pmukit/aie/names.h"
#include "pmukit/aie/trace/decoding/design.h"

// Parts of messages.
namespace pmukit::aie::trace::internal {

inline std::string UnitName(Tile tile, Module module,
                            const std::optional<UnplacedTile>& unplaced = {}) {
  return absl::StrCat(unplaced ? unplaced->name : aie::NameOf(tile), ", ", aie::NameOf(module));
}

inline std::string InSlice(std::string_view name, std::string_view slice) {
  return absl::StrCat(name, slice.empty() ? "" : " in ", slice);
}

// Such as "1 call" and "2 calls".
inline std::string Counted(uint64_t count, std::string_view noun) {
  return absl::StrCat(count, " ", noun, count == 1 ? "" : "s");
}

// The first few, and the number of the rest.
inline std::string Listed(std::span<const std::string> items) {
  constexpr size_t kMostListed = 8;
  if (items.size() <= kMostListed) return absl::StrJoin(items, "; ");
  return absl::StrCat(absl::StrJoin(items.first(kMostListed), "; "), "; and ",
                      items.size() - kMostListed, " more");
}

}  // namespace pmukit::aie::trace::internal

#endif  // PMUKIT_AIE_TRACE_DECODING_WORDING_H_
