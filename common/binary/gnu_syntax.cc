#include "pmukit/common/binary/gnu_syntax.h"

#include <algorithm>
#include <string_view>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "pmukit/common/binary/gnu_mnemonic.h"

namespace pmukit::internal {
namespace {

using Decoded = ZydisDecodedInstruction;
using Operand = ZydisDecodedOperand;

std::string Unsigned(uint64_t value) { return absl::StrCat("0x", absl::Hex(value)); }

std::string Signed(int64_t value) {
  return value < 0 ? "-" + Unsigned(-static_cast<uint64_t>(value)) : Unsigned(value);
}

std::string Named(ZydisRegister one) { return absl::StrCat("%", ZydisRegisterGetString(one)); }

bool IsString(const Decoded& decoded) {
  return decoded.meta.category == ZYDIS_CATEGORY_STRINGOP ||
         decoded.meta.category == ZYDIS_CATEGORY_IOSTRINGOP;
}

// In Intel's order.
std::vector<Operand> ShownOperands(const Decoded& decoded, std::span<const Operand> all) {
  size_t count = decoded.operand_count_visible;
  if (IsString(decoded)) count = 2;
  switch (decoded.mnemonic) {
    case ZYDIS_MNEMONIC_NOP:  // Zydis gives a long one a register too.
      count = std::min<size_t>(count, 1);
      break;
    case ZYDIS_MNEMONIC_XLAT:
    case ZYDIS_MNEMONIC_BLENDVPS:
    case ZYDIS_MNEMONIC_BLENDVPD:
    case ZYDIS_MNEMONIC_PBLENDVB:
    case ZYDIS_MNEMONIC_SHA256RNDS2:
      ++count;
      break;
    default:
      break;
  }
  std::vector<Operand> shown(all.begin(), all.begin() + count);
  std::erase_if(shown, [&](const Operand& one) {
    // A mask is written after the result, and a shift by one has no count.
    if (one.type == ZYDIS_OPERAND_TYPE_IMMEDIATE) return decoded.raw.imm[0].size == 0;
    return one.encoding == ZYDIS_OPERAND_ENCODING_MASK;
  });
  switch (decoded.mnemonic) {
    case ZYDIS_MNEMONIC_FUCOM:
    case ZYDIS_MNEMONIC_FUCOMP:
    case ZYDIS_MNEMONIC_FCOM:
    case ZYDIS_MNEMONIC_FCOMP:
    case ZYDIS_MNEMONIC_FST:
    case ZYDIS_MNEMONIC_FSTP:
      std::erase_if(shown, [](const Operand& one) {
        return one.visibility != ZYDIS_OPERAND_VISIBILITY_EXPLICIT;
      });
      break;
    case ZYDIS_MNEMONIC_ENTER:
      std::ranges::reverse(shown);
      break;
    default:
      break;
  }
  return shown;
}

std::string RegisterText(const Decoded& decoded, const Operand& operand) {
  const ZydisRegister one = operand.reg.value;
  const bool is_explicit = operand.visibility == ZYDIS_OPERAND_VISIBILITY_EXPLICIT;
  if (ZydisRegisterGetClass(one) == ZYDIS_REGCLASS_X87)
    return is_explicit ? absl::StrCat("%st(", one - ZYDIS_REGISTER_ST0, ")") : "%st";
  const bool is_port =
      one == ZYDIS_REGISTER_DX && (decoded.meta.category == ZYDIS_CATEGORY_IO || IsString(decoded));
  return is_port ? "(%dx)" : Named(one);
}

std::string MemoryText(const Decoded& decoded, const Operand& operand) {
  const ZydisDecodedOperandMem& memory = operand.mem;
  const bool is_implied = operand.visibility == ZYDIS_OPERAND_VISIBILITY_HIDDEN;
  std::string text;
  if (is_implied || memory.segment == ZYDIS_REGISTER_FS || memory.segment == ZYDIS_REGISTER_GS)
    text = Named(memory.segment) + ":";
  const bool has_base = memory.base != ZYDIS_REGISTER_NONE;
  std::string index = memory.index != ZYDIS_REGISTER_NONE && !is_implied ? Named(memory.index) : "";
  // Padding may have a byte for an index that it does not need.
  const bool has_sib = (decoded.attributes & ZYDIS_ATTRIB_HAS_SIB) != 0;
  if (index.empty() && has_sib &&
      (decoded.raw.sib.scale != 0 || (has_base && decoded.raw.sib.base != 4))) {
    index = decoded.address_width == 64 ? "%riz" : "%eiz";
  }
  if (!has_base && index.empty()) return text + Unsigned(memory.disp.value);
  absl::StrAppend(&text, decoded.raw.disp.size != 0 ? Signed(memory.disp.value) : "", "(",
                  has_base ? Named(memory.base) : "");
  if (!index.empty()) absl::StrAppend(&text, ",", index, ",", 1 << decoded.raw.sib.scale);
  text += ")";
  if (decoded.avx.broadcast.mode != ZYDIS_BROADCAST_MODE_INVALID &&
      !decoded.avx.broadcast.is_static) {
    constexpr int kCopies[] = {0, 2, 4, 8, 16, 32, 64};  // By ZydisBroadcastMode.
    absl::StrAppend(&text, "{1to", kCopies[decoded.avx.broadcast.mode], "}");
  }
  return text;
}

std::string OperandText(const Decoded& decoded, const Operand& operand, uint64_t end) {
  if (operand.type == ZYDIS_OPERAND_TYPE_IMMEDIATE) {
    if (operand.imm.is_relative) return Unsigned(end + operand.imm.value.u);
    const int bits = operand.imm.is_signed ? decoded.operand_width : 64;
    return "$" + Unsigned(operand.imm.value.u & UINT64_MAX >> (64 - bits));
  }
  return absl::StrCat(decoded.meta.branch_type != ZYDIS_BRANCH_TYPE_NONE ? "*" : "",
                      operand.type == ZYDIS_OPERAND_TYPE_MEMORY ? MemoryText(decoded, operand)
                                                                : RegisterText(decoded, operand));
}

// What AVX-512 adds to the operands.
void Decorate(const Decoded& decoded, std::span<const Operand> shown,
              std::vector<std::string>& texts) {
  if (decoded.encoding != ZYDIS_INSTRUCTION_ENCODING_EVEX) return;
  if (decoded.raw.evex.aaa != 0) {
    absl::StrAppend(&texts.front(), "{", Named(decoded.avx.mask.reg), "}",
                    decoded.raw.evex.z != 0 ? "{z}" : "");
  }
  if (!decoded.avx.has_sae && decoded.avx.rounding.mode == ZYDIS_ROUNDING_MODE_INVALID) return;
  // By ZydisRoundingMode.
  constexpr const char* kRoundings[] = {"{sae}", "{rn-sae}", "{rd-sae}", "{ru-sae}", "{rz-sae}"};
  const Operand& last = shown[texts.size() - 1];
  const bool ends_in_integer =
      last.type == ZYDIS_OPERAND_TYPE_IMMEDIATE || last.reg.value <= ZYDIS_REGISTER_R15;
  texts.insert(texts.end() - (ends_in_integer ? 1 : 0), kRoundings[decoded.avx.rounding.mode]);
}

}  // namespace

std::string GnuTextOf(const Decoded& decoded, std::span<const Operand> operands, uint64_t end) {
  if (decoded.mnemonic == ZYDIS_MNEMONIC_NOP && decoded.opcode == 0x90 &&
      (decoded.attributes & ZYDIS_ATTRIB_HAS_OPERANDSIZE) != 0) {
    return "xchg %ax,%ax";
  }
  std::vector<Operand> shown = ShownOperands(decoded, operands);
  const GnuMnemonic mnemonic = GnuMnemonicOf(decoded, shown);
  if (mnemonic.holds_immediate) shown.pop_back();
  if (shown.empty()) return mnemonic.name;
  std::vector<std::string> texts;
  texts.reserve(shown.size());
  for (const Operand& one : shown) texts.push_back(OperandText(decoded, one, end));
  Decorate(decoded, shown, texts);
  return absl::StrCat(mnemonic.name, " ", absl::StrJoin(texts.rbegin(), texts.rend(), ","));
}

}  // namespace pmukit::internal
