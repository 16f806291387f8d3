#include "pmukit/ibs/stream/sample_filter.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "absl/strings/ascii.h"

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

// A version follows "@" or "@@", and starts with a capital, as in cfree@GLIBC_2.2.5.
std::string_view WithoutVersion(std::string_view name) {
  const size_t at = name.find('@');
  const size_t version = name.find_first_not_of('@', at);
  const bool has_version = version != std::string_view::npos &&
                           absl::ascii_isupper(name[version]) &&
                           name.find_first_of(" /:@", version) == std::string_view::npos;
  return has_version ? name.substr(0, at) : name;
}

bool PassesByAnyName(const std::string& name, const std::vector<const std::string*>* aliases,
                     absl::FunctionRef<bool(std::string_view)> test) {
  const auto passes = [&](const std::string* one) { return test(WithoutVersion(*one)); };
  return passes(&name) || (aliases != nullptr && std::ranges::any_of(*aliases, passes));
}

bool NameTest::Passes(std::string_view name) {
  if (!test_) return true;
  const std::lock_guard lock(*user_code_);
  const auto [verdict, is_new] = verdicts_.try_emplace(name);
  if (is_new) verdict->second = test_(name);
  return verdict->second;
}

bool NameTest::Passes(const KnownPlace& named) {
  const auto passes = [this](std::string_view name) { return Passes(name); };
  return PassesByAnyName(*named.function->name, named.aliases, passes) ||
         (named.outer() != nullptr && Passes(*named.outer()));
}

SampleFilter::SampleFilter(Filter filter, std::mutex& user_code)
    : event(filter.event, user_code),
      command(filter.command, user_code),
      binary(filter.binary, user_code),
      symbol(filter.symbol, user_code),
      on_stack(filter.on_stack, user_code),
      type(filter.type, user_code),
      allocation(filter.allocation, user_code),
      filter_(std::move(filter)),
      tests_fields_(event || command || filter_.in_kernel) {
  for (Ranges* const ranges :
       {&filter_.pids, &filter_.tids, &filter_.cpus, &filter_.times, &filter_.times_from_start}) {
    SortAndJoin(*ranges);
    tests_fields_ = tests_fields_ || !ranges->empty();
  }
}

bool SampleFilter::PassesFields(const perfdata::Sample& sample, uint64_t start_time) const {
  const std::optional<uint64_t> time = sample.time();
  const int mode = sample.record().misc() & PERF_RECORD_MISC_CPUMODE_MASK;
  return IsAmong(sample.pid(), filter_.pids) && IsAmong(sample.tid(), filter_.tids) &&
         IsAmong(sample.cpu(), filter_.cpus) && IsAmong(time, filter_.times) &&
         IsAmong(time ? std::optional(*time - std::min(*time, start_time)) : time,
                 filter_.times_from_start) &&
         (!filter_.in_kernel ||
          mode == (*filter_.in_kernel ? PERF_RECORD_MISC_KERNEL : PERF_RECORD_MISC_USER));
}

}  // namespace pmukit::ibs::internal
