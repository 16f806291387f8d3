#ifndef PMUKIT_COMMON_BINARY_TYPE_POOL_H_
#define PMUKIT_COMMON_BINARY_TYPE_POOL_H_

#include <cstdint>
#include <mutex>

#include "absl/container/node_hash_map.h"
#include "pmukit/common/binary/data_type.h"

namespace pmukit::internal {

// Of all but its origin and `type.fingerprint` itself. The types that it holds must have theirs.
uint64_t FingerprintOf(const DataType& type);

// Makes equal types one object, whichever file they are from. Any thread may use it.
class TypePool {
 public:
  // A copy of `type` and all that it holds, which lives as long as the pool. It gathers the
  // origins of all equal types, so read those only once no thread adds any.
  const DataType* Intern(const DataType& type);

 private:
  const DataType* Copy(const DataType& type);

  std::mutex mutex_;
  absl::node_hash_map<uint64_t, DataType> types_;  // By fingerprint.
};

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_BINARY_TYPE_POOL_H_
