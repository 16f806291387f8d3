#include "pmukit/ibs/sharing/sharing.h"

#include <algorithm>
#include <map>

#include "pmukit/ibs/profile/cache_line.h"

namespace pmukit::ibs::internal {
namespace {

using Sharing = ContendedLine::Sharing;

uint64_t BytesOf(const LineAccess& access) {
  return UINT64_MAX >> (kLineBytes - std::clamp<uint64_t>(access.bytes, 1, kLineBytes))
                           << access.offset;
}

// Which bytes some threads use, and which of those two or more use.
class ByteUsers {
 public:
  void Add(const LineAccess& access) {
    uint64_t& own = by_thread_[access.thread->tid];
    shared_ |= all_ & ~own & BytesOf(access);
    own |= BytesOf(access);
    all_ |= own;
  }
  uint64_t OfOthers(const Thread* thread) const {
    const auto own = by_thread_.find(thread->tid);
    return own == by_thread_.end() ? all_ : (all_ & ~own->second) | shared_;
  }
  uint64_t shared() const { return shared_; }

 private:
  std::map<int32_t, uint64_t> by_thread_;
  uint64_t all_ = 0;
  uint64_t shared_ = 0;
};

}  // namespace

bool ThreadsLockSameBytes(const std::vector<LineAccess>& accesses) {
  ByteUsers lockers;
  for (const LineAccess& access : accesses) {
    if (access.is_locked) lockers.Add(access);
  }
  return lockers.shared() != 0;
}

Sharing Judge(const std::vector<LineAccess>& accesses) {
  ByteUsers writers;
  for (const LineAccess& access : accesses) {
    if (access.stores != 0) writers.Add(access);
  }
  uint64_t true_hits = 0;
  uint64_t false_hits = 0;
  for (const LineAccess& access : accesses) {
    const uint64_t written = writers.OfOthers(access.thread);
    if ((written & BytesOf(access)) != 0) {
      true_hits += access.hits_modified;
    } else if (written != 0) {
      false_hits += access.hits_modified;
    }
  }
  if (true_hits + false_hits == 0 && !ThreadsLockSameBytes(accesses)) return Sharing::kUnknown;
  return true_hits >= false_hits ? Sharing::kTrue : Sharing::kFalse;
}

}  // namespace pmukit::ibs::internal
