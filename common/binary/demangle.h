#ifndef PMUKIT_COMMON_BINARY_DEMANGLE_H_
#define PMUKIT_COMMON_BINARY_DEMANGLE_H_

#include <string>
#include <string_view>

namespace pmukit::internal {

// A C++ function's name without its parameters and return type, or a Rust function's without its
// hash, as perf shows them. Any other name stays as it is, as does one that is too long to read.
// Whatever the symbol, it takes at most about 20 ms and a megabyte of stack. Thread-safe.
std::string Demangled(std::string_view symbol);

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_BINARY_DEMANGLE_H_
