#ifndef PMUKIT_COMMON_BINARY_DEMANGLE_H_
#define PMUKIT_COMMON_BINARY_DEMANGLE_H_

#include <mutex>
#include <string>
#include <string_view>

#include "absl/container/flat_hash_map.h"

namespace pmukit::internal {

// A C++ function's name without its parameters and return type, or a Rust function's without its
// hash, as perf shows them. Any other name stays as it is, as does one that is too long to read.
// Whatever the symbol, it takes at most about 20 ms and a megabyte of stack. Thread-safe.
std::string Demangled(std::string_view symbol);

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

#endif  // PMUKIT_COMMON_BINARY_DEMANGLE_H_
