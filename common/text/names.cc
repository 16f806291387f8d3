#include "pmukit/common/text/names.h"

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "pmukit/common/text/quote.h"

namespace pmukit::internal {
namespace {

constexpr size_t kMostSuggestions = 4;
constexpr size_t kMostListed = 32;

std::string Folded(std::string_view name) {
  std::string folded = absl::AsciiStrToLower(name);
  absl::StripAsciiWhitespace(&folded);
  // In a number, separators have meaning: -1 is not 1, and 6.1.2 is not 6.12.
  if (std::ranges::none_of(folded, absl::ascii_isalpha)) return folded;
  std::erase_if(folded,
                [](char c) { return c == '_' || c == '.' || c == '-' || absl::ascii_isspace(c); });
  return folded;
}

// The names that are fewest edits away, of those that are close or contain `name`.
std::vector<std::string_view> Nearest(std::string_view name, std::span<const std::string> known) {
  const std::string wanted = Folded(name);
  std::vector<std::string_view> nearest;
  size_t least = SIZE_MAX;
  for (const std::string& candidate : known) {
    const std::string folded = Folded(candidate);
    const size_t distance = EditDistance(wanted, folded);
    const bool part = wanted.size() > 2 && absl::StrContains(folded, wanted);
    if (distance > least || (!part && distance > (wanted.size() + 2) / 3)) continue;
    if (std::exchange(least, distance) > distance) nearest.clear();
    nearest.push_back(candidate);
  }
  return nearest;
}

absl::Status UnknownName(std::string_view kind, std::string_view name,
                         std::span<const std::string> known) {
  std::string message = absl::StrCat("unknown ", kind, " ", Quoted(name));
  std::vector<std::string_view> nearest = Nearest(name, known);
  if (known.size() <= kMostListed && (nearest.empty() || nearest.size() > kMostSuggestions)) {
    absl::StrAppend(&message, "; the known ones are ", absl::StrJoin(known, ", "));
  } else if (!nearest.empty()) {
    nearest.resize(std::min(nearest.size(), kMostSuggestions));
    absl::StrAppend(&message, "; did you mean ", absl::StrJoin(nearest, " or "), "?");
  }
  return absl::NotFoundError(message);
}

}  // namespace

size_t EditDistance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char from : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j < row.size(); ++j) {
      const size_t replaced = diagonal + (from == b[j - 1] ? 0 : 1);
      diagonal = std::exchange(row[j], std::min({replaced, row[j] + 1, row[j - 1] + 1}));
    }
  }
  return row.back();
}

bool SameName(std::string_view a, std::string_view b) { return Folded(a) == Folded(b); }

absl::StatusOr<size_t> FindName(std::string_view kind, std::string_view name,
                                std::span<const std::string> known) {
  const auto exact = std::ranges::find(known, name);
  if (exact != known.end()) return exact - known.begin();
  const std::string wanted = Folded(name);
  std::vector<std::string> matches;
  size_t match = 0;
  for (size_t i = 0; i < known.size(); ++i) {
    if (Folded(known[i]) != wanted) continue;
    matches.push_back(known[i]);
    match = i;
  }
  if (matches.empty()) return UnknownName(kind, name, known);
  if (matches.size() > 1) return AmbiguousName(kind, name, matches);
  return match;
}

absl::Status AmbiguousName(std::string_view kind, std::string_view name,
                           std::span<const std::string> candidates) {
  return absl::InvalidArgumentError(
      absl::StrCat(kind, " ", Quoted(name), " could be any of ", absl::StrJoin(candidates, ", ")));
}

}  // namespace pmukit::internal
