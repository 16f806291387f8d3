#include "pmukit/aie/ct/control_file.h"

#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "pmukit/aie/ct/probe_header.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/common/io/text_file.h"
#include "pmukit/common/text/numbers.h"
#include "pmukit/common/text/quote.h"
#include "re2/re2.h"

namespace pmukit::aie::ct::internal {
namespace {

using pmukit::internal::Quoted;
using Kind = ControlFile::Step::Kind;

absl::Status NotOfForm(std::string_view value, std::string_view form) {
  return absl::InvalidArgumentError(absl::StrCat(Quoted(value), " does not fit the form ", form));
}

// The error is only the cause.
absl::Status AddDirective(std::string_view name, std::string_view value, size_t line,
                          ControlFile& file) {
  static constexpr LazyRE2 kColumns = {R"((?i)([1-9]\d{0,2}) ?columns?)"};
  static constexpr LazyRE2 kCores = {R"((?i)\d+core:\d+mem)"};
  static constexpr LazyRE2 kRows = {R"((\d\d?)-(\d\d?)-(\d\d?)(?:-\d+)?)"};
  if (name == "include") {
    if (value.empty()) return NotOfForm(value, ".include FILE");
    file.steps.push_back({.kind = Kind::kInclude, .line = line, .path = std::string(value)});
  } else if (name == "attach_to_group") {
    const uint64_t controller = pmukit::internal::ParseNumber(value).value_or(UINT64_MAX);
    if (controller > kLastController)
      return NotOfForm(value, ".attach_to_group N, with N up to 511");
    file.steps.push_back({Kind::kAttach, line, static_cast<int>(controller)});
  } else if (name == "target") {
    if (!file.target.empty() && !absl::EqualsIgnoreCase(file.target, value)) {
      return absl::InvalidArgumentError("the target is already " + Quoted(file.target));
    }
    file.target = value;
  } else if (name == "partition") {
    // A partition of cores and memory is a part of one column.
    int columns = 1;
    if (!RE2::FullMatch(value, *kColumns, &columns) && !RE2::FullMatch(value, *kCores)) {
      return NotOfForm(value, ".partition 3column");
    }
    file.columns = columns;
  } else {
    int interface = 0;
    int memory = 0;
    int cores = 0;
    if (!RE2::FullMatch(value, *kRows, &interface, &memory, &cores)) {
      return NotOfForm(value, ".aie_row_topology 1-1-4-0");
    }
    file.rows = {.rows = interface + memory + cores, .first_core_row = interface + memory};
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<ControlFile> ReadControlFile(Input input) {
  PMUKIT_ASSIGN_OR_RETURN(const auto text,
                          pmukit::internal::TextFile::From(std::move(input), 1 << 30));
  // Any spaces, no-break ones too; what is no comment, directive or path; the operation.
  static const RE2 kProbed(R"((?i)^[\s\xc2\xa0]*([^;#./]*?)\bSAVE_TIMESTAMPS(?:$|[^\w:.]))",
                           RE2::Latin1);
  static const RE2 kDirective(
      R"re((?i)[\s\xc2\xa0]*\.(include|attach_to_group|target|partition|aie_row_topology)\b)re"
      R"re([\s\xc2\xa0]*"?([^;#"]*?)"?\s*(?:[;#].*)?)re",
      RE2::Latin1);
  ControlFile file = {text.name()};
  pmukit::internal::Lines lines(text);
  while (const std::optional<std::string_view> line = lines.Next()) {
    std::string_view before;
    std::string_view value;
    if (RE2::FullMatch(*line, kDirective, &before, &value)) {
      const absl::Status status =
          AddDirective(absl::AsciiStrToLower(before), value, lines.number(), file);
      if (!status.ok()) return text.Error(lines.number(), status.message());
    } else if (RE2::PartialMatch(*line, kProbed, &before)) {
      if (!before.empty()) {
        return text.Error(lines.number(),
                          "SAVE_TIMESTAMPS must start its line, but follows " + Quoted(before));
      }
      file.steps.push_back({Kind::kProbe, lines.number()});
    }
  }
  return file;
}

std::optional<int> NumberOfControlFile(std::string_view name) {
  static constexpr LazyRE2 kNumbered = {R"(aie_runtime_control(\d{0,6})\.asm)"};
  std::string digits;
  if (!RE2::FullMatch(name, *kNumbered, &digits)) return std::nullopt;
  return digits.empty() ? 0 : std::stoi(digits);
}

}  // namespace pmukit::aie::ct::internal
