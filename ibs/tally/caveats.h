#ifndef PMUKIT_IBS_TALLY_CAVEATS_H_
#define PMUKIT_IBS_TALLY_CAVEATS_H_

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "pmukit/ibs/profile/facts.h"
#include "pmukit/ibs/profile/query.h"

namespace pmukit::ibs::internal {

// Counts the samples that say less, or something else, than their view's figures suggest.
class CaveatCounts {
 public:
  void Add(std::span<const Facts> all_facts);
  void Merge(const CaveatCounts& other);

  // Those that bear on the queries.
  std::vector<std::string> Notes(std::span<const Query> queries) const;

 private:
  std::array<uint64_t, kCaveatCount> counts_ = {};
};

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_TALLY_CAVEATS_H_
