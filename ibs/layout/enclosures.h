#ifndef PMUKIT_IBS_LAYOUT_ENCLOSURES_H_
#define PMUKIT_IBS_LAYOUT_ENCLOSURES_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "pmukit/ibs/profile/data_site.h"

namespace pmukit::ibs::internal {

// A struct, class or union around the bytes of an access. Offsets are from its start.
struct Enclosure {
  struct Extent {
    uint64_t first;
    uint64_t end;
  };

  const DataType* type;
  uint64_t offset;
  // The one that was accessed: its own or an inherited one, but no base class. It may not be known.
  const DataType::Member* member = nullptr;
  uint64_t member_offset = 0;
  std::optional<Extent> array = {};  // The outermost one in that member that holds the bytes.
  bool is_indexed = false;           // As in DataSite.
};

// From the site's own type inwards, base classes included. Anonymous members are left out.
std::vector<Enclosure> EnclosuresOf(const DataSite& site);

// Whether it is, or ends in, an array that may reach past its declared end.
bool IsFlexible(const DataType& type);

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_LAYOUT_ENCLOSURES_H_
