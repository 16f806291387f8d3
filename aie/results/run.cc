#include "pmukit/aie/results/run.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "pmukit/aie/ct/metadata.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/common/text/quote.h"

namespace pmukit::aie::results::internal {
namespace {

// What a probe's buffer holds until it fires, on a device and in the compiler's own tests.
constexpr uint32_t kUnfired[] = {0xfbadcafe, 0xabcdabcd};

absl::StatusOr<uint32_t> WordOf(const Variable& variable) {
  if (variable.value && *variable.value <= UINT32_MAX) {
    return static_cast<uint32_t>(*variable.value);
  }
  return absl::InvalidArgumentError(pmukit::internal::Quoted(variable.name) +
                                    " is not a whole number of 32 bits");
}

absl::Status Mismatch(const auto&... parts) {
  return absl::InvalidArgumentError(
      absl::StrCat(parts..., "; the result is cut off, or is of another script"));
}

}  // namespace

absl::Status Run::AddProbe(std::span<const Variable> variables) {
  for (const Variable& variable : variables) {
    if (variable.name.starts_with('_')) continue;
    const auto kind = layout_.samples.find(variable.name);
    if (kind == layout_.samples.end()) {
      const bool has_reads = std::ranges::any_of(
          variables, [](const Variable& one) { return one.name.starts_with('_'); });
      if (has_reads && ct::internal::IdOfTimestamp(variable.name)) {
        return Mismatch("no counters are known for ", variable.name);
      }
      continue;
    }
    PMUKIT_ASSIGN_OR_RETURN(const uint32_t time, WordOf(variable));
    if (std::ranges::count(kUnfired, time) > 0) {
      ++unfired_;
      return absl::OkStatus();
    }
    Series& series = series_.try_emplace(kind->first, &kind->second).first->second;
    const size_t start = series.values.size();
    PMUKIT_RETURN_IF_ERROR(AddValues(variables, variable, series));
    series.samples.emplace_back(Unwrap(time, series), start);
    break;
  }
  return absl::OkStatus();
}

absl::Status Run::AddValues(std::span<const Variable> variables, const Variable& timestamp,
                            Series& series) {
  const std::vector<Slot>& slots = *series.slots;
  const auto count_if = [&](auto wanted) {
    return static_cast<size_t>(std::ranges::count_if(variables, wanted, &Variable::name));
  };
  const size_t unnamed = count_if([](const std::string& name) { return name == "_"; });
  // Where all reads are named _, JSON keeps only the last.
  const size_t first_slot = unnamed == 1 && variables.size() == 2 ? slots.size() - 1 : 0;
  if (series.samples.empty()) series.first_slot = first_slot;
  const size_t reads = count_if([](const std::string& name) { return name.starts_with('_'); });
  if (first_slot != series.first_slot || reads > slots.size()) {
    return Mismatch(timestamp.name, " has ", reads, " reads, not ", slots.size());
  }

  auto next = variables.begin();
  for (const Slot& slot : std::span(slots).subspan(first_slot)) {
    const auto matches = [&](const Variable& one) {
      return one.name == slot.variable || one.name == "_";
    };
    auto found = std::find_if(next, variables.end(), matches);
    // A tool may have sorted the keys.
    if (found == variables.end() && unnamed == 0) {
      found = std::find_if(variables.begin(), next, matches);
    }
    if (found == variables.end() || !matches(*found)) {
      return Mismatch(timestamp.name, " lacks its read ", slot.variable);
    }
    PMUKIT_ASSIGN_OR_RETURN(series.values.emplace_back(), WordOf(*found));
    next = found + 1;
  }
  return absl::OkStatus();
}

// Probes come in script order, which need not be the order in which they fired. A step of half a
// lap or more is a step back if no counter then moves faster than the clock.
int64_t Run::Unwrap(uint32_t time, const Series& series) {
  if (!origin_) origin_ = time;
  if (series.samples.empty()) return static_cast<int32_t>(time - *origin_);
  const auto [last_time, last_start] = series.samples.back();
  const uint32_t forward = time - *origin_ - static_cast<uint32_t>(last_time);
  const uint32_t backward = -forward;
  const size_t count = series.slots->size() - series.first_slot;
  bool went_back = forward > INT32_MAX;
  for (size_t i = last_start; went_back && i < last_start + count; ++i) {
    went_back = series.values[i] - series.values[i + count] <= backward;
  }
  return went_back ? last_time - backward : last_time + forward;
}

void Run::Finish() {
  int64_t earliest = 0;
  for (auto& [name, series] : series_) {
    std::ranges::sort(series.samples);
    earliest = std::min(earliest, series.samples.front().first);
  }
  for (auto& [name, series] : series_) {
    for (auto& [time, start] : series.samples) time -= earliest;
  }
}

}  // namespace pmukit::aie::results::internal
