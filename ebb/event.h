#ifndef PMUKIT_EBB_EVENT_H_
#define PMUKIT_EBB_EVENT_H_

#include <cstdint>

#include "pmukit/ebb/period.h"

namespace pmukit::ebb {

// A raw event, as perf_event_attr holds it.
struct Event {
  uint64_t code = 0;
  uint64_t config1 = 0;  // POWER10's threshold.

  friend constexpr bool operator==(const Event&, const Event&) = default;
};

// An event to sample, or without a period, only to count.
struct Counter {
  Event event;
  PeriodOrNone period = {};

  friend constexpr bool operator==(const Counter&, const Counter&) = default;
};

// Where nothing is counted.
struct Exclude {
  bool user = false;
  bool kernel = false;
  bool hypervisor = false;
  bool idle = false;

  friend constexpr bool operator==(const Exclude&, const Exclude&) = default;
};

inline constexpr Exclude kAllButUser = {.kernel = true, .hypervisor = true, .idle = true};

}  // namespace pmukit::ebb

#endif  // PMUKIT_EBB_EVENT_H_
