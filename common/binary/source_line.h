#ifndef PMUKIT_COMMON_BINARY_SOURCE_LINE_H_
#define PMUKIT_COMMON_BINARY_SOURCE_LINE_H_

#include <cstdint>
#include <string>
#include <vector>

// What a binary can say of an instruction.
namespace pmukit::internal {

struct SourceLine {
  std::string file = {};  // Empty if it is not known.
  uint32_t number = 0;    // From 1; 0 if it is not known.

  // "FILE:LINE", or as much as is known.
  std::string Text() const { return number == 0 ? file : file + ':' + std::to_string(number); }
};

struct FunctionSpan {
  std::string name;  // Demangled. Empty if it has none.
  uint64_t start;    // Where the function starts, if it has no name. If that is not known, here.
  uint64_t end;      // Up to here, the answer is the same.
};

// The instructions of a function.
struct Listing {
  struct Entry {
    uint64_t offset;   // In the file.
    uint64_t address;  // As the linker gave it.
    std::string text;
    SourceLine line;
  };

  std::string directory =
      {};  // Where it was compiled. The paths of its sources may be relative to that.
  std::vector<Entry> entries = {};
};

struct InlinedCall {
  std::string function;
  SourceLine called_at;
  bool looks_like_wrapper = false;  // Of an allocator, by its declaration.
};

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_BINARY_SOURCE_LINE_H_
