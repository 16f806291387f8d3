#ifndef PMUKIT_COMMON_BINARY_INSTRUCTION_H_
#define PMUKIT_COMMON_BINARY_INSTRUCTION_H_

#include <cstdint>
#include <optional>
#include <string_view>

#include "pmukit/common/binary/gpr.h"

namespace pmukit::internal {

// What an x86-64 instruction does to general registers and to memory.
struct Instruction {
  enum class Operation : uint8_t {
    kOther,
    kNothing,
    kMove,
    kExtend,  // A move to a wider register.
    kConditionalMove,
    kExchange,
    kLoadAddress,
    kAdd,
    kSubtract,
    kNegate,
    kMultiply,  // By `factor`.
    kShiftLeft,
    kShiftRight,
    kAnd,
    kOr,
    kXor,
    kTest,
    kOtherArithmetic,  // Its operands are integers.
    kPush,
    kPop,
    kLeave,
    kCall,
    kBranch,  // A conditional jump.
    kJump,
    kReturn,
    kTrap,
  };

  struct Operand {
    enum class Kind : uint8_t { kOther, kGpr, kConstant, kMemory };

    bool Is(Gpr other) const { return kind == Kind::kGpr && gpr == other; }

    Kind kind = Kind::kOther;
    Gpr gpr = kNoGpr;
    uint8_t bytes = 0;
    bool is_high_byte = false;  // Such as %ah.
    int64_t constant = 0;       // Of a jump or call, it is the address.
  };

  // An address: base + index * scale + displacement.
  struct Memory {
    // kImage is for one that is relative to %rip; the displacement is then the whole address.
    enum class Space : uint8_t { kPlain, kImage, kThread, kUnknown };

    bool is_accessed() const { return loads || stores; }

    int64_t displacement = 0;
    Space space = Space::kPlain;
    Gpr base = kNoGpr;
    Gpr index = kNoGpr;  // Also kNoGpr for a vector of indexes, which has a scale.
    uint8_t scale = 0;
    uint16_t bytes = 0;  // 0 for a prefetch.
    bool loads = false;
    bool stores = false;
    bool repeats = false;  // It goes on through memory, as `rep stos` does.
    bool is_locked = false;
    bool is_float = false;  // It is one floating-point number.
  };

  uint64_t end() const { return address + length; }

  uint64_t address = 0;
  uint8_t length = 0;
  Operation operation = Operation::kOther;
  bool uses_stack = false;  // As a push, pop, call or return does. `memory` is not about that.
  bool multiplies = false;  // Its target by its source, neither of which is a constant.
  uint16_t read = 0;        // A bit for each register, but for those in `memory`.
  uint16_t written = 0;
  int32_t factor = 0;
  Operand target = {};  // Its first operand, in Intel's order.
  Operand source = {};
  Memory memory = {};
};

// Of the instruction at the start of `code`, which lies at `address`.
std::optional<Instruction> DecodeInstruction(std::string_view code, uint64_t address);

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_BINARY_INSTRUCTION_H_
