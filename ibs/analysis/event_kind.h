#ifndef PMUKIT_IBS_ANALYSIS_EVENT_KIND_H_
#define PMUKIT_IBS_ANALYSIS_EVENT_KIND_H_

#include <optional>
#include <string>

#include "pmukit/ibs/capture.h"

namespace pmukit::ibs::internal {

// What an event's periods count. Those of two kinds are never added.
struct EventKind {
  std::string key;            // Equal for the same event in any capture, however it was spelt.
  std::string name;           // As the user gave it.
  std::string modes = {};     // Such as " in user code".
  std::string setting = {};   // With all that chooses its samples, for people.
  bool follows_time = false;  // It counts cycles or nanoseconds, so slow code has more samples.
  bool times_loads = false;
  double most_per_ns = 0;  // One CPU counts no faster.
};

// The event's name, or its number if the capture has none.
std::string NameOf(const perfdata::Event& event);

// `pmu` is empty unless IBS serves it.
EventKind KindOf(const perfdata::Header& header, const perfdata::Event& event,
                 std::optional<Pmu> pmu);

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_ANALYSIS_EVENT_KIND_H_
