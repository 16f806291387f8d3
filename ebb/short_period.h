#ifndef PMUKIT_EBB_SHORT_PERIOD_H_
#define PMUKIT_EBB_SHORT_PERIOD_H_

#include <cstdint>
#include <optional>
#include <string>

#include "absl/strings/str_cat.h"
#include "pmukit/ebb/event.h"
#include "pmukit/ebb/period.h"
#include "pmukit/ebb/registers.h"

namespace pmukit::ebb::internal {

// Any shorter, and the handler's last instructions could use up the period, starving the program.
inline constexpr uint32_t kShortestFastPeriod = 1000;

// Whether the runtime refuses this period. The event must name its counter.
constexpr bool IsTooShort(Event event, std::optional<Period> period) {
  const EventCode code(event.code);
  const uint32_t selector = code.Get<"Selector">();
  const uint32_t pmc = code.Get<"Pmc">();
  const bool cycles = selector == 0x1e || (selector == 0xf0 && pmc == 1) ||
                      (selector == 0xf4 && (pmc == 2 || pmc == 6));
  const bool instructions =
      selector == 0x02 || (selector == 0xfe && pmc == 1) || (selector == 0xfa && pmc >= 4);
  return period && period->events() < kShortestFastPeriod && code.Get<"Unit">() == 0 &&
         !code.Get<"Marked">() && (cycles || instructions);
}

// The words that follow the name of such an event.
inline std::string WhyTooShort() {
  return absl::StrCat("counts cycles or instructions, so a period below ", kShortestFastPeriod,
                      " would leave the program no time to run");
}

}  // namespace pmukit::ebb::internal

#endif  // PMUKIT_EBB_SHORT_PERIOD_H_
