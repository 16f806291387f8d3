#ifndef PMUKIT_IBS_STREAM_EVENTS_H_
#define PMUKIT_IBS_STREAM_EVENTS_H_

#include <optional>
#include <string>

#include "pmukit/ibs/capture.h"
#include "pmukit/ibs/profile/event_kind.h"

namespace pmukit::ibs::internal {

// The event's name, or its number if the capture has none.
std::string NameOf(const perfdata::Event& event);

// `pmu` is empty unless IBS serves it.
EventKind KindOf(const perfdata::Header& header, const perfdata::Event& event,
                 std::optional<Pmu> pmu);

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_STREAM_EVENTS_H_
