#include "pmukit/aie/results/layout.h"

#include <algorithm>
#include <set>
#include <utility>

#include "absl/strings/str_cat.h"
#include "pmukit/aie/ct/explain.h"
#include "pmukit/aie/ct/metadata.h"
#include "pmukit/aie/events.h"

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
  Layout& layout() { return layout_; }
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
      std::optional<Metric> metric = labels[i].metric;
      if (metric && labels[i].event == ct::internal::kSwappedEvent) {
        metric->direction = aie::internal::Opposite(metric->direction);
        ++builder.layout().swapped_counters;
      }
      builder.Add(absl::StrCat("ts_", id), absl::StrCat("_", i), labels[i].counter, metric);
    }
  }
  builder.layout().has_own_names = false;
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
      if (!timestamp.empty() && !probe->controllers.empty()) {
        builder.layout().probes[timestamp] = absl::StrCat(
            probe->file, probe->file.empty() ? "" : ":", "uc", probe->controllers.front().first);
      }
    }
    if (timestamp.empty()) return;
    const ct::Label* const label = read.label;
    if (label != nullptr && read.counter && !read.measurement.event) {
      ++builder.layout().unset_counters;
    }
    if (read.action->item) builder.layout().lists.emplace(read.action->variable);
    std::optional<Metric> metric = read.measurement.metric;
    if (label != nullptr && label->metric && aie::internal::IsSwapped(*label->metric, metric)) {
      ++builder.layout().swapped_counters;
    } else if (label != nullptr && !label->event.empty()) {
      metric = label->metric;
    }
    builder.Add(timestamp, ct::internal::VariableOf(*read.action),
                label != nullptr ? label->counter : read.counter.value_or(CounterId()), metric);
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
  // Only the script shows which direction the DMA group's mask has.
  const auto claim_of = [](const Slot& slot) {
    std::optional<Counter> counter = slot.counter;
    if (counter && counter->metric.signal == Signal::kDmaActivity) counter->metric.direction = {};
    return counter;
  };
  return std::ranges::equal(own.samples, script.samples, [&](const auto& a, const auto& b) {
    return a.first == b.first && std::ranges::equal(a.second, b.second, {}, claim_of, claim_of);
  });
}

}  // namespace pmukit::aie::results::internal
