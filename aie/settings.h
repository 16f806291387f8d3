#ifndef PMUKIT_AIE_SETTINGS_H_
#define PMUKIT_AIE_SETTINGS_H_

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "pmukit/aie/device.h"
#include "pmukit/aie/plan.h"
#include "pmukit/common/io/input.h"

namespace pmukit::aie {

struct Settings {
  std::vector<Selection> selections;
  std::vector<std::string> warnings;  // Among them, what cannot be planned and is left out.
  bool reaches_all_columns = false;   // So the plan depends on the array's width.
};

// What an xrt.ini asks the aie_dtrace and aie_profile plugins to count on this array. If it has
// profile_runs, `run` picks one of them, from 1; by default the first, with a warning.
absl::StatusOr<Settings> ReadXrtIni(Input input, const Array& array,
                                    std::optional<size_t> run = {});

}  // namespace pmukit::aie

#endif  // PMUKIT_AIE_SETTINGS_H_
