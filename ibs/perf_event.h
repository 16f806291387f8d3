#ifndef PMUKIT_IBS_PERF_EVENT_H_
#define PMUKIT_IBS_PERF_EVENT_H_

#include <linux/perf_event.h>

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "pmukit/ibs/config.h"
#include "pmukit/ibs/generation.h"

// A Config in the terms of Linux perf.
namespace pmukit::ibs {

// For perf_event_open: raw samples with their IP, thread, time, CPU and period. The event starts
// disabled. `pmu_type` is the number in /sys/bus/event_source/devices/ibs_op/type (or ibs_fetch).
perf_event_attr ToAttr(const Config& config, uint32_t pmu_type);

// The inverse: what an event of the given PMU samples. Its period is 0 if it has a frequency.
Request ExplainAttr(const perf_event_attr& attr, Pmu pmu);

// The same with swfilt, which Pack leaves out for Zen 6. Before 7.1, Linux ignores that CPU's own
// filter, and so refuses exclude_user and exclude_kernel without it.
Config WithSoftwareFilter(Config config);

// The request's options as perf's event terms, such as "ldlat=256".
std::vector<std::string> PerfTerms(const Request& request);

// For perf's -e, such as "ibs_op/cnt_ctl=1/".
std::string PerfEventName(const Config& config);

// A command that records the whole machine for ten seconds.
std::string PerfRecordCommand(const Config& config);

absl::Status ToStatus(const Refusal& refusal);

}  // namespace pmukit::ibs

#endif  // PMUKIT_IBS_PERF_EVENT_H_
