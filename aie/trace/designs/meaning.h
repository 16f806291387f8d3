#ifndef PMUKIT_AIE_TRACE_DESIGNS_MEANING_H_
#define PMUKIT_AIE_TRACE_DESIGNS_MEANING_H_

#include <optional>
#include <string>

#include "pmukit/aie/trace/decoding/design.h"
#include "pmukit/aie/trace/designs/configuration.h"

// Follows an event through ports, channels, broadcasts, edges and combos to what it stands for.
namespace pmukit::aie::trace::internal {

struct Meaning {
  TracedEvent event;
  // What the event depends on and the design does not set, in words. Empty if there is nothing.
  std::string flaw = {};
  Finding::Severity severity = Finding::Severity::kError;
  bool never_fires = false;
};

Meaning MeaningOf(const Configuration& configuration, Site site, int event);

// The line, if the event is a broadcast.
std::optional<int> BroadcastLineOf(Device device, Module module, int event);

UnitSetup SetupAt(const Configuration& configuration, Site site);

}  // namespace pmukit::aie::trace::internal

#endif  // PMUKIT_AIE_TRACE_DESIGNS_MEANING_H_
