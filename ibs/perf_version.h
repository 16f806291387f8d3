#ifndef PMUKIT_IBS_PERF_VERSION_H_
#define PMUKIT_IBS_PERF_VERSION_H_

#include <cstdint>

namespace pmukit::ibs {

// The versions of perf whose IBS text differs.
enum class PerfVersion : uint8_t {
  kLinux6Dot1,
  kLinux6Dot12,  // Rewords the data sources.
  kYear2026,     // Adds the fields of Zen 5 and Zen 6, and hides more stale ones.
};

}  // namespace pmukit::ibs

#endif  // PMUKIT_IBS_PERF_VERSION_H_
