#ifndef PMUKIT_IBS_SHARING_RANKED_LINES_H_
#define PMUKIT_IBS_SHARING_RANKED_LINES_H_

#include <cstddef>
#include <cstdint>
#include <queue>
#include <string_view>
#include <tuple>

#include "absl/functional/function_ref.h"
#include "pmukit/common/io/scratch_sorter.h"
#include "pmukit/ibs/sharing/sharing.h"

namespace pmukit::ibs::internal {

// The `top` most contended lines, on disk once they are many. Its names are those of a Profile.
class RankedLines {
 public:
  explicit RankedLines(size_t top) : top_(top) {}

  // Counts a line, which has accesses. If it may be among the top, it is completed and kept.
  void Offer(ContendedLine& line, absl::FunctionRef<void()> complete);
  // After the last Offer.
  void Close() { accesses_.Close(); }

  // Of all that were offered.
  size_t count() const { return count_; }
  // The most contended first. Stops and returns false once `visit` does.
  bool ForEach(absl::FunctionRef<bool(const ContendedLine&)> visit) const;

 private:
  struct Rank {
    auto key() const { return std::tuple(~hits_modified, address, pid, host); }
    bool operator<(const Rank& other) const { return key() < other.key(); }

    uint64_t hits_modified;
    uint64_t address;
    std::string_view host;
    int32_t pid;
  };
  struct Access {
    bool operator<(const Access& other) const {
      return std::tuple(rank.key(), index) < std::tuple(other.rank.key(), other.index);
    }

    Rank rank;
    uint32_t index;
    bool is_last;
    ContendedLine::Sharing sharing;
    bool has_weak_evidence;
    LineAccess access;
  };

  const size_t top_;
  size_t count_ = 0;
  std::priority_queue<Rank> best_;  // The top so far, unless that is large.
  pmukit::internal::ScratchSorter<Access> accesses_;
};

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_SHARING_RANKED_LINES_H_
