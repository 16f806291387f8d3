#include "pmukit/aie/trace/decoding/arrays.h"

#include "absl/strings/str_cat.h"
#include "pmukit/aie/family.h"
#include "pmukit/aie/trace/decoding/registers.h"
#include "pmukit/common/base/status_macros.h"

namespace pmukit::aie::trace {

absl::StatusOr<Array> ParseArray(std::string_view name) {
  PMUKIT_ASSIGN_OR_RETURN(const Array array, FindArray(name));
  PMUKIT_RETURN_IF_ERROR(internal::CheckArray(array));
  return array;
}

absl::Status internal::CheckArray(const Array& array) {
  if (!kTracedDevices.contains(array.device)) {
    return absl::InvalidArgumentError(
        absl::StrCat("the trace units of ", NameOf(array.device), " are not known"));
  }
  if (array.first_core_row == 1 || (array.first_core_row > 1 && array.device != Device::kAie1))
    return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrCat("the cores of ", NameOf(array.device),
                                                 " cannot begin in row ", array.first_core_row));
}

std::string_view internal::MlirNameOf(const Array& array) {
  for (const aie::internal::DeviceRow& row : aie::internal::kDeviceTable) {
    if (array.chip.empty() && row.is_chip() && row.generation == array.device &&
        row.first_core_row == array.first_core_row) {
      return row.name();
    }
  }
  return NameOf(array);
}

}  // namespace pmukit::aie::trace
