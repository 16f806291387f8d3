#ifndef PMUKIT_COMMON_TEXT_FINDING_H_
#define PMUKIT_COMMON_TEXT_FINDING_H_

#include <cstddef>
#include <cstdint>
#include <string>

namespace pmukit {

// What a check says of one line of a file.
struct Finding {
  // A note says what was not checked.
  enum class Severity : uint8_t { kError, kWarning, kNote };

  Severity severity;
  size_t line;
  std::string message;
  std::string file = {};
};

}  // namespace pmukit

#endif  // PMUKIT_COMMON_TEXT_FINDING_H_
