#include "pmukit/common/binary/gnu_syntax.h"

#include <algorithm>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "Zydis/Zydis.h"
#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"

namespace pmukit::internal {
namespace {

// What objdump calls an instruction, which Zydis knows by Intel's name.
struct GnuMnemonic {
  std::string name;
  bool holds_immediate = false;  // As `cmpltsd` stands for `cmpsd $1`.
};

using Operands = std::span<const ZydisDecodedOperand>;
using Renaming = std::pair<std::string_view, std::string_view>;  // Intel's, and GNU's.

bool IsOneOf(std::string_view name, std::string_view words) {
  return absl::c_linear_search(absl::StrSplit(words, ' '), name);
}

std::optional<std::string_view> Renamed(std::string_view name, std::span<const Renaming> table) {
  const auto found = std::ranges::find(table, name, &Renaming::first);
  return found != table.end() ? std::optional(found->second) : std::nullopt;
}

std::string_view SuffixOf(int bits) {
  return bits == 8 ? "b" : bits == 16 ? "w" : bits == 32 ? "l" : "q";
}

const ZydisDecodedOperand* MemoryIn(Operands operands) {
  const auto found =
      std::ranges::find(operands, ZYDIS_OPERAND_TYPE_MEMORY, &ZydisDecodedOperand::type);
  return found != operands.end() ? &*found : nullptr;
}

// Where Intel has two names for one condition, GNU's tools take the other.
std::optional<std::string> WithCondition(std::string_view name) {
  constexpr Renaming kConditions[] = {{"z", "e"},   {"nz", "ne"}, {"nb", "ae"},
                                      {"nbe", "a"}, {"nl", "ge"}, {"nle", "g"}};
  for (const std::string_view stem : {"j", "set", "cmov"}) {
    if (!absl::ConsumePrefix(&name, stem)) continue;
    return absl::StrCat(stem, Renamed(name, kConditions).value_or(name));
  }
  return std::nullopt;
}

// A comparison's predicate, or the halves that a carry-less product takes, are part of its name.
std::optional<std::string> WithImmediate(std::string_view name, uint64_t immediate) {
  constexpr std::string_view kOfFloats[] = {
      "eq",    "lt",     "le",     "unord",    "neq",    "nlt",    "nle",    "ord",
      "eq_uq", "nge",    "ngt",    "false",    "neq_oq", "ge",     "gt",     "true",
      "eq_os", "lt_oq",  "le_oq",  "unord_s",  "neq_us", "nlt_uq", "nle_uq", "ord_s",
      "eq_us", "nge_uq", "ngt_uq", "false_os", "neq_os", "ge_oq",  "gt_oq",  "true_us"};
  constexpr std::string_view kOfIntegers[] = {"eq", "lt", "le", "", "neq", "nlt", "nle"};
  constexpr std::string_view kOfXop[] = {"lt", "le", "gt", "ge", "eq", "neq", "false", "true"};
  constexpr std::string_view kHalves[] = {"lql", "hql", "lqh", "hqh"};
  const auto insert = [&](std::string_view stem, std::span<const std::string_view> words,
                          uint64_t number) -> std::optional<std::string> {
    if (number >= words.size() || words[number].empty()) return std::nullopt;
    return absl::StrCat(stem, words[number], name.substr(stem.size()));
  };
  if (IsOneOf(name, "cmpps cmppd cmpss cmpsd"))
    return insert("cmp", std::span(kOfFloats).first(8), immediate);
  if (name.starts_with("vcmp")) return insert("vcmp", kOfFloats, immediate);
  if (name.starts_with("vpcmp") && name.size() <= 7) return insert("vpcmp", kOfIntegers, immediate);
  if (name.starts_with("vpcom")) return insert("vpcom", kOfXop, immediate);
  if (name.ends_with("pclmulqdq") && (immediate & ~0x11) == 0)
    return insert(name.substr(0, name.size() - 3), kHalves, (immediate & 1) | immediate >> 3);
  return std::nullopt;
}

std::string OfX87(const ZydisDecodedInstruction& decoded, std::string_view name,
                  Operands operands) {
  // AT&T's assembler swapped these where the result goes to %st(i), and GNU's tools follow it.
  constexpr Renaming kSwapped[] = {{"fsub", "fsubr"},   {"fsubr", "fsub"},  {"fsubp", "fsubrp"},
                                   {"fsubrp", "fsubp"}, {"fdiv", "fdivr"},  {"fdivr", "fdiv"},
                                   {"fdivp", "fdivrp"}, {"fdivrp", "fdivp"}};
  const ZydisDecodedOperand* const memory = MemoryIn(operands);
  if (memory == nullptr)
    return std::string(decoded.opcode != 0xd8 ? Renamed(name, kSwapped).value_or(name) : name);
  const int bits = memory->size;
  if (name.starts_with("fi")) return absl::StrCat(name, bits == 16 ? "s" : bits == 32 ? "l" : "ll");
  if (!IsOneOf(name, "fld fst fstp fadd fmul fcom fcomp fsub fsubr fdiv fdivr"))
    return std::string(name);
  return absl::StrCat(name, bits == 32 ? "s" : bits == 64 ? "l" : "t");
}

// A suffix gives the size of an operand in memory where no register does.
std::string_view SuffixOfMemory(const ZydisDecodedInstruction& decoded, std::string_view name,
                                Operands operands) {
  const ZydisDecodedOperand* const memory = MemoryIn(operands);
  if (memory == nullptr) return "";
  const bool has_register =
      std::ranges::count(operands, ZYDIS_OPERAND_TYPE_REGISTER, &ZydisDecodedOperand::type) != 0;
  if (IsOneOf(name,
              "rol ror rcl rcr shl shr sar crc32 cvtsi2ss cvtsi2sd vcvtsi2ss vcvtsi2sd vcvtsi2sh "
              "vcvtusi2ss vcvtusi2sd vcvtusi2sh") ||
      (!has_register && IsOneOf(name,
                                "mov add adc sub sbb and or xor cmp test inc dec not neg mul imul "
                                "div idiv bt bts btr btc nop ptwrite"))) {
    return SuffixOf(memory->size);
  }
  if (decoded.avx.broadcast.mode != ZYDIS_BROADCAST_MODE_INVALID) return "";
  // These put vectors of several widths into one kind of register.
  const bool narrows =
      IsOneOf(name, "vfpclassps vfpclasspd vfpclassph") ||
      (ZydisRegisterGetClass(operands[0].reg.value) == ZYDIS_REGCLASS_XMM &&
       IsOneOf(name,
               "vcvtpd2ps vcvtpd2dq vcvttpd2dq vcvtpd2udq vcvttpd2udq vcvtqq2ps vcvtuqq2ps "
               "vcvtneps2bf16 vcvtdq2ph vcvtudq2ph vcvtps2phx vcvtqq2ph vcvtuqq2ph vcvtpd2ph"));
  return !narrows ? "" : memory->size == 128 ? "x" : memory->size == 256 ? "y" : "z";
}

std::string NameOf(const ZydisDecodedInstruction& decoded, std::string_view name,
                   Operands operands) {
  constexpr Renaming kOthers[] = {{"cbw", "cbtw"},
                                  {"cwde", "cwtl"},
                                  {"cdqe", "cltq"},
                                  {"cwd", "cwtd"},
                                  {"cdq", "cltd"},
                                  {"cqo", "cqto"},
                                  {"pushfq", "pushf"},
                                  {"popfq", "popf"},
                                  {"pushf", "pushfw"},
                                  {"popf", "popfw"},
                                  {"iretd", "iret"},
                                  {"iret", "iretw"},
                                  {"fstpnce", "fstp"},
                                  {"xcrypt_cbc", "xcrypt-cbc"},
                                  {"xcrypt_cfb", "xcrypt-cfb"},
                                  {"xcrypt_ctr", "xcrypt-ctr"},
                                  {"xcrypt_ecb", "xcrypt-ecb"},
                                  {"xcrypt_ofb", "xcrypt-ofb"},
                                  {"xstore", "xstore-rng"}};
  const int width = decoded.operand_width;
  if (const auto other = Renamed(name, kOthers)) return std::string(*other);
  if (decoded.meta.branch_type == ZYDIS_BRANCH_TYPE_FAR)
    return absl::StrCat("l", name,
                        width == 16 || (width == 64 && name == "ret") ? SuffixOf(width) : "");
  if (std::optional<std::string> conditional = WithCondition(name)) return *std::move(conditional);
  if (decoded.opcode_map == ZYDIS_OPCODE_MAP_DEFAULT && (decoded.opcode & 0xf8) == 0xd8)
    return OfX87(decoded, name, operands);
  if (decoded.meta.category == ZYDIS_CATEGORY_STRINGOP ||
      decoded.meta.category == ZYDIS_CATEGORY_IOSTRINGOP) {
    name.remove_suffix(1);
    return absl::StrCat(name,
                        IsOneOf(name, "stos lods scas") ? "" : SuffixOf(MemoryIn(operands)->size));
  }
  if (IsOneOf(name, "movzx movsx") || (name == "movsxd" && width == 64))
    return absl::StrCat(name.substr(0, 4), SuffixOf(operands[1].size), SuffixOf(operands[0].size));
  if (name == "mov" && (decoded.raw.imm[0].size == 64 || decoded.raw.disp.size == 64))
    return "movabs";
  if (width == 16 && IsOneOf(name, "push pop leave enter") &&
      (operands.empty() || operands[0].type != ZYDIS_OPERAND_TYPE_REGISTER)) {
    return absl::StrCat(name, "w");
  }
  if (IsOneOf(name, "sysret sysexit") ||
      (width == 64 && IsOneOf(name, "pcmpestri pcmpestrm vpcmpestri vpcmpestrm"))) {
    return absl::StrCat(name, SuffixOf(width));
  }
  return absl::StrCat(name, SuffixOfMemory(decoded, name, operands));
}

// `operands` are those that are shown, in Intel's order.
GnuMnemonic GnuMnemonicOf(const ZydisDecodedInstruction& decoded, Operands operands) {
  const std::string_view name = ZydisMnemonicGetString(decoded.mnemonic);
  if (!operands.empty() && operands.back().type == ZYDIS_OPERAND_TYPE_IMMEDIATE) {
    if (std::optional<std::string> whole = WithImmediate(name, operands.back().imm.value.u))
      return {*std::move(whole), true};
  }
  return {NameOf(decoded, name, operands)};
}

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
