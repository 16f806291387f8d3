#ifndef PMUKIT_COMMON_BINARY_LANGUAGE_H_
#define PMUKIT_COMMON_BINARY_LANGUAGE_H_

#include <elfutils/libdw.h>

#include <cstdint>

namespace pmukit::internal {

// C stands for any other.
enum class Language : uint8_t { kC, kCxx, kRust, kGo, kAssembler };

// Of the unit that an entry lies in.
Language LanguageOf(Dwarf_Die entry);

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_BINARY_LANGUAGE_H_
