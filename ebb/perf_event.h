#ifndef PMUKIT_EBB_PERF_EVENT_H_
#define PMUKIT_EBB_PERF_EVENT_H_

#include <linux/perf_event.h>

#include "pmukit/ebb/event.h"

namespace pmukit::ebb {

// For perf_event_open, with pid 0, cpu -1 and PERF_FLAG_FD_CLOEXEC. The event must have its EBB bit
// and counter, as those of a plan do. The period is no part of it: the program loads that itself.
inline perf_event_attr ToAttr(Event event, bool leader, Exclude exclude = kAllButUser) {
  perf_event_attr attr = {};
  attr.type = PERF_TYPE_RAW;
  attr.size = sizeof(attr);
  attr.config = event.code;
  attr.config1 = event.config1;
  attr.disabled = attr.pinned = attr.exclusive = leader;
  attr.exclude_user = exclude.user;
  attr.exclude_kernel = exclude.kernel;
  attr.exclude_hv = exclude.hypervisor;
  attr.exclude_idle = exclude.idle;
  return attr;
}

}  // namespace pmukit::ebb

#endif  // PMUKIT_EBB_PERF_EVENT_H_
