#ifndef PMUKIT_COMMON_BINARY_UNWIND_RULE_H_
#define PMUKIT_COMMON_BINARY_UNWIND_RULE_H_

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

// Unwinding on x86-64: from the registers in a function to those in its caller.
namespace pmukit::internal {

// By their DWARF numbers.
struct Registers {
  static constexpr size_t kFramePointer = 6;
  static constexpr size_t kStackPointer = 7;
  static constexpr size_t kInstruction = 16;

  std::array<uint64_t, kInstruction + 1> values = {};
};

// The top of a thread's stack.
struct StackCopy {
  std::optional<uint64_t> WordAt(uint64_t address) const;

  uint64_t start;
  std::string_view bytes;
};

// What call frame information says of one instruction. It refers to no file.
struct UnwindRule {
  enum class Outcome : uint8_t { kCaller, kOutermost, kBeyondCopy, kLost };
  // Of a DWARF expression.
  struct Operation {
    uint8_t code;
    uint64_t first;
    uint64_t second;
  };
  // Where a register of the caller is kept.
  struct Saved {
    size_t number;
    std::vector<Operation> location;
  };

  // For code that has no such information: it may keep a frame pointer.
  static const UnwindRule& ByFramePointer();

  bool has_caller() const {
    return !saved.empty() && saved.back().number == Registers::kInstruction;
  }
  // It changes `registers` only if it finds the caller.
  Outcome Apply(Registers& registers, const StackCopy& stack) const;

  std::vector<Operation> frame_address = {};
  std::vector<Saved> saved = {};  // Without the instruction pointer, nothing called it.
  // Then the caller was interrupted, so its address is no return address.
  bool is_signal_frame = false;
  bool is_guess = false;
};

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_BINARY_UNWIND_RULE_H_
