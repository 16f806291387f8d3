#ifndef PMUKIT_IBS_EXPORT_STACK_WEIGHTS_H_
#define PMUKIT_IBS_EXPORT_STACK_WEIGHTS_H_

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <string>

#include "pmukit/ibs/export/export.h"
#include "pmukit/ibs/profile/event_kind.h"
#include "pmukit/ibs/profile/stack_table.h"
#include "pmukit/ibs/profile/tally.h"

namespace pmukit::ibs::internal {

// All the samples of one event, which decide the unit of its stacks' weights.
class EventWeights {
 public:
  void AddPeriod(uint64_t period) {
    least_ = std::min(least_, period);
    most_ = std::max(most_, period);
  }
  // Only its kind and its periods.
  void Merge(const EventWeights& other) {
    kind = other.kind;
    for (const uint64_t period : {other.least_, other.most_}) AddPeriod(period);
  }
  void AddWeights(const StackWeights& more) {
    for (size_t i = 0; i < totals_.size(); ++i) totals_[i] += more[i];
  }

  bool Has(StackWeight weight) const { return totals_[static_cast<size_t>(weight)] != 0; }
  bool has_one_period() const { return least_ >= most_; }

  // With one period, that is the unit, so that they count samples and cycles. Otherwise they are
  // scaled down only as far as their total must be to fit 63 bits.
  StackWeights Scaled(StackWeights weights) const {
    for (size_t i = 0; i < weights.size(); ++i) {
      weights[i] /= has_one_period() ? std::max<uint64_t>(most_, 1) : (totals_[i] >> 63) + 1;
    }
    return weights;
  }

  EventKind kind;

 private:
  uint64_t least_ = UINT64_MAX;
  uint64_t most_ = 0;
  StackWeights totals_ = {};
};

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_EXPORT_STACK_WEIGHTS_H_
