#ifndef PMUKIT_EBB_ALTERNATIVES_H_
#define PMUKIT_EBB_ALTERNATIVES_H_

#include <cstdint>
#include <optional>

#include "absl/container/inlined_vector.h"
#include "pmukit/ebb/cpu.h"
#include "pmukit/ebb/event.h"

namespace pmukit::ebb::internal {

using Alternatives = absl::InlinedVector<Event, 3>;

// `event` itself, and then the codes that count the same on other counters, best first. They keep
// its config1 and its EBB and branch history bits. As in Linux, a code with any further setting,
// such as a threshold, has no others.
Alternatives AlternativesOf(Cpu cpu, Event event);

// The code that a plan took in place of `asked`, without the EBB bit. Empty if the plan only added
// that bit and a counter.
std::optional<uint64_t> AlternativeTaken(Event asked, Event planned);

}  // namespace pmukit::ebb::internal

#endif  // PMUKIT_EBB_ALTERNATIVES_H_
