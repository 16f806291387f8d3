#include "pmukit/common/binary/disassembly.h"

#include <algorithm>
#include <array>
#include <utility>

#include "Zydis/Zydis.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "pmukit/common/binary/gnu_syntax.h"

namespace pmukit::internal {
namespace {

enum Byte : uint8_t {
  kEs = 0x26,
  kCs = 0x2e,
  kSs = 0x36,
  kDs = 0x3e,
  kRex = 0x40,
  kFs = 0x64,
  kGs = 0x65,
  kOperandSize = 0x66,
  kAddressSize = 0x67,
  kWait = 0x9b,
  kLongVex = 0xc4,
  kFirstOfX87 = 0xd8,
  kLock = 0xf0,
  kRepeatIfUnequal = 0xf2,
  kRepeat = 0xf3,
};

bool IsRex(uint8_t byte) { return (byte & 0xf0) == kRex; }

struct Decoded {
  bool Read(std::string_view code) {
    ZydisDecoder decoder;
    ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
    return !code.empty() && ZYAN_SUCCESS(ZydisDecoderDecodeFull(&decoder, code.data(), code.size(),
                                                                &instruction, operands.data()));
  }
  bool Has(ZydisInstructionAttributes attribute) const {
    return (instruction.attributes & attribute) != 0;
  }

  ZydisDecodedInstruction instruction;
  std::array<ZydisDecodedOperand, ZYDIS_MAX_OPERAND_COUNT> operands;
};

std::string NameOfPrefix(uint8_t byte, const Decoded& decoded) {
  const ZydisInstructionCategory category = decoded.instruction.meta.category;
  switch (byte) {
    case kEs:
      return "es";
    case kCs:
      return "cs";
    case kSs:
      return "ss";
    case kDs:
      return decoded.Has(ZYDIS_ATTRIB_HAS_NOTRACK) ? "notrack" : "ds";
    case kFs:
      return "fs";
    case kGs:
      return "gs";
    case kOperandSize:
      return "data16";
    case kAddressSize:
      return "addr32";
    case kLock:
      return "lock";
    case kRepeatIfUnequal:
      if (decoded.Has(ZYDIS_ATTRIB_HAS_XACQUIRE)) return "xacquire";
      return category == ZYDIS_CATEGORY_CALL || category == ZYDIS_CATEGORY_RET ||
                     category == ZYDIS_CATEGORY_COND_BR || category == ZYDIS_CATEGORY_UNCOND_BR
                 ? "bnd"
                 : "repnz";
    case kRepeat:
      if (decoded.Has(ZYDIS_ATTRIB_HAS_XRELEASE)) return "xrelease";
      return decoded.Has(ZYDIS_ATTRIB_HAS_REP) && category != ZYDIS_CATEGORY_PADLOCK ? "rep"
                                                                                     : "repz";
    default:
      return absl::StrCat(byte == kRex ? "rex" : "rex.", (byte & 8) != 0 ? "W" : "",
                          (byte & 4) != 0 ? "R" : "", (byte & 2) != 0 ? "X" : "",
                          (byte & 1) != 0 ? "B" : "");
  }
}

// These came with an EVEX encoding first, so that is the one which needs no mark.
bool IsLateVex(const ZydisDecodedInstruction& decoded) {
  return decoded.meta.isa_ext == ZYDIS_ISA_EXT_AVX_VNNI ||
         decoded.meta.isa_ext == ZYDIS_ISA_EXT_AVX_IFMA ||
         (decoded.mnemonic == ZYDIS_MNEMONIC_VCVTNEPS2BF16 &&
          decoded.encoding == ZYDIS_INSTRUCTION_ENCODING_VEX);
}

// Whether it has the EVEX encoding of AVX-512, though the shorter VEX could say the same.
bool IsNeedlessEvex(const Decoded& whole, std::string_view bytes) {
  const ZydisDecodedInstruction& decoded = whole.instruction;
  if (decoded.encoding != ZYDIS_INSTRUCTION_ENCODING_EVEX) return false;
  const auto& evex = decoded.raw.evex;
  // R2, V2 and X are stored inverted, and reach the registers from 16.
  if (evex.aaa != 0 || evex.b != 0 || evex.L2 != 0 || evex.R2 == 0 || evex.V2 == 0 ||
      (evex.X == 0 && decoded.raw.modrm.mod == 3)) {
    return false;
  }
  if (ZydisRegisterGetClass(whole.operands[0].reg.value) == ZYDIS_REGCLASS_MASK) return false;
  const char vex[] = {static_cast<char>(kLongVex), static_cast<char>(0xe0 | evex.mmm),
                      static_cast<char>(evex.W << 7 | evex.vvvv << 3 | evex.L << 2 | evex.pp)};
  Decoded other;
  return other.Read(std::string(vex, sizeof vex).append(bytes.substr(evex.offset + 4))) &&
         other.instruction.mnemonic == decoded.mnemonic && !IsLateVex(other.instruction);
}

// objdump names each prefix that the rest of its text does not show, as in `data16 cs nopw` or
// `lock incl`. The text shows a prefix if it would be another without it.
class PrefixWriter {
 public:
  PrefixWriter(const Decoded& decoded, std::string_view bytes, uint64_t end)
      : decoded_(decoded),
        bytes_(bytes),
        end_(end),
        text_(GnuTextOf(decoded.instruction, decoded.operands, end)) {}

