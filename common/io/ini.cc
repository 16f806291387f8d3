#include "pmukit/common/io/ini.h"

#include <algorithm>
#include <optional>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "pmukit/common/text/quote.h"

namespace pmukit::internal {
namespace {

std::string Folded(std::string_view name) {
  return absl::AsciiStrToLower(absl::StripAsciiWhitespace(name));
}

bool IsKey(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, [](char c) {
    return absl::ascii_isalnum(c) || c == '_' || c == '.';
  });
}

std::string_view Bare(std::string_view value) {
  for (const std::string_view comment : {" #", "\t#"}) value = value.substr(0, value.find(comment));
  value = absl::StripAsciiWhitespace(value);
  const bool quoted =
      value.size() >= 2 && value.front() == value.back() && (value[0] == '"' || value[0] == '\'');
  return quoted ? value.substr(1, value.size() - 2) : value;
}

}  // namespace

absl::StatusOr<IniValues> ParseIni(const TextFile& file) {
  constexpr size_t kLongestSectionName = 256;
  IniValues values;
  std::optional<std::string> section;
  Lines lines(file.text());
  while (const std::optional<std::string_view> line = lines.Next()) {
    if (line->empty() || line->front() == '#' || line->front() == ';') continue;
    const size_t equals = line->find('=');
    if (line->front() == '[') {
      const size_t end = line->find(']');
      if (end > kLongestSectionName) {
        return file.Error(lines.number(), "a section's name lacks its ']'");
      }
      if (equals != std::string_view::npos && equals < line->find_first_of("#;")) {
        return file.Error(lines.number(), "a setting needs a line of its own, below its [section]");
      }
      section = Folded(line->substr(1, end - 1));
    } else if (equals == std::string_view::npos) {
      if (section) {
        return file.Error(lines.number(), Quoted(*line) + " is not of the form KEY = VALUE");
      }
    } else if (!section) {
      if (!IsKey(Folded(line->substr(0, equals)))) continue;  // A title.
      return file.Error(lines.number(), "a setting comes before any [section]");
    } else {
      const auto [entry, added] =
          values.try_emplace({*section, Folded(line->substr(0, equals))},
                             Bare(line->substr(equals + 1)), lines.number());
      if (!added) {
        return file.Error(lines.number(),
                          absl::StrCat(Quoted(entry->first.second), " is already set on line ",
                                       entry->second.line));
      }
    }
  }
  return values;
}

}  // namespace pmukit::internal
