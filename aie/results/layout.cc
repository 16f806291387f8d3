#include "pmukit/aie/results/layout.h"

#include <algorithm>
#include <set>
#include <utility>

#include "absl/strings/str_cat.h"
#include "pmukit/aie/ct/explain.h"

namespace pmukit::aie::results::internal {
namespace {

class LayoutBuilder {
 public:
  void Add(const std::string& timestamp, std::string variable, const CounterId& id,
           const std::optional<Metric>& metric) {
    Slot& slot = layout_.samples[timestamp].emplace_back(std::move(variable));
    if (!metric) ++layout_.unknown_counters;
    if (metric && seen_.emplace(id.tile, *metric).second) {
      slot.counter = {id.tile, id.index, *metric};
    }
  }
  void CountUnset() { ++layout_.unset_counters; }
  Layout Take() { return std::move(layout_); }

 private:
  Layout layout_;
  std::set<std::pair<Tile, Metric>> seen_;
};

}  // namespace

Layout LayoutOf(const ct::Metadata& metadata) {
  LayoutBuilder builder;
  for (const auto& [id, labels] : metadata) {
    for (size_t i = 0; i < labels.size(); ++i) {
      builder.Add(absl::StrCat("ts_", id), absl::StrCat("_", i), labels[i].counter,
                  labels[i].metric);
    }
  }
  return builder.Take();
}

Layout LayoutOf(const ct::Script& script, const Array& array) {
  LayoutBuilder builder;
  std::set<std::string_view> timestamps;
  const ct::Probe* probe = nullptr;
  std::string timestamp;  // Empty if the probe has none, or repeats an earlier probe's.
  FollowReads(script, array, [&](const ct::Read& read, const Setup& /*setup*/) {
    if (std::exchange(probe, read.probe) != read.probe) {
      const auto action =
          std::ranges::find(probe->actions, ct::Action::Kind::kTimestamp32, &ct::Action::kind);
      timestamp = action != probe->actions.end() && timestamps.insert(action->variable).second
                      ? action->variable
                      : "";
    }
    if (timestamp.empty()) return;
    const ct::Label* const label = read.label;
    if (label != nullptr && read.counter && !read.measurement.event) builder.CountUnset();
    builder.Add(
        timestamp, std::string(read.action->variable),
        label != nullptr ? label->counter : read.counter.value_or(CounterId()),
        label != nullptr && !label->event.empty() ? label->metric : read.measurement.metric);
  });
  return builder.Take();
}

size_t DropOverwritten(Layout& layout) {
  size_t dropped = 0;
  for (auto& [timestamp, slots] : layout.samples) {
    std::map<std::string, size_t> uses_left;
    for (const Slot& slot : slots) ++uses_left[slot.variable];
    std::vector<Slot> kept;
    for (Slot& slot : slots) {
      if (--uses_left[slot.variable] == 0 || slot.variable == "_") kept.push_back(std::move(slot));
    }
    dropped += slots.size() - kept.size();
    slots = std::move(kept);
  }
  return dropped;
}

bool Agree(const Layout& own, const Layout& script) {
  return std::ranges::equal(own.samples, script.samples, [](const auto& a, const auto& b) {
    return a.first == b.first &&
           std::ranges::equal(a.second, b.second, {}, &Slot::counter, &Slot::counter);
  });
}

}  // namespace pmukit::aie::results::internal
