#ifndef PMUKIT_COMMON_PARQUET_DICTIONARY_H_
#define PMUKIT_COMMON_PARQUET_DICTIONARY_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace pmukit::internal::parquet {

// Numbers the distinct values of a column, in the order in which they first come. It has a table of
// its own because a look-up is most of the cost of a cell.
class Dictionary {
 public:
  // Starts anew. Returns false, and is of no use, if there are more than `most_entries`.
  bool Build(std::span<const uint64_t> values, size_t most_entries);

  std::span<const uint64_t> entries() const { return entries_; }
  // For each value, its place among the entries.
  std::span<const uint32_t> indexes() const { return std::span(indexes_).first(count_); }

 private:
  void Rehash(int bits);
  // Goes on from `next`, and returns where it stopped: at the end, or once there are `room`
  // entries.
  size_t Fill(std::span<const uint64_t> values, size_t next, size_t room);

  std::vector<uint64_t> entries_;
  std::vector<uint32_t> slots_;  // Places among the entries, or kFree.
  int shift_ = 0;
  std::vector<uint32_t> indexes_;
  size_t count_ = 0;
};

}  // namespace pmukit::internal::parquet

#endif  // PMUKIT_COMMON_PARQUET_DICTIONARY_H_
