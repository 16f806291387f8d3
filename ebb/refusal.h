#ifndef PMUKIT_EBB_REFUSAL_H_
#define PMUKIT_EBB_REFUSAL_H_

#include <span>
#include <string>

#include "absl/status/status.h"
#include "pmukit/ebb/cpu.h"
#include "pmukit/ebb/event.h"
#include "pmukit/ebb/group.h"

namespace pmukit::ebb {

// Says which event breaks which rule. It numbers the events from 1.
absl::Status ToStatus(const Refusal& refusal, Cpu cpu, std::span<const Event> events);

// "CODE" or "CODE/CONFIG1".
std::string ToString(Event event);

namespace internal {

// What follows the event's name in a sentence; `other` names the event that it clashes with.
std::string Reason(Refusal::Rule rule, Cpu cpu, Event event, const std::string& other);

}  // namespace internal
}  // namespace pmukit::ebb

#endif  // PMUKIT_EBB_REFUSAL_H_
