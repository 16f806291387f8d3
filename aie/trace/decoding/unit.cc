#include "pmukit/aie/trace/decoding/unit.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "pmukit/aie/trace/decoding/wording.h"

namespace pmukit::aie::trace {

uint8_t Unit::MaskOf(std::initializer_list<Signal> signals) const {
  uint8_t mask = 0;
  for (int position = 0; position < kPositions; ++position) {
    const TracedEvent* const event = EventAt(position);
    if (event != nullptr && std::ranges::count(signals, event->signal) > 0) mask |= 1 << position;
  }
  return mask;
}

uint8_t Unit::StallMask() const {
  return MaskOf({Signal::kMemoryStall, Signal::kStreamStall, Signal::kCascadeStall,
                 Signal::kLockStall, Signal::kGroupStall});
}

std::string Unit::LabelOf(int position) const {
  const TracedEvent* const event = EventAt(position);
  return event != nullptr ? event->name : absl::StrCat("position ", position);
}

std::string NameOf(const Unit& unit) {
  return internal::InSlice(internal::UnitName(unit.tile, unit.module), unit.slice_name);
}

std::string NameOf(const UnitSetup& setup) {
  return internal::InSlice(internal::UnitName(setup.tile, setup.module, setup.unplaced),
                           setup.slice);
}

std::string_view NameOf(Mode mode) { return internal::kModes[static_cast<size_t>(mode)].name; }

}  // namespace pmukit::aie::trace
