#ifndef PMUKIT_CELL_OPROFILE_CATALOG_H_
#define PMUKIT_CELL_OPROFILE_CATALOG_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "pmukit/common/text/finding.h"

// OProfile's `events` and `unit_masks` files, of any CPU.
namespace pmukit::cell::oprofile {
namespace internal {
struct CatalogFiles;
}  // namespace internal

struct Place {
  std::string_view file;  // Empty for a built-in mask.
  size_t line = 0;
};

struct MaskEntry {
  uint32_t value = 0;
  std::string_view name = {};   // Only an entry with `extra:` has one.
  std::string_view extra = {};  // Such as "cmask=1,inv".
  std::string_view description = {};
};

struct Mask {
  enum class Type : uint8_t { kMandatory, kExclusive, kBitmask };

  std::string_view name = {};
  Type type = Type::kMandatory;
  uint32_t default_value = 0;
  std::string_view default_name = {};  // If the default is given as an entry's name.
  std::vector<MaskEntry> entries = {};
  Place place = {};
};

struct Event {
  uint32_t number = 0;
  uint32_t minimum = 0;
  std::string_view name = {};
  std::string_view masks = {};     // One name, or several joined by commas.
  std::string_view counters = {};  // Numbers joined by commas, or "cpuid".
  std::string_view ext = {};       // It stands in for `counters`.
  std::optional<uint32_t> filter = {};
  std::string_view description = {};
  Place place = {};
};

// One CPU's files, with their includes spliced in. Its views live as long as any copy of it.
struct Catalog {
  // The event's mask, merged if it names several. Empty if it names none.
  std::optional<Mask> MaskOf(const Event& event) const;

  std::vector<Event> events;
  std::vector<Mask> masks;
  std::vector<Finding> findings;  // After Load, only warnings. Show them to the user.
  std::shared_ptr<const internal::CatalogFiles> files;
};

// Includes resolve from two levels above `folder`. Without a `unit_masks` file, the Cell's masks
// serve.
absl::StatusOr<Catalog> Load(std::string_view folder);

// "mandatory", "exclusive" or "bitmask".
std::string_view NameOf(Mask::Type type);

}  // namespace pmukit::cell::oprofile

#endif  // PMUKIT_CELL_OPROFILE_CATALOG_H_
