#ifndef PMUKIT_IBS_PROFILE_COVERAGE_H_
#define PMUKIT_IBS_PROFILE_COVERAGE_H_

#include <array>
#include <cstddef>
#include <cstdint>

#include "pmukit/ibs/profile/data_site.h"
#include "pmukit/ibs/profile/tally.h"

namespace pmukit::ibs::internal {

// Some of a view's samples, and their part of what it ranks by.
struct Portion {
  void operator+=(const Portion& other) {
    samples += other.samples;
    cost += other.cost;
  }

  uint64_t samples = 0;
  Weight cost = 0;
};

// Which of a view's samples have names for their data.
struct Coverage {
  void Add(const DataSite& site, const Portion& portion) {
    by_attribution[static_cast<size_t>(site.attribution)] += portion;
    if (site.variable != nullptr) with_variable += portion;
    if (site.mapping != nullptr) with_mapping += portion;
  }

  void Merge(const Coverage& other) {
    for (size_t i = 0; i < kAttributionCount; ++i) by_attribution[i] += other.by_attribution[i];
    with_variable += other.with_variable;
    with_mapping += other.with_mapping;
  }

  std::array<Portion, kAttributionCount> by_attribution;
  Portion with_variable;
  Portion with_mapping;
};

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_PROFILE_COVERAGE_H_
