#include "pmukit/ibs/analysis/sharing.h"

#include <algorithm>
#include <map>
#include <utility>

namespace pmukit::ibs::internal {
namespace {

using Sharing = ContendedLine::Sharing;

constexpr uint64_t kLineBytes = 64;

std::pair<int32_t, uint64_t> LineOf(uint64_t address, const Thread* thread) {
  return {address >> 63 != 0 ? -1 : thread->pid, address / kLineBytes * kLineBytes};
}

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

 private:
  std::map<int32_t, uint64_t> by_thread_;
  uint64_t all_ = 0;
  uint64_t shared_ = 0;
};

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
  if (true_hits + false_hits == 0) return Sharing::kUnknown;
  return true_hits >= false_hits ? Sharing::kTrue : Sharing::kFalse;
}

}  // namespace

void SharingFinder::Add(const Facts& facts, const Thread* thread, const Site* site) {
  if (facts.address == 0) return;
  Counts& counts = accesses_[{facts.address, thread, site}];
  counts.loads += facts.Is(Flag::kLoad) ? 1 : 0;
  counts.stores += facts.Is(Flag::kStore) || facts.Is(Flag::kLocked) ? 1 : 0;
  counts.hits_modified += facts.Is(Flag::kHitModified) ? 1 : 0;
  counts.bytes = std::max<int>(counts.bytes, facts.bytes);
}

std::vector<ContendedLine> SharingFinder::Lines() const {
  absl::flat_hash_map<std::pair<int32_t, uint64_t>, ContendedLine> contended;
  for (const auto& [key, counts] : accesses_) {
    if (counts.hits_modified != 0) {
      contended[LineOf(get<0>(key), get<1>(key))].hits_modified += counts.hits_modified;
    }
  }
  for (const auto& [key, counts] : accesses_) {
    const auto [address, thread, site] = key;
    const auto line = contended.find(LineOf(address, thread));
    if (line == contended.end()) continue;
    line->second.accesses.push_back({static_cast<int>(address % kLineBytes), counts.bytes, thread,
                                     site, counts.loads, counts.stores, counts.hits_modified});
  }
  std::vector<ContendedLine> lines;
  for (auto& [place, line] : contended) {
    std::tie(line.pid, line.address) = place;
    line.sharing = Judge(line.accesses);
    std::ranges::sort(line.accesses, {}, [](const LineAccess& one) {
      return std::tie(one.offset, one.thread->tid, one.site->address, *one.thread->name,
                      *one.thread->process_name, *one.site->function->name, one.loads, one.stores);
    });
    lines.push_back(std::move(line));
  }
  std::ranges::sort(lines, {}, [](const ContendedLine& one) {
    return std::tuple(~one.hits_modified, one.address, one.pid);
  });
  return lines;
}

}  // namespace pmukit::ibs::internal
