#include "pmukit/aie/results/missing_probes.h"

#include <algorithm>
#include <set>

#include "absl/strings/str_cat.h"

namespace pmukit::aie::results::internal {

void MissingProbes::Add(const Run& run) {
  ++runs_;
  for (const auto& [timestamp, slots] : run.layout().samples) {
    const auto series = run.series().find(timestamp);
    const size_t samples = series == run.series().end() ? 0 : series->second.samples.size();
    // A probe that only repeats the counters of others loses nothing by firing once.
    const auto has_counter = [](const Slot& slot) { return slot.counter.has_value(); };
    if (samples >= 2 || (samples == 1 && std::ranges::none_of(slots, has_counter))) continue;
    MissingProbe& missing = probes_[timestamp];
    missing.fired_once |= samples == 1;
    if (missing.runs++ > 0) continue;
    const auto place = run.layout().probes.find(timestamp);
    missing.probe = place == run.layout().probes.end()
                        ? timestamp
                        : absl::StrCat(timestamp, " (", place->second, ")");
    std::set<int> columns;
    for (const Slot& slot : slots) {
      if (slot.counter) columns.insert(slot.counter->tile.column);
    }
    missing.columns = {columns.begin(), columns.end()};
  }
}

void MissingProbes::Add(const MissingProbes& more) {
  runs_ += more.runs_;
  for (const auto& [timestamp, missing] : more.probes_) {
    const auto [own, is_new] = probes_.try_emplace(timestamp, missing);
    own->second.runs += is_new ? 0 : missing.runs;
    own->second.fired_once |= missing.fired_once;
  }
}

std::vector<std::string> MissingProbes::Describe() const {
  std::vector<std::string> clauses;
  clauses.reserve(probes_.size());
  for (const auto& [timestamp, missing] : probes_) {
    const bool is_partly = missing.runs < runs_;
    clauses.push_back(absl::StrCat(
        missing.fired_once ? "only one" : "no", " probe with ", missing.probe, " fired",
        is_partly ? absl::StrCat(" in ", missing.runs, " of ", runs_, " runs") : "", ", so ",
        missing.columns.empty() ? "its counters"
                                : "the counters of " + NameColumns(missing.columns),
        " are missing", is_partly ? " there" : ""));
  }
  return clauses;
}

std::string NameColumns(const std::vector<int>& columns) {
  std::string text = columns.size() == 1 ? "column " : "columns ";
  for (size_t first = 0, last = 0; first < columns.size(); first = ++last) {
    while (last + 1 < columns.size() && columns[last + 1] == columns[last] + 1) ++last;
    absl::StrAppend(&text, first == 0 ? "" : ", ", columns[first],
                    last == first ? "" : absl::StrCat(" to ", columns[last]));
  }
  return text;
}

}  // namespace pmukit::aie::results::internal
