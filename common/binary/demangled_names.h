#ifndef PMUKIT_COMMON_BINARY_DEMANGLED_NAMES_H_
#define PMUKIT_COMMON_BINARY_DEMANGLED_NAMES_H_

#include <mutex>
#include <string>
#include <string_view>

#include "absl/container/flat_hash_map.h"
#include "pmukit/common/binary/demangle.h"

namespace pmukit::internal {

// Demangles each of a table's names once. They must outlive it. Any thread may use it.
class DemangledNames {
 public:
  std::string Of(std::string_view symbol) {
    if (!symbol.starts_with('_')) return std::string(symbol);
    const std::lock_guard lock(mutex_);
    std::string& name = names_[symbol.data()];
    if (name.empty()) name = Demangled(symbol);
    return name;
  }

 private:
  std::mutex mutex_;
  absl::flat_hash_map<const void*, std::string> names_;
};

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_BINARY_DEMANGLED_NAMES_H_
