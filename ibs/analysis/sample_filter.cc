#include "pmukit/ibs/analysis/sample_filter.h"

#include <algorithm>
#include <optional>
#include <utility>

namespace pmukit::ibs::internal {
namespace {

using Ranges = std::vector<Filter::Range>;

void SortAndJoin(Ranges& ranges) {
  std::ranges::sort(ranges);
  Ranges joined;
  for (const auto& [first, last] : ranges) {
    // One that ends before it starts takes nothing, but still makes the list a filter.
    if (first > last && !joined.empty()) continue;
    if (joined.empty() || first > joined.back().second) joined.emplace_back(first, last);
    joined.back().second = std::max(joined.back().second, last);
  }
  ranges = std::move(joined);
}

template <typename T>
bool IsAmong(std::optional<T> value, const Ranges& ranges) {
  if (ranges.empty()) return true;
  if (!value || std::cmp_less(*value, 0)) return false;
  const auto number = static_cast<uint64_t>(*value);
  const auto range = std::ranges::lower_bound(ranges, number, {}, &Filter::Range::second);
  return range != ranges.end() && range->first <= number;
}

}  // namespace

SampleFilter::SampleFilter(Filter filter, std::mutex& user_code)
    : filter_(std::move(filter)),
      tests_fields_(!filter_.pids.empty() || !filter_.cpus.empty() || !filter_.times.empty() ||
                    filter_.event),
      user_code_(user_code) {
  for (Ranges* const ranges : {&filter_.pids, &filter_.cpus, &filter_.times}) SortAndJoin(*ranges);
}

bool SampleFilter::PassesFields(const perfdata::Sample& sample) const {
  return IsAmong(sample.pid(), filter_.pids) && IsAmong(sample.cpu(), filter_.cpus) &&
         IsAmong(sample.time(), filter_.times);
}

bool SampleFilter::PassesEvent(const std::string& name) {
  if (!filter_.event) return true;
  const std::lock_guard lock(user_code_);
  const auto [verdict, is_new] = event_verdicts_.try_emplace(name);
  if (is_new) verdict->second = filter_.event(name);
  return verdict->second;
}

bool SampleFilter::PassesSymbol(const std::string* interned_name) {
  const std::lock_guard lock(user_code_);
  const auto [verdict, is_new] = symbol_verdicts_.try_emplace(interned_name);
  if (is_new) verdict->second = filter_.symbol(*interned_name);
  return verdict->second;
}

}  // namespace pmukit::ibs::internal
