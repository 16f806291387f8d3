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

// Finds the reads of one probe. They come in the script's order, unless a tool has sorted the keys.
class ReadFinder {
 public:
  ReadFinder(std::span<const Variable> variables, bool has_unnamed)
      : variables_(variables), has_unnamed_(has_unnamed) {}

  // Null if it is missing.
  const Variable* Next(const std::string& name) {
    for (size_t i = next_; i < variables_.size() && (has_unnamed_ || i < next_ + kFewSteps); ++i) {
      if (variables_[i].name == name || variables_[i].name == "_") return Take(i);
    }
    return has_unnamed_ ? nullptr : LookUp(name);
  }

 private:
  using Entry = std::pair<std::string_view, size_t>;
  static constexpr size_t kFewSteps = 16;

  const Variable* Take(size_t index) {
    next_ = index + 1;
    return &variables_[index];
  }

  [[gnu::noinline]] const Variable* LookUp(std::string_view name) {
    if (by_name_.empty()) {
      by_name_.reserve(variables_.size());
      for (const Variable& one : variables_) by_name_.emplace_back(one.name, by_name_.size());
      std::ranges::sort(by_name_);
    }
    for (const size_t from : {next_, size_t{0}}) {
      const auto found = std::ranges::lower_bound(by_name_, Entry(name, from));
      if (found != by_name_.end() && found->first == name) return Take(found->second);
    }
    return nullptr;
  }

  const std::span<const Variable> variables_;
  const bool has_unnamed_;
  size_t next_ = 0;
  std::vector<Entry> by_name_;
};

// Without its script, the reads of a sample with lists are known by their order alone.
std::vector<Variable> WithoutNames(std::span<const Variable> variables) {
  std::vector<Variable> unnamed(variables.begin(), variables.end());
  for (Variable& variable : unnamed) {
    if (variable.name.starts_with('_') || variable.name.ends_with(']')) variable.name = "_";
  }
  return unnamed;
}

}  // namespace

absl::Status Run::AddProbe(std::span<const Variable> variables) {
  const bool has_reads =
      std::ranges::any_of(variables, [](const Variable& one) { return one.name.starts_with('_'); });
  for (const Variable& variable : variables) {
    if (variable.name.starts_with('_')) continue;
    const auto kind = layout_.samples.find(variable.name);
    if (kind == layout_.samples.end()) {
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
    const auto is_single_read = [](const Variable& one) {
      return one.name.starts_with('_') && !one.name.ends_with(']');
    };
    const bool by_order =
        !layout_.has_own_names &&
        std::cmp_less(std::ranges::count_if(variables, is_single_read), kind->second.size()) &&
        std::ranges::any_of(variables, [](const Variable& one) { return one.name.ends_with(']'); });
    PMUKIT_RETURN_IF_ERROR(by_order ? AddValues(WithoutNames(variables), variable, series)
                                    : AddValues(variables, variable, series));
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
  if (first_slot != series.first_slot || (reads > slots.size() && layout_.lists.empty())) {
    return Mismatch(timestamp.name, " has ", reads, " reads, not ", slots.size());
  }

  ReadFinder finder(variables, unnamed > 0);
  for (const Slot& slot : std::span(slots).subspan(first_slot)) {
    const Variable* const found = finder.Next(slot.variable);
    if (found == nullptr) return Mismatch(timestamp.name, " lacks its read ", slot.variable);
    PMUKIT_ASSIGN_OR_RETURN(series.values.emplace_back(), WordOf(*found));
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
