#include "pmukit/ibs/annotate/listing_rows.h"

#include <algorithm>
#include <cstddef>
#include <functional>
#include <string_view>
#include <utility>

#include "absl/strings/str_cat.h"
#include "pmukit/common/text/short_name.h"
#include "pmukit/ibs/profile/data_site.h"

namespace pmukit::ibs::internal {
namespace {

constexpr size_t kLongestWhole = 40;
// An instruction is warm if it has this share of its function, or is among so many hottest.
constexpr double kLeastShare = 0.005;
constexpr size_t kFewestWarm = 12;
constexpr size_t kReach = 2;  // So many on either side of it are shown too.
constexpr size_t kFewestFolded = 4;

std::vector<bool> FindShown(const AnnotatedFunction& function) {
  const std::vector<AnnotatedInstruction>& all = function.instructions;
  std::vector<std::pair<double, size_t>> sampled;
  for (size_t i = 0; i < all.size(); ++i) {
    if (const double weight = WeightOf(function, all[i]); weight > 0)
      sampled.emplace_back(weight, i);
  }
  std::ranges::stable_sort(sampled, std::greater(), &std::pair<double, size_t>::first);
  std::vector<bool> is_shown(all.size());
  for (size_t rank = 0; rank < sampled.size(); ++rank) {
    const auto [weight, i] = sampled[rank];
    if (weight < kLeastShare && rank >= kFewestWarm) break;
    for (size_t j = i - std::min(i, kReach); j < std::min(all.size(), i + kReach + 1); ++j) {
      is_shown[j] = true;
    }
  }
  return is_shown;
}

}  // namespace

void AddSums(const AnnotatedInstruction& one, AnnotatedInstruction& sums) {
  sums.samples += one.samples;
  sums.period += one.period;
  sums.miss_latency += one.miss_latency;
  sums.waiting += one.waiting;
}

double WeightOf(const AnnotatedFunction& function, const AnnotatedInstruction& one) {
  return std::max(Share(one.period, function.period).value_or(0),
                  Share(one.miss_latency, function.miss_latency).value_or(0));
}

std::string SourceRowOf(const AnnotatedInstruction& one) {
  return absl::StrCat(one.line.substr(one.line.rfind('/') + 1), "  ", one.source);
}

std::string DataLabelOf(const AnnotatedInstruction& one) {
  const std::string type = pmukit::internal::ShortName(one.type);
  return InArray(one.member.empty() ? type : absl::StrCat(type, ".", one.member), one.array);
}

std::vector<ListingRow> ListingRowsOf(const AnnotatedFunction& function, bool folds) {
  using enum ListingRow::Kind;
  const std::vector<AnnotatedInstruction>& all = function.instructions;
  const std::vector<bool> is_shown = folds && all.size() > kLongestWhole
                                         ? FindShown(function)
                                         : std::vector<bool>(all.size(), true);
  std::vector<ListingRow> rows;
  std::string_view last_line;
  for (size_t i = 0; i < all.size();) {
    size_t end = i;
    while (end < all.size() && !is_shown[end]) ++end;
    if (end - i >= kFewestFolded) {
      rows.push_back({kFolded, absl::StrCat("  ... ", end - i, " cold instructions")});
      for (; i < end; ++i) AddSums(all[i], rows.back().figures);
      last_line = "";
      continue;
    }
    const AnnotatedInstruction& one = all[i++];
    if (std::exchange(last_line, one.line) != one.line && !one.line.empty()) {
      rows.push_back({kSource, SourceRowOf(one)});
    }
    rows.push_back({kInstruction,
                    absl::StrCat("  ", absl::Hex(one.address), ":  ",
                                 one.text.empty() ? "(the code could not be read)" : one.text),
                    one});
  }
  return rows;
}

}  // namespace pmukit::ibs::internal
