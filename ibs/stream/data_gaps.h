#ifndef PMUKIT_IBS_STREAM_DATA_GAPS_H_
#define PMUKIT_IBS_STREAM_DATA_GAPS_H_

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "pmukit/ibs/profile/data_site.h"
#include "pmukit/ibs/symbols/namer.h"
#include "pmukit/ibs/symbols/place.h"

namespace pmukit::ibs::internal {

// One worker's accesses in one capture that have no type. A filter on types comes after this.
struct GapCounts {
  void Add(const DataSite& site, const MappedBinary* code) {
    accesses += site.attribution != Attribution::kNoAccess ? 1 : 0;
    typed += site.attribution == Attribution::kTyped ? 1 : 0;
    if (site.attribution == Attribution::kNoDebugInfo) ++without_debug_info[code];
  }

  uint64_t accesses = 0;
  uint64_t typed = 0;
  absl::flat_hash_map<const MappedBinary*, uint64_t> without_debug_info;
};

// Those of all workers and captures.
class DataGaps {
 public:
  // A binary that is missing or damaged has a warning of its own, and gets no advice here.
  void Merge(const GapCounts& counts, Namer& namer);

  // Which binaries lack DWARF, with the remedy, and how much a filter on types could not judge.
  std::vector<std::string> Notes(bool filters_types) const;

 private:
  uint64_t accesses_ = 0;
  uint64_t typed_ = 0;
  std::map<std::string, uint64_t> without_debug_info_;  // By path.
};

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_STREAM_DATA_GAPS_H_
