#ifndef PMUKIT_IBS_PROFILE_KEY_TABLE_H_
#define PMUKIT_IBS_PROFILE_KEY_TABLE_H_

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "pmukit/common/document/row_builder.h"
#include "pmukit/ibs/profile/data_site.h"
#include "pmukit/ibs/profile/key.h"
#include "pmukit/ibs/profile/name_pool.h"

namespace pmukit::ibs::internal {

// All that the profiler knows of a key is one row of a table.

inline constexpr uint64_t kUnknownId = UINT64_MAX;

// Where a sample ran, by the capture's topology.
struct Processor {
  std::optional<uint32_t> cpu;
  std::optional<uint32_t> node;
  std::optional<uint32_t> ccx;
};

// What keys can ask of a sample. It need have only what their stages give.
struct Subject {
  const NamedSite* site = nullptr;
  const Thread* thread = nullptr;
  const DataSite* data_site = nullptr;
  uint64_t page = kUnknownId;  // The start of its data's 4 KiB.
  Processor processor = {};
};

// The work that a key needs done for each sample, as bits.
struct Stage {
  static constexpr unsigned kPlace = 1;     // The site, without names.
  static constexpr unsigned kFunction = 2;  // Also its function,
  static constexpr unsigned kLine = 4;      // and its line.
  static constexpr unsigned kThread = 8;
  static constexpr unsigned kProcessor = 16;
  static constexpr unsigned kPage = 32;
  static constexpr unsigned kData = 64;

  static constexpr unsigned kCode = kPlace | kFunction | kLine;
};

using KeyId = std::pair<uint64_t, uint64_t>;
using KeyOrder =
    std::tuple<uint64_t, std::string_view, std::string_view, std::string_view, uint64_t>;

// A key whose id is a plain number has a heading, in place of the last three functions.
struct KeyRow {
  Key key;
  std::string_view name;
  std::string_view heading = {};
  unsigned stages;
  std::optional<Key> within = {};  // A key whose groups it splits, and whose names it shows too.
  KeyId (*id)(const Subject&);
  // Orders groups of equal cost. No two ids may have the same.
  KeyOrder (*order)(const Subject&) = nullptr;
  // `keys` are all those of the table, some of which may show a column that this one would.
  void (*add_columns)(const Subject&, KeySet keys, pmukit::internal::RowBuilder&) = nullptr;
  // What is left of it in another run or build: no pid, folder or load address. "" if not known.
  std::string (*lasting)(const Subject&) = nullptr;
};

// In the order of their columns.
std::span<const KeyRow> AllKeys();
const KeyRow& RowOf(Key key);

unsigned StagesOf(KeySet keys);
// Whether any of the keys needs any of the stages.
inline bool Need(KeySet keys, unsigned stages) { return (StagesOf(keys) & stages) != 0; }
// Those that do, or those that do not.
KeySet KeysThatNeed(KeySet keys, unsigned stages, bool need = true);

// Those that tell arrays apart.
inline constexpr KeySet kArrayKeys = {Key::kArray, Key::kMember, Key::kVariable};

// The ids of some keys, which together tell a group.
using GroupId = absl::InlinedVector<KeyId, 1>;
class GroupIds {
 public:
  explicit GroupIds(KeySet keys);

  GroupId Of(const Subject& subject) const {
    GroupId id;
    for (const KeyRow* const row : rows_) id.push_back(row->id(subject));
    return id;
  }
  bool ComesFirst(const Subject& a, const Subject& b) const;

 private:
  std::vector<const KeyRow*> rows_;  // In the order of the enumeration.
};

void AddKeyColumns(const Subject& subject, KeySet keys, pmukit::internal::RowBuilder& rows);
// Those for programs that end a row, since CSV's older columns keep their places.
void AddLastKeyColumns(const Subject& subject, KeySet keys, pmukit::internal::RowBuilder& rows);

// Each key's name, with what lasts of it.
using LastingKey = std::vector<std::pair<std::string, std::string>>;
LastingKey LastingKeyOf(const Subject& subject, KeySet keys);

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_PROFILE_KEY_TABLE_H_
