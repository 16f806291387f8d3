#ifndef PMUKIT_TOOLS_CLI_PLAN_FACTS_H_
#define PMUKIT_TOOLS_CLI_PLAN_FACTS_H_

#include <cstddef>

#include "pmukit/common/document/document.h"

namespace pmukit::cli {

// Says whether a plan of `parts` runs or groups could have fewer.
inline void AddLowerBound(size_t parts, size_t lower_bound, internal::Document& document) {
  const bool proved = lower_bound == parts;
  document.facts.push_back({"proved_fewest", "Proved fewest", proved});
  document.facts.push_back({"lower_bound", proved ? "" : "Needs at least", lower_bound});
}

}  // namespace pmukit::cli

#endif  // PMUKIT_TOOLS_CLI_PLAN_FACTS_H_
