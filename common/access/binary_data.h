#ifndef PMUKIT_COMMON_ACCESS_BINARY_DATA_H_
#define PMUKIT_COMMON_ACCESS_BINARY_DATA_H_

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "pmukit/common/access/attribution.h"
#include "pmukit/common/access/course.h"
#include "pmukit/common/access/member_path.h"
#include "pmukit/common/access/waiter.h"
#include "pmukit/common/binary/data_type.h"
#include "pmukit/common/binary/routines.h"

namespace pmukit::internal {

// What an instruction touches, as far as its code tells.
struct Access {
  enum class Storage : uint8_t { kUnknown, kStack, kImage, kThread };

  Attribution attribution = Attribution::kNoDebugInfo;
  Storage storage = Storage::kUnknown;
  // What it does with its operand in memory. Neither is set if that is not known.
  bool loads = false;
  bool stores = false;
  bool uses_stack = false;  // Besides, as `call *(%rax)` does.
  bool repeats = false;     // As `rep stos` does, whose microcode takes many elements at once.
  Use use = {};
  std::string variable = {};
  const DataType* type = nullptr;
  MemberPath member = {};
  // The member or variable that is the array, or that the pointer to it came from.
  std::string array = {};
  Lack lack = Lack::kNoDwarf;  // Only with kNoDebugInfo.
};

// A variable with a fixed address.
struct Global {
  std::string name = {};  // Empty between variables.
  uint64_t start = 0;
  uint64_t size = 0;
  const DataType* type = nullptr;
  Attribution attribution = Attribution::kCompilerData;
};

// Where a binary lies once it is loaded, by the addresses that its linker gave.
struct Image {
  uint64_t start = 0;
  uint64_t end = 0;
  uint64_t code_bias = 0;  // An instruction's address, less its offset in the file.
};

// What one binary can tell of data. Any thread may ask. Its types live as long as it does. This one
// knows nothing.
class BinaryData {
 public:
  struct Call {
    const Routine* routine = nullptr;  // Null if it is no call of one.
    uint64_t offset = 0;
  };

  virtual ~BinaryData() = default;

  // Of the instruction at this offset in the file.
  virtual Access AccessAt(uint64_t /*offset*/) { return {}; }
  // For a clock's sample at that offset.
  virtual Waiter WaiterAt(uint64_t /*offset*/) { return {Waiter::Kind::kWithoutCode}; }
  // The call whose last byte is at that offset.
  virtual Call CallAt(uint64_t /*offset*/) { return {}; }
  // Which of its pointers the instruction at that offset goes through, when it runs for `routine`.
  virtual std::optional<uint8_t> PointerAt(uint64_t /*offset*/, const Routine& /*routine*/) {
    return {};
  }
  // What a routine touches through a pointer. The offset is the call's, plus that pointer's number.
  virtual Access PassedAt(uint64_t /*offset*/) { return {}; }
  // For the accesses at these offsets, as FindCourses gives them, or for such pointers. `callers`
  // are offsets in the functions that may call theirs, the likeliest first.
  virtual std::vector<std::vector<Course>> CoursesAt(std::span<const uint64_t> offsets,
                                                     std::span<const uint64_t> /*callers*/) {
    return std::vector<std::vector<Course>>(offsets.size());
  }

  virtual Image image() { return {}; }
  // A function's static variable has a type only if `used_at`, the offset of an instruction, is in
  // the same source file.
  virtual Global GlobalAt(uint64_t /*address*/, std::optional<uint64_t> /*used_at*/) { return {}; }
  virtual std::vector<const DataType*> TypesNamed(std::string_view /*name*/) { return {}; }
};

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_ACCESS_BINARY_DATA_H_
