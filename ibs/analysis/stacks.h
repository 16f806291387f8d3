#ifndef PMUKIT_IBS_ANALYSIS_STACKS_H_
#define PMUKIT_IBS_ANALYSIS_STACKS_H_

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "pmukit/ibs/analysis/export.h"
#include "pmukit/ibs/symbols/site.h"

namespace pmukit::ibs::internal {

struct Stack {
  const std::string* thread_name;
  std::vector<const Site*> sites;        // From the innermost.
  std::array<uint64_t, 2> weights = {};  // By StackWeight.
};

// A profile.proto message. pprof reads it without gzip too.
std::string PprofProfile(std::span<const Stack> stacks, StackWeight shown);

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_ANALYSIS_STACKS_H_
