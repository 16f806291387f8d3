#include "pmukit/common/binary/instruction.h"

#include <algorithm>
#include <span>

#include "Zydis/Decoder.h"

namespace pmukit::internal {
namespace {

using Kind = Instruction::Operand::Kind;
using Operation = Instruction::Operation;
using Space = Instruction::Memory::Space;

Gpr GprOf(ZydisRegister name) {
  if (name < ZYDIS_REGISTER_AL || name > ZYDIS_REGISTER_R15) return kNoGpr;
  constexpr Gpr kFirstEight[] = {kRax, kRcx, kRdx, kRbx, kRsp, kRbp, kRsi, kRdi};
  // Zydis lists %ah to %bh after %al to %bl, and then sixteen registers of each larger width.
  const int number = name >= ZYDIS_REGISTER_AX   ? (name - ZYDIS_REGISTER_AX) % 16
                     : name >= ZYDIS_REGISTER_AH ? name - ZYDIS_REGISTER_AH
                                                 : name - ZYDIS_REGISTER_AL;
  return number < 8 ? kFirstEight[number] : static_cast<Gpr>(number);
}

Operation OperationOf(ZydisInstructionCategory category) {
  switch (category) {
    case ZYDIS_CATEGORY_NOP:
    case ZYDIS_CATEGORY_WIDENOP:
      return Operation::kNothing;
    case ZYDIS_CATEGORY_CMOV:
      return Operation::kConditionalMove;
    case ZYDIS_CATEGORY_CALL:
      return Operation::kCall;
    case ZYDIS_CATEGORY_COND_BR:
      return Operation::kBranch;
    case ZYDIS_CATEGORY_RET:
      return Operation::kReturn;
    case ZYDIS_CATEGORY_ROTATE:
      return Operation::kOtherArithmetic;
    default:
      return Operation::kOther;
  }
}

Operation OperationOf(const ZydisDecodedInstruction& decoded) {
  switch (decoded.mnemonic) {
    case ZYDIS_MNEMONIC_MOV:
      return Operation::kMove;
    case ZYDIS_MNEMONIC_MOVZX:
    case ZYDIS_MNEMONIC_MOVSX:
    case ZYDIS_MNEMONIC_MOVSXD:
    case ZYDIS_MNEMONIC_CDQE:
      return Operation::kExtend;
    case ZYDIS_MNEMONIC_XCHG:
      return Operation::kExchange;
    case ZYDIS_MNEMONIC_LEA:
      return Operation::kLoadAddress;
    case ZYDIS_MNEMONIC_ADD:
    case ZYDIS_MNEMONIC_INC:
      return Operation::kAdd;
    case ZYDIS_MNEMONIC_SUB:
    case ZYDIS_MNEMONIC_DEC:
      return Operation::kSubtract;
    case ZYDIS_MNEMONIC_NEG:
      return Operation::kNegate;
    case ZYDIS_MNEMONIC_IMUL:
      return decoded.operand_count_visible == 3 ? Operation::kMultiply
                                                : Operation::kOtherArithmetic;
    case ZYDIS_MNEMONIC_SHL:
      return Operation::kShiftLeft;
    case ZYDIS_MNEMONIC_SHR:
    case ZYDIS_MNEMONIC_SAR:
      return Operation::kShiftRight;
    case ZYDIS_MNEMONIC_AND:
      return Operation::kAnd;
    case ZYDIS_MNEMONIC_OR:
      return Operation::kOr;
    case ZYDIS_MNEMONIC_XOR:
      return Operation::kXor;
    case ZYDIS_MNEMONIC_TEST:
      return Operation::kTest;
    case ZYDIS_MNEMONIC_MUL:
    case ZYDIS_MNEMONIC_DIV:
    case ZYDIS_MNEMONIC_IDIV:
    case ZYDIS_MNEMONIC_CVTSI2SD:
    case ZYDIS_MNEMONIC_CVTSI2SS:
    case ZYDIS_MNEMONIC_VCVTSI2SD:
    case ZYDIS_MNEMONIC_VCVTSI2SS:
      return Operation::kOtherArithmetic;
    case ZYDIS_MNEMONIC_PUSH:
    case ZYDIS_MNEMONIC_PUSHFQ:
      return Operation::kPush;
    case ZYDIS_MNEMONIC_POP:
    case ZYDIS_MNEMONIC_POPFQ:
      return Operation::kPop;
    case ZYDIS_MNEMONIC_LEAVE:
      return Operation::kLeave;
    case ZYDIS_MNEMONIC_JMP:
      return Operation::kJump;
    case ZYDIS_MNEMONIC_UD2:
    case ZYDIS_MNEMONIC_HLT:
    case ZYDIS_MNEMONIC_INT3:
      return Operation::kTrap;
    default:
      return OperationOf(decoded.meta.category);
  }
}

Instruction::Memory MemoryOf(const ZydisDecodedInstruction& decoded,
                             const ZydisDecodedOperand& operand, uint64_t end) {
  const auto& [type, segment, base, index, scale, displacement] = operand.mem;
  const bool is_access = type == ZYDIS_MEMOP_TYPE_MEM || type == ZYDIS_MEMOP_TYPE_VSIB;
  const bool is_prefetch = decoded.meta.category == ZYDIS_CATEGORY_PREFETCH;
  const bool is_relative = base == ZYDIS_REGISTER_RIP;
  return {.displacement = static_cast<int64_t>(displacement.value + (is_relative ? end : 0)),
          .space = segment == ZYDIS_REGISTER_GS   ? Space::kUnknown
                   : segment == ZYDIS_REGISTER_FS ? Space::kThread
                   : is_relative                  ? Space::kImage
                                                  : Space::kPlain,
          .base = GprOf(base),
          .index = GprOf(index),
          .scale = index != ZYDIS_REGISTER_NONE ? std::max<uint8_t>(scale, 1) : uint8_t{0},
          .bytes = static_cast<uint16_t>(is_prefetch ? 0 : operand.size / 8),
          .loads = is_access && (operand.actions & ZYDIS_OPERAND_ACTION_MASK_READ) != 0,
          .stores = is_access && (operand.actions & ZYDIS_OPERAND_ACTION_MASK_WRITE) != 0,
          .repeats = (decoded.attributes &
                      (ZYDIS_ATTRIB_HAS_REP | ZYDIS_ATTRIB_HAS_REPE | ZYDIS_ATTRIB_HAS_REPNE)) != 0,
          .is_locked = (decoded.attributes & ZYDIS_ATTRIB_HAS_LOCK) != 0 ||
                       decoded.mnemonic == ZYDIS_MNEMONIC_XCHG,
          .is_float =
              operand.element_count == 1 && (operand.element_type == ZYDIS_ELEMENT_TYPE_FLOAT32 ||
                                             operand.element_type == ZYDIS_ELEMENT_TYPE_FLOAT64 ||
                                             operand.element_type == ZYDIS_ELEMENT_TYPE_FLOAT80)};
}

Instruction::Operand OperandOf(const ZydisDecodedOperand& operand, uint64_t end) {
  const auto bytes = static_cast<uint8_t>(operand.size / 8);
  if (operand.type == ZYDIS_OPERAND_TYPE_MEMORY) return {.kind = Kind::kMemory, .bytes = bytes};
  if (operand.type == ZYDIS_OPERAND_TYPE_IMMEDIATE) {
    const uint64_t value = operand.imm.value.u + (operand.imm.is_relative ? end : 0);
    return {.kind = Kind::kConstant, .constant = static_cast<int64_t>(value)};
  }
  const ZydisRegister name = operand.reg.value;
  if (operand.type != ZYDIS_OPERAND_TYPE_REGISTER || GprOf(name) == kNoGpr) return {};
  return {Kind::kGpr, GprOf(name), bytes, name >= ZYDIS_REGISTER_AH && name <= ZYDIS_REGISTER_BH};
}

}  // namespace

std::optional<Instruction> DecodeInstruction(std::string_view code, uint64_t address) {
  static const ZydisDecoder kDecoder = [] {
    ZydisDecoder decoder;
    ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
    return decoder;
  }();
  ZydisDecoderContext context;
  ZydisDecodedInstruction decoded;
  ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
  if (code.empty() || ZYAN_FAILED(ZydisDecoderDecodeInstruction(&kDecoder, &context, code.data(),
                                                                code.size(), &decoded))) {
    return std::nullopt;
  }
  Instruction one = {address, decoded.length, OperationOf(decoded)};
  if (one.operation == Operation::kNothing || decoded.operand_count == 0) return one;
  if (ZYAN_FAILED(ZydisDecoderDecodeOperands(&kDecoder, &context, &decoded, operands,
                                             decoded.operand_count))) {
    return std::nullopt;
  }
  for (const ZydisDecodedOperand& operand : std::span(operands, decoded.operand_count)) {
    if (operand.type == ZYDIS_OPERAND_TYPE_REGISTER) {
      const unsigned bit = 1U << GprOf(operand.reg.value);
      if ((operand.actions & ZYDIS_OPERAND_ACTION_MASK_READ) != 0) one.read |= bit;
      if ((operand.actions & ZYDIS_OPERAND_ACTION_MASK_WRITE) != 0) one.written |= bit;
    } else if (operand.type == ZYDIS_OPERAND_TYPE_MEMORY) {
      if (operand.visibility == ZYDIS_OPERAND_VISIBILITY_HIDDEN &&
          operand.mem.segment == ZYDIS_REGISTER_SS) {
        one.uses_stack = true;
      } else if (!one.memory.is_accessed()) {
        one.memory = MemoryOf(decoded, operand, one.end());
      }
    }
  }
  one.target = OperandOf(operands[0], one.end());
  if (decoded.operand_count > 1) one.source = OperandOf(operands[1], one.end());
  if (one.operation == Operation::kMultiply) {
    one.factor = static_cast<int32_t>(operands[2].imm.value.s);
  }
  one.multiplies = decoded.mnemonic == ZYDIS_MNEMONIC_IMUL && decoded.operand_count_visible == 2;
  if (decoded.mnemonic == ZYDIS_MNEMONIC_INC || decoded.mnemonic == ZYDIS_MNEMONIC_DEC) {
    one.source = {.kind = Kind::kConstant, .constant = 1};
  }
  return one;
}

}  // namespace pmukit::internal
