#include "pmukit/common/binary/disassembly.h"

#include "Zydis/Zydis.h"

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
                                                  decoded.operand_count_visible, text, sizeof text,
                                                  address, nullptr))) {
    return {"(bad)"};
  }
  Disassembled one = {text, decoded.length};
  if (decoded.operand_count > 0 && operands[0].type == ZYDIS_OPERAND_TYPE_IMMEDIATE &&
      operands[0].imm.is_relative) {
    one.target = address + decoded.length + operands[0].imm.value.s;
  }
  return one;
}

}  // namespace pmukit::internal
