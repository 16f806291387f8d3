#ifndef PMUKIT_CELL_SIGNAL_H_
#define PMUKIT_CELL_SIGNAL_H_

#include <cstdint>
#include <span>
#include <string_view>

#include "pmukit/cell/misnomers.h"

namespace pmukit::cell {

struct Signal {
  enum class Counts : uint8_t { kEdges, kCycles, kEither };

  // OProfile's or else libpfm's, or a right one where that is wrong. Several signals can have one
  // name.
  constexpr std::string_view name() const {
    return internal::RightName(number, oprofile_name.empty() ? libpfm_name : oprofile_name);
  }

  uint32_t number;
  Counts counts;
  std::string_view oprofile_name;  // Empty if OProfile lacks the signal.
  std::string_view libpfm_name;    // Likewise.
  std::string_view description;
};

// By number.
std::span<const Signal> AllSignals();

// Null if there is none.
const Signal* FindSignal(uint32_t number);

// The same signal of PPU thread 1. Any other number stays as it is.
uint32_t OnThread1(uint32_t number);

// "edges", "cycles" or "either".
std::string_view NameOf(Signal::Counts counts);

}  // namespace pmukit::cell

#endif  // PMUKIT_CELL_SIGNAL_H_
