#include "pmukit/aie/results/origin.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "pmukit/aie/family.h"
#include "pmukit/aie/results/profile_file.h"
#include "pmukit/common/base/status_macros.h"

namespace pmukit::aie::results::internal {
namespace {

using ct::internal::DeviceSource;

ct::internal::DeviceChoice ChoiceOf(const Origin::Given& given, const ct::Script* script) {
  if (script != nullptr) {
    auto choice = ct::internal::ChooseDevice(*script, given.array, given.first_core_row);
    if (!choice.doubt.empty()) choice.doubt = absl::StrCat(script->name, ": ", choice.doubt);
    return choice;
  }
  if (given.array) return {*given.array, DeviceSource::kOption};
  return {ct::internal::WithFirstCoreRow({}, given.first_core_row)};
}

}  // namespace

Origin::Origin(const Given& given, const ct::Script* script)
    : choice_(ChoiceOf(given, script)),
      first_core_row_(given.first_core_row),
      clock_mhz_(given.clock_mhz),
      has_given_clock_(given.clock_mhz.has_value()),
      has_script_(script != nullptr) {}

absl::Status Origin::AdoptArray(const TextFile& file, const Array& array, Warnings& warnings) {
  const bool is_guessed = choice_.source == DeviceSource::kAssumed || !choice_.rivals.empty();
  const bool confirms =
      (array.device == device() && is_guessed) ||
      (!is_settled_ && std::ranges::count(choice_.rivals, array.device, &Array::device) != 0);
  if (device_is_open() || confirms) {
    choice_ = {ct::internal::WithFirstCoreRow(array, first_core_row_), DeviceSource::kResult};
  }
  if (array.device == device()) return absl::OkStatus();
  const std::string claim = absl::StrCat(file.name(), ": it is of ", aie::NameOf(array.device));
  if (!device_is_given()) {
    return absl::InvalidArgumentError(
        absl::StrCat(claim, ", but the script or an earlier result is of ", aie::NameOf(device())));
  }
  warnings.push_back(absl::StrCat(claim, ", but is read as of ", aie::NameOf(device())));
  return absl::OkStatus();
}

absl::Status Origin::AdoptCounters(const TextFile& file, const ct::Metadata& metadata,
                                   Warnings& warnings) {
  const std::optional<Device> own = ct::internal::DeviceWithCountersOf(metadata);
  if (own == device() || device_is_given()) return absl::OkStatus();
  if (!own) {
    return file.Error(
        1, "no device that pmukit knows has the counters of this metadata; give --device");
  }
  if (device_is_open()) return AdoptArray(file, Array::Usual(*own), warnings);
  return absl::InvalidArgumentError(
      absl::StrCat(file.name(), ": by its own metadata it would be read as of ", aie::NameOf(*own),
                   ", but the script or an earlier result is of ", aie::NameOf(device()),
                   "; report it alone, or give --device"));
}

absl::Status Origin::AdoptProfile(const TextFile& file, const ProfileFile& profile,
                                  Warnings& warnings) {
  if (const std::optional<Array> array =
          aie::internal::ArrayOfGeneration(profile.generation.value_or(0))) {
    PMUKIT_RETURN_IF_ERROR(AdoptArray(file, *array, warnings));
  } else if (profile.generation && !device_is_given()) {
    return file.Error(1, absl::StrCat("the hardware generation ", *profile.generation,
                                      " is not known; give --device"));
  } else if (device_is_open()) {
    // The plugin began to record the generation when there came a second.
    choice_.array = Array::Usual(Device::kAie1);
  }
  if (has_given_clock_) return absl::OkStatus();
  if (profile.clock_mhz) return AdoptClock(file, *profile.clock_mhz);
  warnings.push_back(absl::StrCat(file.name(), ": it records no clock, so ", clock_mhz(),
                                  " MHz is assumed; give --clock-mhz"));
  return absl::OkStatus();
}

absl::Status Origin::AdoptClock(const TextFile& file, double clock_mhz) {
  if (is_settled_ && clock_mhz != this->clock_mhz()) {
    return absl::InvalidArgumentError(absl::StrCat(file.name(), ": its clock is ", clock_mhz,
                                                   " MHz, but that of an earlier result is ",
                                                   this->clock_mhz()));
  }
  clock_mhz_ = clock_mhz;
  return absl::OkStatus();
}

absl::Status Origin::Settle(Warnings& warnings) {
  if (is_settled_) return absl::OkStatus();
  if (!choice_.rivals.empty()) {
    const std::string tie =
        absl::StrCat("the script's registers fit ", CandidatesOf(choice_), " equally");
    const auto has_other_rates = [&](const Array& rival) {
      return (clock_is_assumed() && aie::internal::RowOf(rival).clock_mhz != clock_mhz()) ||
             aie::internal::FactsOf(rival.device).stream_bytes !=
                 aie::internal::FactsOf(device()).stream_bytes;
    };
    if (std::ranges::any_of(choice_.rivals, has_other_rates))
      return absl::InvalidArgumentError(tie + ", and their rates differ; give --device");
    warnings.push_back(tie + ", but the figures are the same for each");
  }
  is_settled_ = true;
  if (choice_.source == DeviceSource::kAssumed) {
    warnings.push_back(absl::StrCat("nothing says which device this is of, so ",
                                    aie::NameOf(device()), " is assumed; give --device"));
  }
  if (device() == Device::kAie4 && clock_is_assumed()) {
    warnings.push_back(absl::StrCat("the clock of aie4 is not public, so ", clock_mhz(),
                                    " MHz is assumed; give --clock-mhz"));
  }
  return absl::OkStatus();
}

}  // namespace pmukit::aie::results::internal
