#ifndef PMUKIT_IBS_PERFDATA_RELEASE_ORDER_H_
#define PMUKIT_IBS_PERFDATA_RELEASE_ORDER_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "pmukit/ibs/perfdata/record.h"

// Two ways to order those of some records, in file order, whose times are no later than a limit.
// Neither moves a record or reads its bytes. There must be fewer than 2^32 records.
namespace pmukit::ibs::perfdata::internal {

// By time, and then by file order.
class SortedOrder {
 public:
  void Make(std::span<const Record> records, uint64_t limit);
  void clear() { keys_.clear(); }

  size_t size() const { return keys_.size(); }
  // An index into the records.
  size_t operator[](size_t rank) const { return keys_[rank] & index_mask_; }

 private:
  std::vector<uint64_t> keys_;  // A time above an index.
  std::vector<uint64_t> scratch_;
  uint64_t index_mask_ = 0;
};

// Neighbours in the file that stay together.
struct Piece {
  uint32_t rank;
  uint32_t begin;
  uint32_t end;
};

// Orders the records only as far as `cuts`, which are sorted times, ask: what is before a cut
// precedes what is at it, and that precedes what is after it. The rest is left to file order.
// Each CPU's records are nearly sorted already, so this takes few pieces. If it takes so many that
// sorting is faster, the result is false.
bool SplitAt(std::span<const uint64_t> cuts, std::span<const Record> records, uint64_t limit,
             std::vector<Piece>& released, std::vector<Piece>& kept);

}  // namespace pmukit::ibs::perfdata::internal

#endif  // PMUKIT_IBS_PERFDATA_RELEASE_ORDER_H_
