#ifndef PMUKIT_IBS_STREAM_DATA_FINDER_H_
#define PMUKIT_IBS_STREAM_DATA_FINDER_H_

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "pmukit/common/access/binary_data.h"
#include "pmukit/ibs/profile/data_site.h"
#include "pmukit/ibs/symbols/namer.h"
#include "pmukit/ibs/symbols/symbol_source.h"
#include "pmukit/ibs/tasks/mappings.h"

namespace pmukit::ibs::internal {

// What the hardware said of a sample's access.
struct SampledAccess {
  enum class Kind : uint8_t { kUnknown, kNone, kLoad, kStore, kLoadAndStore };

  Kind kind = Kind::kUnknown;
  uint16_t bytes = 0;         // 0 if it is not known.
  uint64_t address = 0;       // Likewise.
  bool has_stray_ip = false;  // Its place is not that of the instruction that made it.
  bool is_passed = false;     // Its place stands for a pointer that was passed to a routine.
};

// One worker's step from the samples of one capture to their data. It joins what a sample's
// instruction tells, which it asks once for each place, with what its data address does.
class DataFinder {
 public:
  // Addresses that are all of one mapping, and either all in one binary's image or all in none.
  struct Region {
    bool Has(const Mappings& mappings, uint64_t address) const {
      return version == mappings.version() && address - first <= last - first;
    }

    uint64_t version = UINT64_MAX;
    uint64_t first = 0;
    uint64_t last = 0;
    const std::string* name = nullptr;
    const MappedBinary* image = nullptr;
    uint64_t bias = 0;  // An address, less the one that the image's linker gave it.
  };

  explicit DataFinder(Namer& namer) : namer_(namer) {}

  // Never null. `number` is small, and stands for `place`. `mappings` are those of its process.
  const DataSite* Find(uint32_t number, const Place& place, const Mappings& mappings,
                       const SampledAccess& sampled);
  // The same in two steps, for a caller that cannot keep the mappings.
  Region RegionAt(const Mappings& mappings, uint64_t address);
  const DataSite* Find(uint32_t number, const Place& place, const Region& region,
                       const SampledAccess& sampled);
  const DataSite* no_access() const { return no_access_; }

 private:
  // A Global whose name and type are interned.
  struct Variable {
    const MappedBinary* image = nullptr;
    uint64_t start = 0;
    uint64_t size = 0;
    DataSite site = {};
    bool is_array = false;  // Of the site's type.
  };
  // An instruction, and what it touched last.
  struct Code {
    Access access;  // Without its type and texts, which `site` has.
    DataSite site;
    Region region = {};
    Variable variable = {};
    const DataSite* last_site = nullptr;
  };

  Code& CodeAt(uint32_t number, const Place& place, const SampledAccess& sampled);
  const DataSite* SiteOf(const Place& place, Code& code, const SampledAccess& sampled);
  std::unique_ptr<Code> CodeOf(const Place& place, Access access);
  // Null for an empty text.
  const std::string* Intern(std::string_view text) {
    return text.empty() ? nullptr : namer_.names().Intern(text);
  }
  BinaryData& DataOf(const MappedBinary* binary);
  const std::string* NameOf(const Mapping& mapping);
  const Variable& VariableAt(const Place& place, Code& code, uint64_t address);
  DataSite InVariable(const Code& code, uint64_t offset, const SampledAccess& sampled);
  DataSite ByInstruction(const Code& code, const SampledAccess& sampled) const;
  DataSite WithMember(DataSite site, const pmukit::internal::MemberPath& member, uint16_t bytes);

  Namer& namer_;
  const std::string* const stack_ = Intern("[stack]");
  const std::string* const heap_ = Intern("[heap]");
  const std::string* const anonymous_ = Intern("[anon]");
  const std::string* const thread_local_ = Intern("[tls]");
  const std::string* const kernel_ = Intern("[kernel]");
  const DataSite* const no_access_ = namer_.names().Intern(DataSite());

  std::vector<std::unique_ptr<Code>> codes_;  // For each number: plain, stray, and passed.
  // These only save time, and are emptied when they grow large.
  absl::flat_hash_map<const MappedBinary*, std::shared_ptr<BinaryData>> binaries_;
  absl::flat_hash_map<const MappedBinary*, const std::string*> mapping_names_;
  absl::flat_hash_map<std::tuple<const Code*, const DataType*, uint64_t, uint16_t>, DataSite>
      members_;
};

// One worker's accesses in one capture that have no type. A filter on types comes after this.
struct GapCounts {
  void Add(const DataSite& site, const MappedBinary* code) {
    accesses += site.attribution != Attribution::kNoAccess ? 1 : 0;
    typed += site.attribution == Attribution::kTyped ? 1 : 0;
    if (site.attribution == Attribution::kNoDebugInfo) ++without_debug_info[{code, site.lack}];
  }

  void Merge(const GapCounts& other) {
    accesses += other.accesses;
    typed += other.typed;
    waits_without_address += other.waits_without_address;
    for (const auto& [code, count] : other.without_debug_info) without_debug_info[code] += count;
  }

  uint64_t accesses = 0;
  uint64_t typed = 0;
  uint64_t waits_without_address = 0;  // Where allocations were asked for.
  absl::flat_hash_map<std::pair<const MappedBinary*, Lack>, uint64_t> without_debug_info;
};

// Which binaries lack DWARF, with the remedy, and how much a filter on types could not judge. A
// binary that is missing or damaged has a warning of its own.
void NoteGaps(const GapCounts& counts, bool filters_types, SymbolSource* symbols,
              pmukit::internal::Diagnostics& diagnostics);

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_STREAM_DATA_FINDER_H_
