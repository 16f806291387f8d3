#include "pmukit/ibs/profile/view_sums.h"

#include <algorithm>

namespace pmukit::ibs {

std::optional<std::pair<Level, double>> Group::MainLevel() const {
  const auto most = std::ranges::max_element(latency_by_level);
  if (most == latency_by_level.end() || *most == 0) return std::nullopt;
  return std::pair(static_cast<Level>(most - latency_by_level.begin()),
                   *most / tally.weighted_latency());
}

DataNames Group::data() const {
  const DataNames all = internal::NamesOf(data_site);
  const auto if_told = [&](KeySet by, const std::string* name) {
    return keys.Meets(by) ? name : nullptr;
  };
  return {.mapping = if_told({Key::kMapping, Key::kVariable}, all.mapping),
          .variable = if_told(Key::kVariable, all.variable),
          .type = if_told({Key::kType, Key::kMember}, all.type),
          .member = if_told(Key::kMember, all.member),
          .array = if_told(internal::kArrayKeys, all.array),
          .allocation = if_told(Key::kAllocation, all.allocation)};
}

void internal::ViewTotals::Merge(const ViewTotals& other) {
  for (size_t i = 0; i < by_level.size(); ++i) by_level[i].Merge(other.by_level[i]);
  for (size_t i = 0; i < kLevelCount; ++i) store_misses[i] += other.store_misses[i];
  coverage.Merge(other.coverage);
  moments.Merge(other.moments);
}

}  // namespace pmukit::ibs
