#ifndef PMUKIT_COMMON_BINARY_DEMANGLERS_H_
#define PMUKIT_COMMON_BINARY_DEMANGLERS_H_

// libiberty's demanglers, which are C, with a bound on their work.

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { kPmukitLongestSymbol = 4096, kPmukitLongestName = 64 << 10 };

// `symbol` has at most kPmukitLongestSymbol bytes, and `name` has room for kPmukitLongestName.
// Each returns the size of the name, or 0 if there is none within the bounds.
size_t PmukitDemangleCxx(const char* symbol, char* name);
size_t PmukitDemangleRust(const char* symbol, char* name);

#ifdef __cplusplus
}
#endif

#endif  // PMUKIT_COMMON_BINARY_DEMANGLERS_H_
