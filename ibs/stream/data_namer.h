#ifndef PMUKIT_IBS_STREAM_DATA_NAMER_H_
#define PMUKIT_IBS_STREAM_DATA_NAMER_H_

#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "pmukit/common/base/intern_pool.h"
#include "pmukit/common/binary/type_pool.h"
#include "pmukit/common/access/binary_data.h"
#include "pmukit/ibs/profile/data_site.h"
#include "pmukit/ibs/symbols/namer.h"

namespace pmukit::ibs::internal {

// What all workers share to name data, from capture to capture. Its sites and types live as long as
// it does. Any thread may use it.
class DataNamer {
 public:
  explicit DataNamer(Namer& namer) : namer_(namer) {}

  // The distinct structs, classes and unions with this qualified name, or with a typedef of it, in
  // the binaries whose samples have been given data so far. They are in the order of those
  // binaries' paths. It reads the top level of all their DWARF.
  std::vector<const DataType*> TypesNamed(std::string_view name);

  // Never null. `mapped` may be.
  std::shared_ptr<BinaryData> Load(const MappedBinary* mapped);

  // Null for an empty text.
  const std::string* Intern(std::string_view text);
  const DataType* Intern(const DataType* type);
  // Its texts and its type must be interned.
  const DataSite* Intern(const DataSite& site) { return sites_.Intern(site); }

 private:
  struct KeyOfSite {
    auto operator()(const DataSite& one) const {
      return std::tuple(one.mapping, one.variable, one.type, one.type_name, one.member, one.offset,
                        one.is_indexed, one.spread, one.bytes, one.attribution);
    }
  };

  Namer& namer_;
  pmukit::internal::TypePool types_;
  pmukit::internal::InternPool<DataSite, KeyOfSite> sites_;
  std::mutex mutex_;
  std::set<MappedBinary> loaded_;
};

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_STREAM_DATA_NAMER_H_
