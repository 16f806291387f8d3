#ifndef PMUKIT_IBS_SUMMARY_H_
#define PMUKIT_IBS_SUMMARY_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "pmukit/ibs/capture.h"
#include "pmukit/ibs/generation.h"
#include "pmukit/ibs/registers.h"

namespace pmukit::ibs {

struct EventSummary {
  std::optional<Pmu> pmu;  // Empty unless the event is known to be IBS.
  uint64_t samples = 0;
};

struct Summary {
  uint64_t samples = 0;  // Of all events, IBS or not.
  uint64_t op_samples = 0;
  uint64_t fetch_samples = 0;
  uint64_t raw_samples = 0;          // The op and fetch samples that hold IBS registers.
  uint64_t lost = 0;                 // Records that the kernel had to drop.
  std::vector<EventSummary> events;  // As in the capture's header.

  // Of the samples, in nanoseconds.
  std::optional<uint64_t> first_time;
  std::optional<uint64_t> last_time;

  std::optional<Generation> generation;  // Empty unless the CPU id or the caps word settles it.
  std::optional<Caps> caps;              // Of the first raw sample.
};

// Reads the whole capture, which need not hold IBS samples. It is fastest in file order.
absl::StatusOr<Summary> Summarize(Capture& capture);

}  // namespace pmukit::ibs

#endif  // PMUKIT_IBS_SUMMARY_H_
