#include "pmukit/ibs/sharing/ranked_lines.h"

#include <utility>

namespace pmukit::ibs::internal {

void RankedLines::Offer(ContendedLine& line, absl::FunctionRef<void()> complete) {
  constexpr size_t kLargestTopHeld = 1 << 16;
  ++count_;
  const Rank rank = {line.hits_modified, line.address, line.accesses.front().thread->host,
                     line.pid};
  if (top_ <= kLargestTopHeld) {
    if (best_.size() == top_ && (top_ == 0 || best_.top() < rank)) return;
    best_.push(rank);
    if (best_.size() > top_) best_.pop();
  }
  complete();
  for (uint32_t i = 0; i < line.accesses.size(); ++i) {
    accesses_.Add({rank, i, i + 1 == line.accesses.size(), line.sharing, line.has_weak_evidence,
                   line.accesses[i]});
  }
}

bool RankedLines::ForEach(absl::FunctionRef<bool(const ContendedLine&)> visit) const {
  ContendedLine line;
  size_t left = top_;
  bool wanted = true;
  accesses_.ForEach([&](const Access& one) {
    line.accesses.push_back(one.access);
    if (!one.is_last) return true;
    line = {one.rank.pid,           one.rank.address,         one.sharing,
            one.rank.hits_modified, std::move(line.accesses), one.has_weak_evidence};
    wanted = visit(line);
    line.accesses.clear();
    return wanted && --left > 0;
  });
  return wanted;
}

std::vector<ContendedLine> RankedLines::First(size_t most) const {
  std::vector<ContendedLine> lines;
  ForEach([&](const ContendedLine& line) {
    if (lines.size() < most) lines.push_back(line);
    return lines.size() < most;
  });
  return lines;
}

}  // namespace pmukit::ibs::internal
