#include "pmukit/ibs/page/choice.h"

#include <algorithm>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "pmukit/common/text/quote.h"
#include "pmukit/ibs/stream/sample_filter.h"

namespace pmukit::ibs::internal {
namespace {

constexpr std::string_view kSpecial = R"(\.^$|?*+()[]{})";

bool IsFilter(std::string_view name) {
  return std::ranges::any_of(Choice::kFilters,
                             [&](const Choice::Option& one) { return one.name == name; });
}

void AppendEncoded(std::string_view value, std::string& link) {
  for (const char c : value) {
    if (absl::ascii_isalnum(c) || absl::StrContains("-._,:", c)) {
      link += c;
    } else {
      absl::StrAppend(&link, "%",
                      absl::AsciiStrToUpper(
                          absl::StrCat(absl::Hex(static_cast<unsigned char>(c), absl::kZeroPad2))));
    }
  }
}

}  // namespace

Choice::Values Changed(Choice::Values values, const Choice::Values& changes) {
  for (const auto& [name, value] : changes) values[name] = value;
  std::erase_if(values, [](const auto& one) { return one.second.empty(); });
  return values;
}

absl::StatusOr<Choice> Choice::Parse(Values given, const Values& query) {
  for (const auto& [name, value] : query) {
    if (IsFilter(name) || name == kTop || name == kUnfolded) continue;
    return absl::InvalidArgumentError(
        absl::StrCat("a page has no choice ", pmukit::internal::Quoted(name)));
  }
  Choice choice;
  choice.values_ = Changed(given, query);
  choice.given_ = std::move(given);
  // A plus that is typed into an address arrives as a space.
  if (query.contains("time") && choice.values_.contains("time")) {
    std::ranges::replace(choice.values_["time"], ' ', '+');
  }
  return choice;
}

std::string Choice::Of(const std::string& name) const {
  const auto found = values_.find(name);
  return found != values_.end() ? found->second : "";
}

Choice::Values Choice::Filters() const {
  Values filters = values_;
  std::erase_if(filters, [](const auto& one) { return !IsFilter(one.first); });
  return filters;
}

std::string Choice::LinkWith(const Values& changes) const {
  Values query = Changed(values_, changes);
  for (const auto& [name, value] : given_) {
    if (query[name] == value) query.erase(name);
  }
  std::string link = "?";
  for (const auto& [name, value] : query) {
    absl::StrAppend(&link, link.size() > 1 ? "&" : "", name, "=");
    AppendEncoded(value, link);
  }
  return link;
}

std::string PatternOf(std::string_view name) {
  std::string pattern = "^";
  for (const char c : name) {
    if (absl::StrContains(kSpecial, c)) pattern += '\\';
    pattern += c;
  }
  return pattern + "$";
}

std::optional<std::string> NameIn(std::string_view pattern) {
  std::string name;
  for (size_t i = 1; i + 1 < pattern.size(); ++i)
    name += pattern[i] == '\\' ? pattern[++i] : pattern[i];
  return PatternOf(name) == pattern ? std::optional(name) : std::nullopt;
}

std::string PatternOfFunction(std::string_view name) { return PatternOf(WithoutVersion(name)); }

}  // namespace pmukit::ibs::internal