  std::string WholeText() const {
    std::string prefixes;
    std::string text = text_;
    for (size_t i = 0; i < count(); ++i) {
      const uint8_t byte = bytes_[i];
      if ((byte == kCs || byte == kDs) &&
          decoded_.instruction.meta.category == ZYDIS_CATEGORY_COND_BR && IsLast(i)) {
        text.insert(text.find(' '), byte == kCs ? ",pn" : ",pt");
      } else if (!IsShown(i)) {
        absl::StrAppend(&prefixes, NameOfPrefix(byte, decoded_), " ");
      }
    }
    if (IsLateVex(decoded_.instruction)) prefixes += "{vex} ";
    if (IsNeedlessEvex(decoded_, bytes_)) prefixes += "{evex} ";
    return prefixes + text;
  }

 private:
  size_t count() const { return decoded_.instruction.raw.prefix_count; }
  bool IsLast(size_t i) const { return bytes_.find(bytes_[i], i + 1) >= count(); }

  bool Differs(std::string_view bytes) const {
    Decoded other;
    return !other.Read(bytes) || GnuTextOf(other.instruction, other.operands, end_) != text_;
  }

  bool IsShown(size_t i) const {
    const uint8_t byte = bytes_[i];
    if (!IsLast(i) || byte == kLock || decoded_.instruction.meta.category == ZYDIS_CATEGORY_PADLOCK)
      return false;
    if (IsRex(byte) && byte != kRex) return AreBitsShown(i);
    std::string without(bytes_.substr(0, count()));
    std::erase(without, bytes_[i]);
    return Differs(absl::StrCat(without, bytes_.substr(count())));
  }

  bool AreBitsShown(size_t i) const {
    return std::ranges::all_of(std::array{8, 4, 2, 1}, [&](int bit) {
      std::string without(bytes_);
      without[i] = static_cast<char>(without[i] & ~bit);
      return without == bytes_ || Differs(without);
    });
  }

  const Decoded& decoded_;
  const std::string_view bytes_;
  const uint64_t end_;
  const std::string text_;
};

// `fstcw` and its like are really two instructions: `fwait`, and then `fnstcw`.
bool StartsWithWait(std::string_view code) {
  if (code.size() < 2 || static_cast<uint8_t>(code[0]) != kWait) return false;
  Decoded next;
  return next.Read(code.substr(1)) && next.instruction.opcode_map == ZYDIS_OPCODE_MAP_DEFAULT &&
         (next.instruction.opcode & 0xf8) == kFirstOfX87;
}

}  // namespace

Disassembled Disassemble(std::string_view code, uint64_t address) {
  if (StartsWithWait(code)) {
    Disassembled rest = Disassemble(code.substr(1), address + 1);
    absl::StrReplaceAll({{"fns", "fs"}, {"fnclex", "fclex"}, {"fninit", "finit"}}, &rest.text);
    return {std::move(rest.text), rest.length + 1};
  }
  Decoded decoded;
  if (!decoded.Read(code)) return {"(bad)"};
  const size_t length = decoded.instruction.length;
  Disassembled one = {PrefixWriter(decoded, code.substr(0, length), address + length).WholeText(),
                      length};
  if (const ZydisDecodedOperand& first = decoded.operands[0];
      decoded.instruction.operand_count > 0 && first.type == ZYDIS_OPERAND_TYPE_IMMEDIATE &&
      first.imm.is_relative) {
    one.target = address + length + first.imm.value.u;
  }
  return one;
}

}  // namespace pmukit::internal
