#ifndef PMUKIT_IBS_LAYOUT_ADVISOR_H_
#define PMUKIT_IBS_LAYOUT_ADVISOR_H_

#include <cstdint>
#include <vector>

#include "pmukit/ibs/layout/struct_model.h"
#include "pmukit/ibs/layout/type_layout.h"

namespace pmukit::ibs::internal {

// A type with fewer gets no advice.
inline constexpr uint64_t kFewestSamples = 30;

struct Verdict {
  std::vector<Heat> heats;  // By field.
  LayoutCost cost;
  std::vector<LayoutAdvice> advice;  // Either one kNone or kKeep, or changes to make in turn.
};

Verdict Advise(const StructShape& shape, const StructUse& use);

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_LAYOUT_ADVISOR_H_
