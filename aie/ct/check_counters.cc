// Whether each read measures what the metadata says, and whether the set-up has leftovers.

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "pmukit/aie/ct/check.h"
#include "pmukit/aie/ct/explain.h"
#include "pmukit/aie/ct/repair.h"
#include "pmukit/aie/events.h"
#include "pmukit/aie/family.h"
#include "pmukit/aie/names.h"
#include "pmukit/aie/registers.h"
#include "pmukit/common/text/numbers.h"
#include "pmukit/common/text/quote.h"

namespace pmukit::aie::ct::internal {
namespace {

namespace hardware = aie::internal;
using enum Finding::Severity;
using aie::NameOf;

std::string Hex(uint32_t value) { return pmukit::internal::Hex(value, 32); }

std::string NameOf(const CounterId& counter) {
  return absl::StrCat(NameOf(counter.module), " counter ", counter.index, " of ",
                      NameOf(counter.tile));
}

std::optional<uint32_t> AddressOf(const Setup& setup, const CounterId& counter) {
  const Device device = setup.array().device;
  const uint32_t offset = hardware::FactsOf(device, counter.module).counter0 + (4 * counter.index);
  const std::optional<uint32_t> address = aie::AddressOf(device, {counter.tile, offset});
  return address && setup.CounterAt(*address) == counter ? address : std::nullopt;
}

bool IsSetUp(const Setup& setup, const CounterId& counter) {
  return AddressOf(setup, counter) && setup.Measure(counter).event;
}

class CounterChecker {
 public:
  CounterChecker(const Script& script, std::vector<Finding>& findings)
      : script_(script), findings_(findings) {}

  void Run(const Array& array) {
    const Setup setup = FollowReads(
        script_, array, [this](const Read& read, const Setup& now) { CheckRead(read, now); });
    for (const auto& [place, module] : modules_) {
      ProposeRepair(setup, module);
      CheckTwins({place.first, place.second}, module);
      CheckUnlabelledMask(setup, {place.first, place.second}, module);
      CheckSlots(setup, {place.first, place.second}, module);
    }
    CheckLabelCounts();
    NoteUnknownRegisters(setup);
  }

 private:
  struct ModuleReads {
    std::array<std::optional<Metric>, hardware::kMostCounters> measured;
    std::array<size_t, hardware::kMostCounters> lines = {};
    std::array<bool, hardware::kSlotCount> slots_read = {};
    std::array<bool, hardware::kMostCounters> labelled = {};  // With a known event.
    std::vector<Counter> wrong;  // With the metric that the metadata gives.
  };

  void Add(Finding::Severity severity, size_t line, const auto&... parts) {
    findings_.push_back({severity, line, absl::StrCat(parts...)});
  }

  void CheckRead(const Read& read, const Setup& setup) {
    const size_t line = read.action->line;
    ++read_counts_[read.probe - script_.probes.data()];
    if (!read.counter) {
      // The metadata of an unknown device names counters that nothing here sets up.
      if (read.label != nullptr && IsSetUp(setup, read.label->counter)) {
        AddWrongAddress(read, setup);
      }
      return;
    }
    const CounterId& counter = *read.counter;
    const Measurement& actual = read.measurement;
    ModuleReads& module = modules_[{counter.tile, counter.module}];
    const bool first_read = module.lines[counter.index] == 0;
    module.measured[counter.index] = actual.metric;
    if (first_read) module.lines[counter.index] = line;
    if (actual.slot) module.slots_read[*actual.slot] = true;

    const Label* const label = read.label;
    if (label != nullptr && label->counter != counter) return AddWrongAddress(read, setup);
    module.labelled[counter.index] |= label != nullptr && label->metric;
    if (!actual.event) {
      if (first_read) {
        Add(kWarning, line, NameOf(counter), " is read, but this script never sets it up");
      }
    } else if (label != nullptr && !label->metric) {
      Add(kNote, label->line, "not checked: the event ", pmukit::internal::Quoted(label->event),
          " is not known; the counter has ", setup.Explain(counter));
    } else if (label != nullptr && hardware::IsSwapped(*label->metric, actual.metric)) {
      if (first_read) WarnOfSwappedMask(setup, counter, *label->metric);
    } else if (label != nullptr && label->metric != actual.metric) {
      Add(kError, line, NameOf(counter), " measures ",
          actual.metric ? NameOf(*actual.metric) : "something else", " (", setup.Explain(counter),
          "), but the metadata on line ", label->line, " says ", NameOf(*label->metric));
      if (std::ranges::count(module.wrong, counter.index, &Counter::index) == 0) {
        module.wrong.push_back({counter.tile, counter.index, *label->metric});
      }
    }
  }

  void AddWrongAddress(const Read& read, const Setup& setup) {
    const CounterId& meant = read.label->counter;
    const std::optional<uint32_t> address = AddressOf(setup, meant);
    Add(kError, read.action->line, "this reads ",
        read.counter ? NameOf(*read.counter) : Hex(read.action->address),
        ", but the metadata on line ", read.label->line, " says ", NameOf(meant),
        address ? ", which is at " + Hex(*address) : "");
  }

  // It is no error, since XDP and release 0.1 both wrote it.
  void WarnOfSwappedMask(const Setup& setup, const CounterId& counter, const Metric& meant) {
    const Device device = setup.array().device;
    const hardware::PlainEvent right = hardware::PlainEventOf(device, meant);
    const uint32_t offset = hardware::EventRegisters(device, counter.module).group(right.group);
    const aie::internal::WrittenWord word = aie::internal::WordAt(setup, counter.tile, offset);
    Add(kWarning, word.line, "the DMA group's mask ", Hex(word.value),
        " is swapped between input and output, so ", NameOf(counter), " measures ",
        NameOf(setup.Measure(counter).metric.value_or(meant)), "; for ", NameOf(meant),
        " it should be ", Hex(right.mask));
  }

