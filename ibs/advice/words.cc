#include "pmukit/ibs/advice/words.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "pmukit/common/text/short_name.h"
#include "pmukit/ibs/heap/allocating_line.h"
#include "re2/re2.h"

namespace pmukit::ibs::internal {
namespace {

constexpr size_t kMostListed = 6;

}  // namespace

Language LanguageOf(const Spot& spot) {
  const std::string file = spot.binary->LineAt(spot.offset).file;
  if (file.ends_with(".rs")) return Language::kRust;
  if (file.ends_with(".go")) return Language::kGo;
  const bool is_c =
      file.ends_with(".c") || (spot.record() != nullptr && spot.record()->origin.may_be_c);
  return is_c ? Language::kC : Language::kCxx;
}

std::string Code(std::string_view text) {
  return absl::StrCat("`", pmukit::internal::ShortName(text), "`");
}

std::string Listed(std::span<const std::string> names) {
  std::vector<std::string> items;
  for (const std::string& name : names.first(std::min(names.size(), kMostListed))) {
    items.push_back(Code(name));
  }
  if (names.size() > kMostListed)
    items.push_back(absl::StrCat(names.size() - kMostListed, " more"));
  std::string text;
  for (size_t i = 0; i < items.size(); ++i) {
    absl::StrAppend(&text, i == 0 ? "" : i + 1 == items.size() ? " and " : ", ", items[i]);
  }
  return text;
}

std::string Size(uint64_t bytes) {
  constexpr std::string_view kUnits[] = {"bytes", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
  auto size = static_cast<double>(bytes);
  size_t unit = 0;
  for (; size >= 1000; size /= 1024) ++unit;
  return absl::StrFormat("%.*f %s", size < 10 ? 1 : 0,
                         size < 100 ? size : 10 * std::round(size / 10), kUnits[unit]);
}

bool IsReserved(std::string_view name) {
  return name.starts_with("_M_") || name.starts_with("__") || name.starts_with("_vptr");
}

bool IsInLibrary(const Spot& spot) {
  return heap::IsSystemLibrary(*spot.code->function->binary) ||
         (spot.binary->LineAt(spot.offset).number != 0 &&
          !heap::IsUsersLine(heap::UsersLineAt(*spot.binary, spot.offset)));
}

bool HandlesBytes(const Spot& spot) {
  static constexpr LazyRE2 kRoutine = {
      R"(^_*(mem(cpy|move|set|cmp|chr)|str(n?cmp|n?cpy|n?len|chr)|bcmp)(_|$)|_Hash_bytes)"};
  return spot.code->routine.empty() ? RE2::PartialMatch(*spot.code->function->name, *kRoutine)
                                    : spot.record() == nullptr;
}

Remedy CopyLess(Language language) {
  return {"narrow",
          language == Language::kGo
              ? "Do not copy each struct, as `for _, item := range items` does. Write `for i := "
                "range items`, and read only the members of `items[i]` that are needed."
              : "Do not copy each struct: take a reference or a pointer to it, and read only the "
                "members that are needed."};
}

std::string ArrayOf(const Spot& spot) {
  const std::string* const name =
      spot.data->array != nullptr ? spot.data->array : spot.data->variable;
  return name != nullptr ? *name : "";
}

std::string DataInWords(const Spot& spot) {
  if (const std::string array = ArrayOf(spot); !array.empty()) return Code(array);
  if (spot.data->type_name == nullptr) return "the data";
  return absl::StrCat("the ", Code(*spot.data->type_name), spot.record() ? " objects" : " values");
}

std::string RangeInWords(const Trouble& trouble, const Spot& like) {
  for (const Spot* const spot : trouble.spots) {
    if (spot->data->type != like.data->type || ArrayOf(*spot) != ArrayOf(like)) continue;
    if (const std::optional<uint64_t> extent = spot->code->footprint.Extent()) {
      return ", over about " + Size(*extent);
    }
  }
  return "";
}

std::string LoopInWords(const Spot& spot, const Course& course) {
  const std::string function = Code(*spot.code->function->name);
  if (course.kind == Course::Kind::kFixed || !course.round.is_loop)
    return "the loop that calls " + function;
  const std::string line = spot.LineAt(course.round.end);
  const std::string where = line.empty()
                                ? "in " + Code(spot.binary->FunctionAt(course.round.end).name)
                                : "at " + line.substr(line.rfind('/') + 1);
  return absl::StrCat("the loop ", where,
                      course.round.is_in_caller ? " that calls " + function : "");
}

std::vector<std::string> NamesOf(std::span<const DataType::Member* const> members) {
  std::vector<std::string> names;
  for (const DataType::Member* const member : members) {
    names.push_back(member->name.empty() ? member->type_name : member->name);
  }
  return names;
}

}  // namespace pmukit::ibs::internal
