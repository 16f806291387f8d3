#include "pmukit/aie/family.h"

#include <algorithm>
#include <array>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "pmukit/aie/registers.h"
#include "pmukit/aie/trace_layouts.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/common/text/names.h"

namespace pmukit::aie {
namespace {

using internal::DeviceRow;
using internal::kDeviceTable;

constexpr auto kGenerations = [] {
  std::array<GenerationName, internal::kAllDevices.size()> generations = {};
  for (const Device device : internal::kAllDevices) {
    const DeviceRow& row = internal::RowOf(device);
    const std::string_view alias =
        row.names.substr(std::min(row.name().size() + 1, row.names.size()));
    generations[static_cast<size_t>(row.generation)] = {row.name(), row.meaning, alias};
  }
  return generations;
}();

template <typename Visit>
constexpr void ForEachName(const Visit& visit) {
  for (const DeviceRow& row : kDeviceTable) {
    for (size_t start = 0, end = 0; start < row.names.size(); start = end + 1) {
      end = std::min(row.names.find(' ', start), row.names.size());
      visit(row, row.names.substr(start, end - start));
    }
  }
}

constexpr auto kChipNames = [] {
  constexpr size_t kCount = [] {
    size_t count = 0;
    ForEachName([&](const DeviceRow& row, std::string_view) { count += row.is_chip() ? 1 : 0; });
    return count;
  }();
  std::array<OtherName, kCount> names = {};
  size_t count = 0;
  ForEachName([&](const DeviceRow& row, std::string_view name) {
    if (row.is_chip()) names[count++] = {name, static_cast<int>(row.generation)};
  });
  return names;
}();

constexpr Register kRegisters[] = {
    internal::kAddress.description(),
    internal::kPortSelect.description(),
    internal::kCounterControl.description(),
    internal::kNarrowCounterControl.description(),
    internal::kCounterReset.description(),
    internal::kChannelSelectLayout.description(),
    internal::kComboInputs.description(),
    internal::kComboControl.description(),
    internal::kPcEvent.description(),
    internal::kBroadcast.description(),
    internal::kBroadcastBlock.description(),
    // Of tracing.
    trace::internal::kControl0.description(),
    trace::internal::kControl1.description(),
    trace::internal::kStatus.description(),
    trace::internal::kEvents.description(),
    trace::internal::kPacketHeader.description(),
    trace::internal::kTimerControl.description(),
    trace::internal::kEventGenerate.description(),
    trace::internal::kWideBroadcast.description(),
    trace::internal::kEdgeControl.description(),
};

constexpr RegisterFamily kFamily = {"aie", kGenerations, static_cast<int>(Device::kAie2ps),
                                    kRegisters, kChipNames};

}  // namespace

const RegisterFamily& Family() { return kFamily; }

std::string_view NameOf(Device device) { return internal::RowOf(device).name(); }
std::string_view NameOf(const Array& array) { return internal::RowOf(array).name(); }

absl::StatusOr<Device> ParseDevice(std::string_view name) {
  PMUKIT_ASSIGN_OR_RETURN(const Array array, FindArray(name));
  return array.device;
}

absl::StatusOr<Array> FindArray(std::string_view name) {
  constexpr size_t kLongestCompared = 100;
  std::vector<std::string> names;
  std::vector<const DeviceRow*> rows;
  ForEachName([&](const DeviceRow& row, std::string_view one) {
    names.emplace_back(one);
    rows.push_back(&row);
  });
  PMUKIT_ASSIGN_OR_RETURN(
      const size_t index,
      pmukit::internal::FindName("device", name.substr(0, kLongestCompared), names));
  return rows[index]->array();
}

std::optional<Array> internal::ArrayOfGeneration(double number) {
  for (const DeviceRow& row : kDeviceTable) {
    if (number != 0 && std::ranges::count(row.amd_numbers, number) > 0) return row.array();
  }
  return std::nullopt;
}

std::string internal::DeviceNames() {
  return absl::StrJoin(kDeviceTable, ", ",
                       [](std::string* out, const DeviceRow& row) { out->append(row.name()); });
}

std::string internal::AssumedClockWarning(double clock_mhz) {
  return absl::StrCat("a clock of ", clock_mhz, " MHz is assumed; --clock-mhz gives the real one");
}

}  // namespace pmukit::aie
