#ifndef PMUKIT_COMMON_BINARY_SOURCE_LINE_H_
#define PMUKIT_COMMON_BINARY_SOURCE_LINE_H_

#include <cstdint>
#include <string>

namespace pmukit::internal {

struct SourceLine {
  std::string file = {};  // Empty if it is not known.
  uint32_t number = 0;    // From 1; 0 if it is not known.

  // "FILE:LINE", or as much as is known.
  std::string Text() const { return number == 0 ? file : file + ':' + std::to_string(number); }
};

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_BINARY_SOURCE_LINE_H_
