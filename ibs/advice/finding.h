#ifndef PMUKIT_IBS_ADVICE_FINDING_H_
#define PMUKIT_IBS_ADVICE_FINDING_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "pmukit/ibs/profile/data_site.h"
#include "pmukit/ibs/profile/site.h"

namespace pmukit::ibs {

// What `ibs advise` finds, as plain values. Their names live as long as the Analysis.

struct Remedy {
  std::string_view kind;  // Such as "prefetch"; see docs/ibs-advice.md.
  std::string message;    // For people.
};

// One thing that is worth changing.
struct Finding {
  // The speed-up of the whole run if this waiting vanished. There is none without a clock.
  std::optional<double> ceiling = {};
  std::optional<double> time_share = {};
  std::optional<double> latency_share = {};  // Without a clock: of all the latency that IBS saw.

  std::string_view pattern = {};  // "chain", "indirect", "stride", "contention" or "stream".
  // Of the instruction that waited most.
  const Function* function = nullptr;
  std::string line = {};  // "FILE:LINE" in the user's own code. Empty if it is not known.
  DataNames data = {};
  uint64_t fingerprint = 0;  // Of its type, as in a TypeLayout.

  std::string evidence = {};
  std::vector<Remedy> remedies = {};  // The best first. There is at least one.
};

struct Advice {
  std::string verdict;                    // In a sentence or two.
  std::optional<double> time_share = {};  // Of all waiting for memory.
  std::vector<Finding> findings = {};     // The costliest first.
};

}  // namespace pmukit::ibs

#endif  // PMUKIT_IBS_ADVICE_FINDING_H_
