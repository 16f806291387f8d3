#ifndef PMUKIT_AIE_SETTINGS_H_
#define PMUKIT_AIE_SETTINGS_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "pmukit/aie/device.h"
#include "pmukit/aie/plan.h"
#include "pmukit/common/io/input.h"

namespace pmukit::aie {

struct Settings {
  std::vector<Selection> selections;
  std::vector<std::string> warnings;
};

// What an xrt.ini asks the aie_dtrace and aie_profile plugins to count on this array.
absl::StatusOr<Settings> ReadXrtIni(Input input, const Array& array);

}  // namespace pmukit::aie

#endif  // PMUKIT_AIE_SETTINGS_H_
