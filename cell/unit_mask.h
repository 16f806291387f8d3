#ifndef PMUKIT_CELL_UNIT_MASK_H_
#define PMUKIT_CELL_UNIT_MASK_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "pmukit/cell/run.h"

// The third field of a spec: OProfile's number, or words such as "spe3,negative".
namespace pmukit::cell::internal {

struct MaskChoice {
  std::string word;
  uint32_t bits;  // In a number.
  std::string meaning;
};

// Everything that makes sense for the signal. A number has one choice of each kind.
std::vector<MaskChoice> MaskChoicesOf(uint32_t signal);

// What OProfile has, or would have, as the default.
uint32_t DefaultMaskOf(uint32_t signal);

// The event's signal is set. The error is only the cause.
absl::Status ApplyMask(std::string_view text, Event& event);

}  // namespace pmukit::cell::internal

#endif  // PMUKIT_CELL_UNIT_MASK_H_
