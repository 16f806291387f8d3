#ifndef PMUKIT_COMMON_BINARY_DIRECT_CALL_H_
#define PMUKIT_COMMON_BINARY_DIRECT_CALL_H_

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace pmukit::internal {

// A call whose instruction holds its target.
struct DirectCall {
  // Whether it leads to a function with one of these names, or to that function's stub.
  bool Reaches(std::span<const std::string> callee) const;

  uint64_t target;                 // An offset in the caller's file.
  std::vector<std::string> names;  // Of the function or stub that starts there.
};

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_BINARY_DIRECT_CALL_H_
