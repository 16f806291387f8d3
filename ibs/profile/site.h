#ifndef PMUKIT_IBS_PROFILE_SITE_H_
#define PMUKIT_IBS_PROFILE_SITE_H_

#include <compare>
#include <cstdint>
#include <string>

namespace pmukit::ibs {

// Equal things are one object, so their addresses serve as keys. They never change, and live as
// long as whatever gave them.

struct Function {
  const std::string* name;    // Such as "app+0x1f40" if it has none.
  const std::string* binary;  // The first path of its module, or "[unknown]".
};

// An instruction.
struct Site {
  const Function* function;
  const std::string* line;  // "FILE:LINE". Null if it is not known, or was not asked for.
  uint64_t address;         // Where it was first seen.
};

// A thread, while it and its process keep their names.
struct Thread {
  int32_t pid;
  int32_t tid;
  const std::string* name;
  const std::string* process_name;
  const std::string* host = nullptr;  // Empty if the capture names none.
};

namespace internal {

// It orders the samples of one capture in the same way, whether or not the reader sorted them.
struct Moment {
  uint64_t time = UINT64_MAX;
  uint64_t sequence = UINT64_MAX;  // How many samples were read before.

  friend auto operator<=>(const Moment&, const Moment&) = default;
};

}  // namespace internal
}  // namespace pmukit::ibs

#endif  // PMUKIT_IBS_PROFILE_SITE_H_
