#ifndef PMUKIT_AIE_CT_DEVICE_CHOICE_H_
#define PMUKIT_AIE_CT_DEVICE_CHOICE_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "pmukit/aie/ct/script.h"
#include "pmukit/aie/device.h"

// Which device a script is for.
namespace pmukit::aie::ct::internal {

enum class DeviceSource : uint8_t { kOption, kComment, kRegisters, kResult, kAssumed };

// Such as "registers".
std::string_view NameOf(DeviceSource source);

struct DeviceChoice {
  Array array = {};
  DeviceSource source = DeviceSource::kAssumed;
  // Not empty if the script's registers contradict the choice.
  std::string doubt = {};
  // If the registers chose it, the arrays of other generations that they fit as well.
  std::vector<Array> rivals = {};
};

// Takes `given`, else what the script's comment records, else the device whose registers explain
// most of the script, else AIE2PS. `first_core_row` replaces that of the last three.
DeviceChoice ChooseDevice(const Script& script, std::optional<Array> given,
                          std::optional<int> first_core_row = {});

// Such as "aie2p and aie2": the choice and its rivals.
std::string CandidatesOf(const DeviceChoice& choice);

// AIE2PS if it has all the counters that the metadata names, and otherwise a device that has.
std::optional<Device> DeviceWithCountersOf(const Metadata& metadata);

// The array with its cores moved to that row, if one is given.
Array WithFirstCoreRow(Array array, std::optional<int> first_core_row);

}  // namespace pmukit::aie::ct::internal

#endif  // PMUKIT_AIE_CT_DEVICE_CHOICE_H_
