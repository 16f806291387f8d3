#ifndef PMUKIT_EBB_GENERIC_EVENTS_H_
#define PMUKIT_EBB_GENERIC_EVENTS_H_

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "pmukit/ebb/cpu.h"

namespace pmukit::ebb::internal {

// An event under the name that perf has for it on every processor.
struct GenericEvent {
  std::string_view name;
  uint64_t power8 = 0;  // 0 where Linux gives the name no code.
  uint64_t power9 = 0;
  uint64_t power10 = 0;
  std::string_view description;

  constexpr uint64_t code(Cpu cpu) const {
    return cpu == Cpu::kPower8 ? power8 : cpu == Cpu::kPower9 ? power9 : power10;
  }
};

std::span<const GenericEvent> GenericEvents();

// The usual spelling of one of perf's generic names, such as "LLC-load-misses" for "llc-misses",
// whether or not a POWER has the event. Empty for any other text.
std::optional<std::string> GenericName(std::string_view text);

}  // namespace pmukit::ebb::internal

#endif  // PMUKIT_EBB_GENERIC_EVENTS_H_
