#include "pmukit/common/binary/language.h"

#include <dwarf.h>

namespace pmukit::internal {

Language LanguageOf(Dwarf_Die entry) {
  // Older headers lack these.
  constexpr int kCxx17 = 0x2a;
  constexpr int kCxx20 = 0x2b;
  constexpr int kAssembly = 0x31;
  if (dwarf_diecu(&entry, &entry, nullptr, nullptr) == nullptr) return Language::kC;
  switch (dwarf_srclang(&entry)) {
    case DW_LANG_C_plus_plus:
    case DW_LANG_C_plus_plus_03:
    case DW_LANG_C_plus_plus_11:
    case DW_LANG_C_plus_plus_14:
    case kCxx17:
    case kCxx20:
      return Language::kCxx;
    case DW_LANG_Rust:
      return Language::kRust;
    case DW_LANG_Go:
      return Language::kGo;
    case DW_LANG_Mips_Assembler:  // Assemblers give it for any processor.
    case kAssembly:
      return Language::kAssembler;
    default:
      return Language::kC;
  }
}

}  // namespace pmukit::internal