  // Without metadata, the ports that the tile watches tell which direction is meant.
  void CheckUnlabelledMask(const Setup& setup, CounterId counter, const ModuleReads& module) {
    const auto watches = [&](Direction direction) {
      return std::ranges::any_of(module.measured, [&](const std::optional<Metric>& one) {
        return one && IsOfPort(one->signal) && one->direction == direction;
      });
    };
    for (; counter.index < hardware::kMostCounters; ++counter.index) {
      const std::optional<Metric>& actual = module.measured[counter.index];
      if (!actual || actual->signal != Signal::kDmaActivity || module.labelled[counter.index])
        continue;
      Metric meant = *actual;
      meant.direction = hardware::Opposite(actual->direction);
      if (watches(meant.direction) && !watches(actual->direction)) {
        WarnOfSwappedMask(setup, counter, meant);
      }
    }
  }

  void ProposeRepair(const Setup& setup, const ModuleReads& module) {
    if (module.wrong.empty()) return;
    const Counter& first = module.wrong.front();
    for (const auto& [offset, value] : Repair(setup, module.wrong)) {
      const aie::internal::WrittenWord word = aie::internal::WordAt(setup, first.tile, offset);
      const std::string address =
          Hex(aie::AddressOf(setup.array().device, {first.tile, offset}).value_or(0));
      Add(kError, word.line != 0 ? word.line : module.lines[first.index], "register ", address,
          " is ", word.line != 0 ? Hex(word.value) : "never written",
          ", but for the metadata it should be ", Hex(value));
    }
  }

  void CheckTwins(CounterId counter, const ModuleReads& module) {
    for (; counter.index < hardware::kMostCounters; ++counter.index) {
      const std::optional<Metric>& metric = module.measured[counter.index];
      if (!metric) continue;
      const auto twin = std::ranges::find(module.measured, metric) - module.measured.begin();
      if (twin == counter.index) continue;
      Add(kWarning, module.lines[counter.index], NameOf(counter), " measures the same as counter ",
          twin, ": ", NameOf(*metric));
    }
  }

  void CheckSlots(const Setup& setup, const CounterId& place, const ModuleReads& module) {
    const uint32_t port_select = hardware::FactsOf(setup.array().device, place.module).port_select;
    for (int first = 0; first < hardware::kSlotCount && port_select != 0; first += 4) {
      const aie::internal::WrittenWord word =
          aie::internal::WordAt(setup, place.tile, port_select + first);
      for (int slot = first; slot < first + 4; ++slot) {
        if (module.slots_read[slot] ||
            hardware::PortIn(PortSelect(word.value), slot) == hardware::Port()) {
          continue;
        }
        Add(kWarning, word.line, "slot ", slot, " of ", NameOf(place.tile),
            " selects a port, but no counter that is read uses it");
      }
    }
  }

  void CheckLabelCounts() {
    std::set<const std::vector<Label>*> used;
    for (const Probe& probe : script_.probes) {
      const std::vector<Label>* const labels = LabelsOf(script_, probe);
      const size_t reads = read_counts_[&probe - script_.probes.data()];
      used.insert(labels);
      if (labels != nullptr && labels->size() != reads) {
        Add(kError, probe.line, "the probe has ", reads, " reads, but its metadata has ",
            labels->size(), " entries");
      }
    }
    for (const auto& [id, labels] : script_.metadata) {
      if (labels.empty() || used.contains(&labels)) continue;
      Add(kError, labels.front().line, "no probe has ts_", id,
          " = timestamp32(), so nothing is read for this metadata");
    }
    if (script_.metadata.empty() && !modules_.empty()) {
      Add(kNote, 1, "not checked: the script has no counter metadata to compare its counters with");
    }
  }

  void NoteUnknownRegisters(const Setup& setup) {
    const Action* first = nullptr;
    size_t count = 0;
    for (const Probe& probe : script_.probes) {
      for (const Action& action : probe.actions) {
        const bool read = action.kind == Action::Kind::kRead;
        if (read ? setup.CounterAt(action.address).has_value()
                 : action.kind != Action::Kind::kWrite ||
                       aie::internal::IsCountingRegister(setup.array(), action.address)) {
          continue;
        }
        if (action.item > 0) continue;  // A read_mem counts once.
        if (count++ == 0) first = &action;
      }
    }
    if (first == nullptr) return;
    const Device device = setup.array().device;
    const bool is_hidden = hardware::FactsOf(device, Module::kMemoryTile).counters == 0 &&
                           setup.array().first_core_row > 1 &&
                           LocationOf(device, first->address).tile.row == 1;
    Add(kNote, first->line, "not checked: ", Hex(first->address), " is no counting register of ",
        NameOf(setup.array().device), " with cores from row ", setup.array().first_core_row,
        count > 1 ? absl::StrCat(" (and ", count - 1, " more accesses like it)") : "",
        is_hidden ? "; the registers of its memory tiles are not public" : "");
  }

  const Script& script_;
  std::vector<Finding>& findings_;
  std::map<std::pair<Tile, Module>, ModuleReads> modules_;
  std::vector<size_t> read_counts_ = std::vector<size_t>(script_.probes.size());  // By probe.
};

}  // namespace

void CheckCounters(const Script& script, const Array& array, std::vector<Finding>& findings) {
  CounterChecker(script, findings).Run(array);
}

}  // namespace pmukit::aie::ct::internal
