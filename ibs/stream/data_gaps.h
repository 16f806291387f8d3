#ifndef PMUKIT_IBS_STREAM_DATA_GAPS_H_
#define PMUKIT_IBS_STREAM_DATA_GAPS_H_

#include <cstdint>

#include "absl/container/flat_hash_map.h"
#include "pmukit/ibs/profile/data_site.h"
#include "pmukit/ibs/symbols/symbol_source.h"

namespace pmukit::ibs::internal {

// One worker's accesses in one capture that have no type. A filter on types comes after this.
struct GapCounts {
  void Add(const DataSite& site, const MappedBinary* code) {
    accesses += site.attribution != Attribution::kNoAccess ? 1 : 0;
    typed += site.attribution == Attribution::kTyped ? 1 : 0;
    if (site.attribution == Attribution::kNoDebugInfo) ++without_debug_info[code];
  }

  void Merge(const GapCounts& other) {
    accesses += other.accesses;
    typed += other.typed;
    for (const auto& [code, count] : other.without_debug_info) without_debug_info[code] += count;
  }

  uint64_t accesses = 0;
  uint64_t typed = 0;
  absl::flat_hash_map<const MappedBinary*, uint64_t> without_debug_info;
};

// Which binaries lack DWARF, with the remedy, and how much a filter on types could not judge. A
// binary that is missing or damaged has a warning of its own.
void NoteGaps(const GapCounts& counts, bool filters_types, SymbolSource* symbols,
              pmukit::internal::Diagnostics& diagnostics);

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_STREAM_DATA_GAPS_H_
