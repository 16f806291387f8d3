// Prints docs/register-reference.md.

#include <iostream>
#include <string>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "pmukit/aie/family.h"
#include "pmukit/cell/family.h"
#include "pmukit/common/registers/codec.h"
#include "pmukit/common/registers/lookup.h"
#include "pmukit/ebb/family.h"
#include "pmukit/ibs/family.h"

namespace pmukit {
namespace {

std::string RowOf(const RegisterFamily& family, const Register& owner, const Field& field) {
  const Placement& place = field.placement;
  const int last = place.first_index + place.count - 1;
  std::string name(field.name);
  std::string bits = FieldInstance{&field, place.first_index, ""}.bits();
  if (place.count > 1) {
    name = absl::StrCat(field.name, place.first_index, " to ", field.name, last);
    absl::StrAppend(&bits, " to ", FieldInstance{&field, last, ""}.bits());
  }
  std::string meaning(field.meaning);
  if (place.scale != 1) absl::StrAppend(&meaning, ". Stored divided by ", place.scale);
  for (const NamedValue& named : field.values) {
    absl::StrAppend(&meaning, &named == field.values.data() ? ". " : ", ", named.value, " `",
                    named.name, "`");
  }
  const std::string generations = internal::DescribeGenerations(family, field.generations);
  return absl::StrCat(
      "| ", bits, " | ", name, " | ", meaning, " | ",
      generations == internal::DescribeGenerations(family, owner.generations) ? "" : generations,
      " |\n");
}

std::string SectionOf(const RegisterFamily& family) {
  std::string text = absl::StrCat("\n## ", family.name, "\n");
  for (const Register& one : family.registers) {
    absl::StrAppend(&text, "\n### ", family.name, ".", one.name, "\n\n", one.meaning, ". ",
                    one.width, " bits; ", one.location,
                    "; generations: ", internal::DescribeGenerations(family, one.generations),
                    ".\n\n| Bits | Field | Meaning | Only on |\n|---|---|---|---|\n");
    for (const Field& field : one.fields) text += RowOf(family, one, field);
  }
  return text;
}

}  // namespace
}  // namespace pmukit

int main() {
  using namespace pmukit;
  std::cout << "# Register reference\n\nBit 0 is the least significant. This page is made from the "
               "declarations, by\n"
               "`./bazelw run //tools/reference:registers >docs/register-reference.md`.\n";
  for (const RegisterFamily* family :
       {&aie::Family(), &cell::Family(), &ebb::Family(), &ibs::Family()}) {
    std::cout << SectionOf(*family);
  }
}
