#ifndef PMUKIT_AIE_RESULTS_PROFILE_RUN_H_
#define PMUKIT_AIE_RESULTS_PROFILE_RUN_H_

#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "pmukit/aie/device.h"
#include "pmukit/aie/results/layout.h"
#include "pmukit/aie/results/profile_file.h"
#include "pmukit/aie/results/run.h"

// What the counters of an aie_profile file measure, and when.
namespace pmukit::aie::results::internal {

struct ProfileRun {
  std::vector<std::unique_ptr<std::vector<Slot>>> slots;  // The series point to these.
  // Each holds counters of one tile that were polled together. With one sample, it has no time.
  std::vector<Series> series;
  std::vector<std::string> warnings;  // Only their causes.
};

// Its error is only the cause.
absl::StatusOr<ProfileRun> RunOf(const ProfileFile& file, const Array& array, double clock_mhz);

}  // namespace pmukit::aie::results::internal

#endif  // PMUKIT_AIE_RESULTS_PROFILE_RUN_H_
