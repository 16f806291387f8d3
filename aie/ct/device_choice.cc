#include "pmukit/aie/ct/device_choice.h"

#include <algorithm>
#include <cstddef>
#include <utility>

#include "absl/strings/str_cat.h"
#include "pmukit/aie/ct/explain.h"
#include "pmukit/aie/family.h"

namespace pmukit::aie::ct::internal {
namespace {

// How much of a script makes sense on an array.
struct Fit {
  size_t score() const { return known_accesses + sound_reads; }
  std::pair<size_t, bool> rank() const { return {score(), has_all_rows}; }

  Array array;
  size_t known_accesses = 0;
  size_t sound_reads = 0;  // They measure something, and what the metadata says.
  size_t counter_reads = 0;
  bool has_all_rows = true;
  size_t stray_reads = 0;  // The metadata calls them counters, but the array does not.
};

Fit FitOf(const Script& script, const Array& array) {
  Fit fit = {array};
  const Setup setup = FollowReads(script, array, [&](const Read& read, const Setup& /*now*/) {
    const std::optional<Metric>& metric = read.measurement.metric;
    const bool has_claim = read.label != nullptr && read.label->metric;
    fit.sound_reads += metric && (!has_claim || read.label->metric == metric) ? 1 : 0;
    fit.counter_reads += read.counter ? 1 : 0;
    fit.has_all_rows &= !read.counter || read.counter->tile.row < array.rows;
    fit.stray_reads += !read.counter && read.label != nullptr ? 1 : 0;
  });
  fit.known_accesses = fit.counter_reads;
  for (const Probe& probe : script.probes) {
    fit.known_accesses += std::ranges::count_if(probe.actions, [&](const Action& action) {
      return action.kind == Action::Kind::kWrite &&
             aie::internal::IsCountingRegister(setup.array(), action.address);
    });
  }
  return fit;
}

// Each other generation's best. A chip's rows can fit where its generation's usual ones do not.
std::vector<Fit> FitsBesides(Device device, const Script& script,
                             std::optional<int> first_core_row) {
  std::vector<Fit> fits;
  for (const Device other : aie::internal::kAllDevices) {
    if (other == device) continue;
    Fit& best =
        fits.emplace_back(FitOf(script, WithFirstCoreRow(Array::Usual(other), first_core_row)));
    for (const aie::internal::DeviceRow& row : aie::internal::kDeviceTable) {
      if (row.generation != other || !row.is_chip()) continue;
      const Fit fit = FitOf(script, WithFirstCoreRow(row.array(), first_core_row));
      if (fit.rank() > best.rank()) best = fit;
    }
  }
  return fits;
}

}  // namespace

std::string_view NameOf(DeviceSource source) {
  constexpr std::string_view kNames[] = {"option", "comment", "registers", "result", "assumed"};
  return kNames[static_cast<size_t>(source)];
}

Array WithFirstCoreRow(Array array, std::optional<int> first_core_row) {
  const int row = first_core_row.value_or(array.first_core_row);
  array.rows += row - std::exchange(array.first_core_row, row);
  return array;
}

DeviceChoice ChooseDevice(const Script& script, std::optional<Array> given,
                          std::optional<int> first_core_row) {
  DeviceChoice choice = {
      given.value_or(WithFirstCoreRow(script.array.value_or(Array()), first_core_row))};
  if (given || script.array) choice.source = given ? DeviceSource::kOption : DeviceSource::kComment;
  const bool is_stated = choice.source != DeviceSource::kAssumed;
  const Fit own = FitOf(script, choice.array);
  if (is_stated && own.stray_reads == 0 && own.counter_reads > 0) return choice;

  const std::vector<Fit> others =
      FitsBesides(choice.array.device, script, is_stated ? std::nullopt : first_core_row);
  // Of equals, the newest wins.
  const Fit& other = *std::ranges::max_element(others.rbegin(), others.rend(), {}, &Fit::rank);
  if (is_stated) {
    if (other.counter_reads > own.counter_reads && other.sound_reads > own.sound_reads) {
      choice.doubt =
          absl::StrCat("the script's registers are those of ", aie::NameOf(other.array.device),
                       ", not of ", aie::NameOf(choice.array.device));
    }
  } else if (own.stray_reads > 0 && own.counter_reads + other.counter_reads == 0) {
    choice.doubt =
        "no device that pmukit knows has counters at the registers that the script reads; those of "
        "aie4's memory tiles, for one, are not public";
  } else if (own.score() > other.score()) {
    choice.source = DeviceSource::kRegisters;
  } else if (own.score() < other.score()) {
    choice = {other.array, DeviceSource::kRegisters};
    for (const Fit& fit : others) {
      if (&fit != &other && fit.rank() == other.rank()) choice.rivals.push_back(fit.array);
    }
  }
  return choice;
}

std::string CandidatesOf(const DeviceChoice& choice) {
  std::string names(aie::NameOf(choice.array));
  for (const Array& rival : choice.rivals) absl::StrAppend(&names, " and ", aie::NameOf(rival));
  return names;
}

std::optional<Device> DeviceWithCountersOf(const Metadata& metadata) {
  const auto has_all = [&](Device device) {
    return std::ranges::all_of(metadata, [&](const auto& file) {
      return std::ranges::all_of(file.second, [&](const Label& label) {
        return label.counter.index < aie::internal::FactsOf(device, label.counter.module).counters;
      });
    });
  };
  if (has_all(Array().device)) return Array().device;
  const auto* const device = std::ranges::find_if(aie::internal::kAllDevices, has_all);
  return device == aie::internal::kAllDevices.end() ? std::nullopt : std::optional(*device);
}

}  // namespace pmukit::aie::ct::internal
