#ifndef PMUKIT_IBS_SHARING_RANKED_LINES_H_
#define PMUKIT_IBS_SHARING_RANKED_LINES_H_

#include <cstddef>
#include <cstdint>
#include <queue>
#include <string>
#include <tuple>
#include <vector>

#include "absl/functional/function_ref.h"
#include "pmukit/common/io/scratch_sorter.h"
#include "pmukit/ibs/sharing/sharing.h"

namespace pmukit::ibs::internal {

// The `top` most contended lines, on disk once they are many. Its names are those of a Profile.
class RankedLines {
 public:
  explicit RankedLines(size_t top, size_t most_bytes_held = pmukit::internal::kUsualBytesHeld)
      : top_(top), accesses_(most_bytes_held) {}

  // Counts a line, which has accesses. If it may be among the top, it is completed and kept.
  void Offer(ContendedLine& line, absl::FunctionRef<void()> complete);
  // After the last Offer.
  void Close() { accesses_.Close(); }

  // Of all that were offered.
  size_t count() const { return count_; }
  // The most contended first. Stops and returns false once `visit` does.
  bool ForEach(absl::FunctionRef<bool(const ContendedLine&)> visit) const;
  std::vector<ContendedLine> First(size_t most) const;

 private:
  struct Rank {
    friend bool operator==(const Rank&, const Rank&) = default;
    bool operator<(const Rank& other) const {
      if (hits_modified != other.hits_modified) return hits_modified > other.hits_modified;
      return std::tie(address, pid, *host) < std::tie(other.address, other.pid, *other.host);
    }

    uint64_t hits_modified;
    uint64_t address;
    const std::string* host;
    int32_t pid;
  };
  struct Access {
    bool operator<(const Access& other) const {
      return rank == other.rank ? index < other.index : rank < other.rank;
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
