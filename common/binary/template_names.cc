#include "pmukit/common/binary/template_names.h"

#include <algorithm>
#include <cstdint>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "pmukit/common/binary/dwarf_entry.h"

namespace pmukit::internal {
namespace {

constexpr int kDeepest = 64;
constexpr int kMostParts = 256;  // Of one name, apart from the templates in it.
constexpr size_t kLongestName = 8192;

struct Literal {
  std::string_view type;
  std::string_view suffix;
};
constexpr Literal kLiterals[] = {
    {.type = "int", .suffix = ""},         {.type = "unsigned int", .suffix = "U"},
    {.type = "long", .suffix = "L"},       {.type = "unsigned long", .suffix = "UL"},
    {.type = "long long", .suffix = "LL"}, {.type = "unsigned long long", .suffix = "ULL"}};

bool IsParameter(int tag) {
  return tag == DW_TAG_template_type_parameter || tag == DW_TAG_template_value_parameter ||
         tag == DW_TAG_GNU_template_parameter_pack || tag == DW_TAG_GNU_template_template_param;
}

std::string Joined(std::string_view name, const std::string& inner) {
  return absl::StrCat(name, inner.empty() || inner.front() == '[' ? "" : " ", inner);
}

std::string Enclosed(const std::string& inner) {
  return inner.empty() || inner.front() == '[' ? inner : absl::StrCat("(", inner, ")");
}

std::string Character(uint8_t value) {
  constexpr std::string_view kEscaped = "\\'\a\b\f\n\r\t\v";
  constexpr std::string_view kLetters = "\\'abfnrtv";
  const auto letter = static_cast<char>(value);
  if (const size_t at = kEscaped.find(letter); at != std::string_view::npos) {
    return absl::StrFormat("'\\%c'", kLetters[at]);
  }
  return absl::ascii_isprint(value) ? absl::StrFormat("'%c'", letter)
                                    : absl::StrFormat("'\\x%02x'", value);
}

}  // namespace

// clang puts the parameters first.
bool LacksArguments(Dwarf_Die record) {
  Dwarf_Die first;
  return !absl::StrContains(NameOf(record), '<') && dwarf_child(&record, &first) == 0 &&
         IsParameter(dwarf_tag(&first));
}

std::string_view TemplateNames::Of(Dwarf_Die record) {
  if (depth_ == kDeepest) return NameOf(record);
  // Damaged DWARF may make it an argument of itself.
  const auto [entry, is_new] = names_.try_emplace(record.addr);
  std::string& name = entry->second;
  if (!is_new) return name.empty() ? NameOf(record) : name;
  ++depth_;
  const int parts_left = std::exchange(parts_left_, kMostParts);
  std::vector<std::string> arguments;
  AddArguments(record, arguments);
  const std::string list = absl::StrJoin(arguments, ", ").substr(0, kLongestName);
  parts_left_ = parts_left;
  --depth_;
  return name = absl::StrCat(NameOf(record), "<", list, list.ends_with('>') ? " >" : ">");
}

void TemplateNames::AddArguments(Dwarf_Die parent, std::vector<std::string>& arguments) {
  ForEachChild(parent, [&](Dwarf_Die& child, int tag) {
    if (!IsParameter(tag) || --parts_left_ < 0) return;
    if (tag == DW_TAG_GNU_template_parameter_pack) return AddArguments(child, arguments);
    Dwarf_Attribute attribute;
    const char* const text =
        dwarf_formstring(dwarf_attr(&child, DW_AT_GNU_template_name, &attribute));
    arguments.push_back(text != nullptr                          ? text
                        : tag == DW_TAG_template_value_parameter ? WriteValue(child)
                                                                 : Write(TypeEntryOf(child), ""));
  });
}

std::string TemplateNames::WriteValue(Dwarf_Die parameter) {
  std::optional<Dwarf_Die> type = TypeEntryOf(parameter);
  Dwarf_Attribute attribute;
  Dwarf_Sword value = 0;
  if (!type || dwarf_peel_type(&*type, &*type) != 0 ||
      dwarf_formsdata(dwarf_attr(&parameter, DW_AT_const_value, &attribute), &value) != 0) {
    return "?";
  }
  const std::string name = Write(type, "");
  if (name == "bool") return value != 0 ? "true" : "false";
  if (name == "char") return Character(static_cast<uint8_t>(value));
  const std::string number = attribute.form == DW_FORM_sdata
                                 ? absl::StrCat(value)
                                 : absl::StrCat(static_cast<uint64_t>(value));
  const Literal* const literal = std::ranges::find(kLiterals, name, &Literal::type);
  if (literal != std::end(kLiterals)) return absl::StrCat(number, literal->suffix);
  return absl::StrCat("(", name, ")",
                      name.ends_with(" char") ? Character(static_cast<uint8_t>(value)) : number);
}

std::string TemplateNames::WriteFunction(Dwarf_Die function, const std::string& inner) {
  std::vector<std::string> parameters;
  std::string after;
  ForEachChild(function, [&](Dwarf_Die& child, int tag) {
    if (--parts_left_ < 0) return;
    const std::string one = tag == DW_TAG_formal_parameter ? Write(TypeEntryOf(child), "") : "...";
    if (!Has(child, DW_AT_artificial)) return parameters.push_back(one);
    if (one.starts_with("const ")) after = " const";
  });
  return Write(TypeEntryOf(function),
               absl::StrCat(Enclosed(inner), "(", absl::StrJoin(parameters, ", "), ")", after));
}

std::string TemplateNames::Write(std::optional<Dwarf_Die> type, const std::string& inner) {
  if (!type) return Joined("void", inner);
  if (--parts_left_ < 0) return "...";
  std::optional<Dwarf_Die> next = TypeEntryOf(*type);
  switch (const int tag = dwarf_tag(&*type)) {
    case DW_TAG_pointer_type:
      return Write(next, "*" + inner);
    case DW_TAG_reference_type:
      return Write(next, "&" + inner);
    case DW_TAG_rvalue_reference_type:
      return Write(next, "&&" + inner);
    case DW_TAG_ptr_to_member_type:
      return Write(
          next, absl::StrCat(Write(ReferenceOf(*type, DW_AT_containing_type), ""), "::*", inner));
    case DW_TAG_typedef:  // An argument is the type itself.
      return Write(next, inner);
    case DW_TAG_const_type:
    case DW_TAG_volatile_type: {
      const std::string_view word = tag == DW_TAG_const_type ? "const" : "volatile";
      Dwarf_Die plain;
      const bool is_pointer =
          dwarf_peel_type(&*type, &plain) == 0 && (dwarf_tag(&plain) == DW_TAG_pointer_type ||
                                                   dwarf_tag(&plain) == DW_TAG_ptr_to_member_type);
      return is_pointer ? Write(next, Joined(word, inner))
                        : absl::StrCat(word, " ", Write(next, inner));
    }
    case DW_TAG_array_type: {
      std::string bounds = Enclosed(inner);
      ForEachChild(*type, [&](Dwarf_Die& range, int) {
        const std::optional<uint64_t> count = NumberOf(range, DW_AT_count);
        if (--parts_left_ >= 0) bounds += count ? absl::StrCat("[", *count, "]") : "[]";
      });
      return Write(next, bounds);
    }
    case DW_TAG_subroutine_type:
      return WriteFunction(*type, inner);
    case DW_TAG_unspecified_type:
      return Joined("std::nullptr_t", inner);
    case DW_TAG_base_type:
      return Joined(NameOf(*type), inner);
    default:
      return Joined(
          absl::StrJoin(path_of_(ReferenceOf(*type, DW_AT_signature).value_or(*type)), "::"),
          inner);
  }
}

}  // namespace pmukit::internal
