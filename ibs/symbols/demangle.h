#ifndef PMUKIT_IBS_SYMBOLS_DEMANGLE_H_
#define PMUKIT_IBS_SYMBOLS_DEMANGLE_H_

#include <string>
#include <string_view>

namespace pmukit::ibs::internal {

// A C++ function's name without its parameters and return type, as perf shows it. Any other name
// stays as it is, as does one that is too long to read.
std::string Demangled(std::string_view symbol);

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_SYMBOLS_DEMANGLE_H_
