#ifndef PMUKIT_IBS_PROFILE_DATA_SITE_H_
#define PMUKIT_IBS_PROFILE_DATA_SITE_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <optional>
#include <string>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "pmukit/common/access/attribution.h"
#include "pmukit/common/binary/data_type.h"

namespace pmukit::ibs {
namespace internal {

using pmukit::internal::Attribution;
using pmukit::internal::DataType;
using pmukit::internal::kAnySpread;
using pmukit::internal::kAttributionCount;
using pmukit::internal::Lack;

// A line of the user's code that allocates, with all the objects that it did, sampled or not.
struct Allocation {
  void AddObject(uint64_t size) {
    smallest = objects++ == 0 ? size : std::min(smallest, size);
    largest = std::max(largest, size);
    bytes += size;
  }

  const std::string* line = nullptr;
  uint64_t objects = 0;
  uint64_t bytes = 0;
  uint64_t smallest = 0;
  uint64_t largest = 0;
};

// What a sample touched. Equal sites, texts and types are one object, across workers and captures,
// so their addresses serve as keys. They live as long as the NamePool that gave them. Whatever is
// not known is null, and no text is empty.
struct DataSite {
  std::optional<uint64_t> exact_offset() const {
    return type != nullptr && !is_indexed ? std::optional(offset) : std::nullopt;
  }
  const std::string* allocation_line() const {
    return allocation != nullptr ? allocation->line : nullptr;
  }

  friend bool operator==(const DataSite&, const DataSite&) = default;

  // A file's path, "[heap]", "[stack]", "[anon]", "[tls]", "[kernel]" or the like.
  const std::string* mapping = nullptr;
  const std::string* variable = nullptr;  // A global, thread-local or local one.
  // The outermost type known, but never an array: for one of those, it is the element's. Types of
  // one name differ if their layouts do, as between two builds.
  const DataType* type = nullptr;
  const std::string* type_name = nullptr;
  // A path from the type, such as "top.p" or "entries[].key". As in C++, base classes and
  // anonymous members are no part of it. Null for a type without members, and where it is not known
  // which member of a union, or which of the bit fields in a byte, was meant.
  const std::string* member = nullptr;
  // The variable that is an array around it, or else the member or variable that the pointer to
  // such an array came from, as in "Model.weights".
  const std::string* array = nullptr;
  // In the type. If `is_indexed`, an index into an array among its members hides the true offset,
  // and this is what it would be in that array's first element.
  uint64_t offset = 0;
  bool is_indexed = false;
  // If it is not 0, the access is of some member in so many bytes from `offset`, and `is_indexed`.
  uint16_t spread = 0;
  uint16_t bytes = 0;  // The width of the access, if it has a type. It may take in more members.
  Attribution attribution = Attribution::kNoAccess;
  Lack lack = Lack::kNoDwarf;              // Only with kNoDebugInfo.
  const Allocation* allocation = nullptr;  // Only if it was asked for.
};

}  // namespace internal

// What was accessed. A name that is not known is null. Equal names are one object, which lives as
// long as the Analysis.
struct DataNames {
  const std::string* mapping = nullptr;  // A file's path, or such as "[heap]" or "[stack]".
  const std::string* variable = nullptr;
  const std::string* type = nullptr;
  const std::string* member = nullptr;  // A path from the type, such as "entries[].key".
  const std::string* array = nullptr;   // What holds it or leads to it, such as "Model.weights".
  const std::string* allocation = nullptr;  // The "FILE:LINE" that allocated it.
};

namespace internal {

struct AttributionWords {
  std::string_view key;
  std::string_view text;
};

// By Attribution.
inline constexpr AttributionWords kAttributions[] = {
    {.key = "attributed", .text = "has a type"},
    {.key = "no_access", .text = "no access"},
    {.key = "stack_operation", .text = "push, pop, call or return"},
    {.key = "spill", .text = "spill"},
    {.key = "compiler_data", .text = "compiler's data"},
    {.key = "no_debug_info", .text = "no debug information"},
    {.key = "not_inferred", .text = "not inferred"},
};
static_assert(std::size(kAttributions) == kAttributionCount);

inline AttributionWords WordsFor(Attribution attribution) {
  return kAttributions[static_cast<size_t>(attribution)];
}

inline DataNames NamesOf(const DataSite* site) {
  if (site == nullptr) return {};
  return {site->mapping, site->variable, site->type_name,
          site->member,  site->array,    site->allocation_line()};
}

// For people: a name, which may be empty, and the array that it lies in.
inline std::string InArray(std::string_view name, std::string_view array) {
  if (name.empty() || array.empty() || name == array)
    return std::string(name.empty() ? array : name);
  return absl::StrCat(name, " in ", array);
}

}  // namespace internal
}  // namespace pmukit::ibs

#endif  // PMUKIT_IBS_PROFILE_DATA_SITE_H_
