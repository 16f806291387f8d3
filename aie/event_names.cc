#include "pmukit/aie/event_names.h"

#include <algorithm>
#include <array>
#include <vector>

#include "absl/base/call_once.h"
#include "absl/container/flat_hash_map.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "pmukit/aie/event_table.h"
#include "pmukit/aie/names.h"
#include "pmukit/aie/plain_events.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/common/text/names.h"

namespace pmukit::aie::internal {
namespace {

using event_table::EventRow;
using event_table::kRows;

std::string KeyOf(std::string_view name) {
  return absl::StrReplaceAll(absl::AsciiStrToUpper(name), {{"_", ""}, {"-", ""}, {".", ""}});
}

struct ModuleEvents {
  void Add(const EventRow& row) {
    if (row.names.empty()) return;
    size_t number = row.first;
    for (int time = 0; time < row.times; ++time) {
      for (const std::string_view name : absl::StrSplit(row.names, ' ')) {
        for (int each = 0; each < row.each; ++each, ++number) {
          names.resize(std::max(names.size(), number + 1));
          std::string whole = absl::StrReplaceAll(absl::StrCat(row.prefix, name),
                                                  {{"#", absl::StrCat(row.index, time + each)}});
          if (row.are_second_names) {
            numbers[KeyOf(whole)] = static_cast<int>(number);
          } else {
            names[number] = std::move(whole);
          }
        }
      }
    }
  }

  void Index(Device device, Module module) {
    for (size_t number = 0; number < names.size(); ++number) {
      if (!names[number].empty()) numbers[KeyOf(names[number])] = number;
    }
    for (size_t number = 0; number < names.size(); ++number) {
      std::string_view name = names[number];
      if (absl::ConsumePrefix(&name, "NOC0_") || absl::ConsumePrefix(&name, "STREAM_SWITCH_")) {
        numbers.try_emplace(KeyOf(name), number);
      }
      // These two mean their event only once a counter's plan has set it up.
      const std::optional<Signal> signal = PlainSignalOf(device, module, static_cast<int>(number));
      if (signal && signal != Signal::kTotal && signal != Signal::kDmaActivity) {
        numbers.try_emplace(KeyOf(NameOf(*signal)), number);
      }
    }
  }

  std::vector<std::string> names;  // By number.
  absl::flat_hash_map<std::string, int> numbers;
};

ModuleEvents MakeEvents(Device device, Module module) {
  ModuleEvents events;
  if (FactsOf(device, module).counters == 0) return events;
  events.Add({.names = event_table::kFirst});
  for (const EventRow& row : kRows[static_cast<size_t>(module)]) {
    if (row.devices.contains(device)) events.Add(row);
  }
  events.Index(device, module);
  return events;
}

// Each module's are made when they are first needed.
const ModuleEvents& EventsOf(Device device, Module module) {
  struct Lazy {
    absl::once_flag once;
    ModuleEvents events;
  };
  static auto* const kAll =
      new std::array<std::array<Lazy, std::size(kRows)>, kAllDevices.size()>();
  Lazy& lazy = (*kAll)[static_cast<size_t>(device)][static_cast<size_t>(module)];
  absl::call_once(lazy.once, [&] { lazy.events = MakeEvents(device, module); });
  return lazy.events;
}

}  // namespace

std::string_view EventName(Device device, Module module, int number) {
  const std::vector<std::string>& names = EventsOf(device, module).names;
  return number >= 0 && number < std::ssize(names) ? std::string_view(names[number]) : "";
}

std::optional<int> FindEvent(Device device, Module module, std::string_view name) {
  const auto& numbers = EventsOf(device, module).numbers;
  const auto found = numbers.find(KeyOf(name));
  return found == numbers.end() ? std::nullopt : std::optional(found->second);
}

absl::StatusOr<int> ParseEvent(Device device, Module module, std::string_view name) {
  constexpr size_t kLongestCompared = 100;
  if (const std::optional<int> number = FindEvent(device, module, name)) return *number;
  std::vector<std::string> names = EventsOf(device, module).names;
  std::erase(names, "");
  PMUKIT_ASSIGN_OR_RETURN(const size_t index,
                          pmukit::internal::FindName(absl::StrCat(NameOf(module), " event"),
                                                     name.substr(0, kLongestCompared), names));
  return *FindEvent(device, module, names[index]);
}

std::optional<Signal> SignalOfEvent(Device device, std::string_view name) {
  // AIE4's events have no names here, so those of the generation before it serve.
  if (device == Device::kAie4) device = Device::kAie2ps;
  for (const Module module :
       {Module::kCore, Module::kMemory, Module::kMemoryTile, Module::kInterface}) {
    const std::optional<int> number = FindEvent(device, module, name);
    const std::optional<Signal> signal =
        number ? PlainSignalOf(device, module, *number) : std::nullopt;
    if (signal && signal != Signal::kTotal) return signal;
  }
  return std::nullopt;
}

}  // namespace pmukit::aie::internal
