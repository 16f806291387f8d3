#include "pmukit/ibs/sharing/sharing.h"

#include <algorithm>
#include <map>

#include "pmukit/ibs/profile/cache_line.h"

namespace pmukit::ibs::internal {
namespace {

using Sharing = ContendedLine::Sharing;

// How many bytes an access covers if its width is not known.
enum class Reach : uint8_t { kOneByte, kRestOfWord };

uint64_t BytesOf(const LineAccess& access, Reach reach) {
  constexpr int kWordBytes = 8;
  const int assumed = reach == Reach::kOneByte ? 1 : kWordBytes - (access.offset % kWordBytes);
  const uint64_t bytes = std::min<uint64_t>(access.bytes != 0 ? access.bytes : assumed, kLineBytes);
  return UINT64_MAX >> (kLineBytes - bytes) << access.offset;
}

// Which bytes some threads use, and which of those two or more use.
class ByteUsers {
 public:
  void Add(const LineAccess& access, Reach reach) {
    uint64_t& own = by_thread_[access.thread->tid];
    shared_ |= all_ & ~own & BytesOf(access, reach);
    own |= BytesOf(access, reach);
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

struct Hits {
  uint64_t on_written = 0;  // They read bytes that another thread writes.
  uint64_t beside_written = 0;
};

Hits CountHits(const std::vector<LineAccess>& accesses, Reach reach) {
  ByteUsers writers;
  for (const LineAccess& access : accesses) {
    if (access.stores != 0) writers.Add(access, reach);
  }
  Hits hits;
  for (const LineAccess& access : accesses) {
    const uint64_t written = writers.OfOthers(access.thread);
    if ((written & BytesOf(access, reach)) != 0) {
      hits.on_written += access.hits_modified;
    } else if (written != 0) {
      hits.beside_written += access.hits_modified;
    }
  }
  return hits;
}

}  // namespace

bool ThreadsLockSameBytes(const std::vector<LineAccess>& accesses) {
  ByteUsers lockers;
  for (const LineAccess& access : accesses) {
    if (access.is_locked) lockers.Add(access, Reach::kOneByte);
  }
  return lockers.shared() != 0;
}

Sharing Judge(const std::vector<LineAccess>& accesses) {
  const Hits sure = CountHits(accesses, Reach::kOneByte);
  if (sure.on_written + sure.beside_written == 0 && !ThreadsLockSameBytes(accesses))
    return Sharing::kUnknown;
  if (sure.on_written >= sure.beside_written) return Sharing::kTrue;
  const Hits plausible = CountHits(accesses, Reach::kRestOfWord);
  return plausible.on_written < plausible.beside_written ? Sharing::kFalse : Sharing::kUnknown;
}

}  // namespace pmukit::ibs::internal
