#ifndef PMUKIT_COMMON_BINARY_SUPPLEMENT_FORMS_H_
#define PMUKIT_COMMON_BINARY_SUPPLEMENT_FORMS_H_

#include <optional>
#include <string>
#include <string_view>

namespace pmukit::internal {

// `dwz --dwarf-5` refers to its shared file with DW_FORM_ref_sup4, which libdw follows within the
// wrong file. These are a file's sections with DW_FORM_GNU_ref_alt in its place, which has the same
// size and meaning.
struct GnuForms {
  std::string abbreviations;
  std::string entries;  // Each unit says where its abbreviations start, and those have moved.
};

// None if the sections are damaged, or have 64-bit offsets, which dwz does not write.
std::optional<GnuForms> WithGnuForms(std::string_view abbreviations, std::string_view entries);

// The section .debug_sup, which both files have.
struct Supplement {
  std::string_view name;  // Of the shared file. It is empty in that file itself.
  std::string_view checksum;
};
std::optional<Supplement> ReadSupplement(std::string_view section);

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_BINARY_SUPPLEMENT_FORMS_H_
