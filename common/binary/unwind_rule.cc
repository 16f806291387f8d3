#include "pmukit/common/binary/unwind_rule.h"

#include "pmukit/common/base/endian.h"

namespace pmukit::internal {
namespace {

using Operation = UnwindRule::Operation;

// From the DWARF standard. The analysis links this library, and so no elfutils.
enum Code : uint8_t {
  kDeref = 0x06,
  kFirstConstant = 0x08,
  kLastConstant = 0x11,
  kDrop = 0x13,
  kAnd = 0x1a,
  kMinus = 0x1c,
  kTimes = 0x1e,
  kPlus = 0x22,
  kPlusConstant = 0x23,
  kShiftLeft = 0x24,
  kAtLeast = 0x2a,
  kLiteral0 = 0x30,
  kLiteral31 = 0x4f,
  kFromRegister0 = 0x70,
  kFromRegister31 = 0x8f,
  kInRegister = 0x90,
  kFromRegister = 0x92,
  kFrameAddress = 0x9c,
  kIsValue = 0x9f,
};

// Runs the expressions that compilers and the C library write. It gives nothing for any other.
class Evaluator {
 public:
  Evaluator(const Registers& registers, const StackCopy& stack)
      : registers_(registers), stack_(stack) {}

  std::optional<uint64_t> Value(std::span<const Operation> expression) {
    size_ = 0;
    for (const Operation& operation : expression) {
      if (size_ == values_.size() || !Step(operation)) return std::nullopt;
    }
    return size_ != 0 ? std::optional(values_[size_ - 1]) : std::nullopt;
  }

  // What is kept at `location`.
  std::optional<uint64_t> Contents(std::span<const Operation> location) {
    if (location.back().code == kIsValue) return Value(location.first(location.size() - 1));
    if (location.back().code == kInRegister) return Register(location.back().first);
    const std::optional<uint64_t> address = Value(location);
    return address ? Read(*address) : std::nullopt;
  }

  uint64_t frame_address = 0;
  bool left_copy = false;

 private:
  std::optional<uint64_t> Register(uint64_t number) const {
    return number < registers_.values.size() ? std::optional(registers_.values[number])
                                             : std::nullopt;
  }

  std::optional<uint64_t> Read(uint64_t address) {
    const std::optional<uint64_t> word = stack_.WordAt(address);
    left_copy = !word && address >= stack_.start;
    return word;
  }

  bool Push(std::optional<uint64_t> value, uint64_t offset = 0) {
    if (value) values_[size_++] = *value + offset;
    return value.has_value();
  }

  bool Step(const Operation& operation) {
    const uint8_t code = operation.code;
    if (code == kFrameAddress) return Push(frame_address);
    if (code == kFromRegister) return Push(Register(operation.first), operation.second);
    if (code >= kFromRegister0 && code <= kFromRegister31) {
      return Push(Register(code - kFromRegister0), operation.first);
    }
    if (code >= kLiteral0 && code <= kLiteral31) return Push(code - kLiteral0);
    if (code >= kFirstConstant && code <= kLastConstant) return Push(operation.first);
    if (size_ == 0) return false;
    const uint64_t top = values_[--size_];
    if (code == kPlusConstant) return Push(top, operation.first);
    if (code == kDeref) return Push(Read(top));
    if (code == kDrop) return true;
    if (size_ == 0) return false;
    return Push(Combine(code, values_[--size_], top));
  }

  static std::optional<uint64_t> Combine(uint8_t code, uint64_t a, uint64_t b) {
    switch (code) {
      case kPlus:
        return a + b;
      case kMinus:
        return a - b;
      case kTimes:
        return a * b;
      case kAnd:
        return a & b;
      case kShiftLeft:
        return b < 64 ? a << b : 0;
      case kAtLeast:
        return static_cast<int64_t>(a) >= static_cast<int64_t>(b);
      default:
        return std::nullopt;
    }
  }

  const Registers& registers_;
  const StackCopy& stack_;
  std::array<uint64_t, 8> values_ = {};
  size_t size_ = 0;
};

}  // namespace

std::optional<uint64_t> StackCopy::WordAt(uint64_t address) const {
  if (bytes.size() < 8 || address - start > bytes.size() - 8) return std::nullopt;
  return LoadLittle<uint64_t>(&bytes[address - start]);
}

const UnwindRule& UnwindRule::ByFramePointer() {
  const auto at = [](uint64_t offset) {
    return std::vector<Operation>{{kFromRegister, Registers::kFramePointer, offset}};
  };
  static const UnwindRule& kRule = *new UnwindRule{
      .frame_address = at(16),
      .saved = {{Registers::kFramePointer, at(0)}, {Registers::kInstruction, at(8)}},
      .is_guess = true};
  return kRule;
}

UnwindRule::Outcome UnwindRule::Apply(Registers& registers, const StackCopy& stack) const {
  if (!has_caller()) return Outcome::kOutermost;
  Evaluator evaluator(registers, stack);
  const auto failure = [&] {
    return evaluator.left_copy && !is_guess ? Outcome::kBeyondCopy : Outcome::kLost;
  };
  const std::optional<uint64_t> frame = evaluator.Value(frame_address);
  if (!frame) return failure();
  // A signal's handler may have a stack of its own. Any other caller lies higher, so this ends.
  if (!is_signal_frame && *frame <= registers.values[Registers::kStackPointer])
    return Outcome::kLost;
  evaluator.frame_address = *frame;
  Registers callers = registers;
  callers.values[Registers::kStackPointer] = *frame;
  for (const auto& [number, location] : saved) {
    // In an epilogue, a register may have been popped already, and then has the caller's value.
    const std::optional<uint64_t> value = evaluator.Contents(location);
    if (value) callers.values[number] = *value;
    if (!value && number == Registers::kInstruction) return failure();
  }
  if (callers.values[Registers::kInstruction] == 0) return Outcome::kOutermost;
  registers = callers;
  return Outcome::kCaller;
}

}  // namespace pmukit::internal
