#include "pmukit/common/binary/disassembly.h"

#include <algorithm>
#include <span>
#include <utility>

#include "Zydis/Zydis.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"

namespace pmukit::internal {
namespace {

struct Tools {
  Tools() {
    ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
    ZydisFormatterInit(&formatter, ZYDIS_FORMATTER_STYLE_ATT);
    for (const ZydisFormatterProperty off :
         {ZYDIS_FORMATTER_PROP_HEX_UPPERCASE, ZYDIS_FORMATTER_PROP_ADDR_PADDING_ABSOLUTE,
          ZYDIS_FORMATTER_PROP_ADDR_PADDING_RELATIVE, ZYDIS_FORMATTER_PROP_DISP_PADDING,
          ZYDIS_FORMATTER_PROP_IMM_PADDING}) {
      ZydisFormatterSetProperty(&formatter, off, 0);
    }
    ZydisFormatterSetProperty(&formatter, ZYDIS_FORMATTER_PROP_FORCE_RELATIVE_RIPREL, ZYAN_TRUE);
  }

  ZydisDecoder decoder;
  ZydisFormatter formatter;
};

using Operands = std::span<const ZydisDecodedOperand>;

std::string_view SuffixOf(const ZydisDecodedOperand& operand) {
  return operand.size == 8 ? "b" : operand.size == 16 ? "w" : operand.size == 32 ? "l" : "q";
}

// Zydis gives a long nop a register too.
uint8_t ShownOperands(const ZydisDecodedInstruction& decoded) {
  return std::min<uint8_t>(decoded.operand_count_visible,
                           decoded.mnemonic == ZYDIS_MNEMONIC_NOP ? 1 : UINT8_MAX);
}

// Where Intel has two names for one condition, GNU's tools take the other.
std::optional<std::string> WithCondition(std::string_view name) {
  constexpr std::pair<std::string_view, std::string_view> kConditions[] = {
      {"z", "e"}, {"nz", "ne"}, {"nb", "ae"}, {"nbe", "a"}, {"nl", "ge"}, {"nle", "g"}};
  for (const std::string_view stem : {"j", "set", "cmov"}) {
    if (!name.starts_with(stem)) continue;
    for (const auto& [intel, gnu] : kConditions) {
      if (name.substr(stem.size()) == intel) return absl::StrCat(stem, gnu);
    }
    return std::string(name);
  }
  return std::nullopt;
}

// objdump's mnemonic. Zydis has Intel's, at times with a suffix for the size.
std::string MnemonicOf(const ZydisDecodedInstruction& decoded, Operands operands,
                       std::string_view with_suffix) {
  constexpr std::pair<std::string_view, std::string_view> kOthers[] = {
      {"cbw", "cbtw"}, {"cwde", "cwtl"}, {"cdqe", "cltq"}, {"cwd", "cwtd"}, {"cdq", "cltd"},
      {"cqo", "cqto"}, {"call", "call"}, {"push", "push"}, {"pop", "pop"}};
  const std::string_view name = ZydisMnemonicGetString(decoded.mnemonic);
  for (const auto& [intel, gnu] : kOthers) {
    if (name == intel) return std::string(gnu);
  }
  if (std::optional<std::string> conditional = WithCondition(name)) return *std::move(conditional);
  if (name == "movzx" || name == "movsx" || name == "movsxd") {
    return absl::StrCat(name.substr(0, 4), SuffixOf(operands[1]), SuffixOf(operands[0]));
  }
  if (name == "mov" && decoded.raw.imm[0].size == 64) return "movabs";
  const bool is_plain = decoded.meta.isa_ext == ZYDIS_ISA_EXT_BASE ||
                        decoded.meta.isa_ext == ZYDIS_ISA_EXT_LONGMODE ||
                        decoded.meta.isa_ext == ZYDIS_ISA_EXT_X87;
  const bool needs_size =
      ShownOperands(decoded) == 1 && operands[0].type == ZYDIS_OPERAND_TYPE_MEMORY;
  if (needs_size && decoded.meta.isa_ext == ZYDIS_ISA_EXT_BASE)
    return absl::StrCat(name, SuffixOf(operands[0]));
  return std::string(is_plain ? with_suffix : name);
}

}  // namespace

Disassembled Disassemble(std::string_view code, uint64_t address) {
  static const Tools kTools;
  ZydisDecodedInstruction decoded;
  ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
  char text[256];
  if (code.empty() ||
      ZYAN_FAILED(
          ZydisDecoderDecodeFull(&kTools.decoder, code.data(), code.size(), &decoded, operands)) ||
      ZYAN_FAILED(ZydisFormatterFormatInstruction(&kTools.formatter, &decoded, operands,
                                                  ShownOperands(decoded), text, sizeof text,
                                                  address, nullptr))) {
    return {"(bad)"};
  }
  Disassembled one = {text, decoded.length};
  if (const size_t at = one.text.find(ZydisMnemonicGetString(decoded.mnemonic));
      at != std::string::npos) {
    const std::string own = one.text.substr(at, one.text.find(' ', at) - at);
    one.text.replace(at, own.size(), MnemonicOf(decoded, operands, own));
  }
  absl::StrReplaceAll({{", ", ","}}, &one.text);
  if (decoded.operand_count > 0 && operands[0].type == ZYDIS_OPERAND_TYPE_IMMEDIATE &&
      operands[0].imm.is_relative) {
    one.target = address + decoded.length + operands[0].imm.value.s;
  }
  return one;
}

}  // namespace pmukit::internal
