#ifndef PMUKIT_IBS_PROFILE_FAIR_CHOICE_H_
#define PMUKIT_IBS_PROFILE_FAIR_CHOICE_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace pmukit::ibs::internal {

// The picks with the lowest ranks. A rank is a hash of the sample, so the choice is fair, is of
// bounded size, and does not depend on the order of adding. Picks must sort by `rank` first.
template <typename Pick, size_t kMost>
class FairChoice {
 public:
  void Add(const Pick& pick) {
    if (pick.rank > worst_rank_) return;
    picks_.push_back(pick);
    if (picks_.size() == 2 * kMost) Trim();
  }

  void Merge(const FairChoice& other) {
    for (const Pick& pick : other.picks_) Add(pick);
    Trim();
  }

  void Trim() {
    if (picks_.size() <= kMost) return;
    std::nth_element(picks_.begin(), picks_.begin() + kMost - 1, picks_.end());
    picks_.resize(kMost);
    worst_rank_ = picks_.back().rank;
  }

  // In no order. Call Merge or Trim first.
  std::span<const Pick> picks() const { return picks_; }

 private:
  std::vector<Pick> picks_;
  uint64_t worst_rank_ = UINT64_MAX;
};

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_PROFILE_FAIR_CHOICE_H_
