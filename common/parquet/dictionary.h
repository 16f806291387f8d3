#ifndef PMUKIT_COMMON_PARQUET_DICTIONARY_H_
#define PMUKIT_COMMON_PARQUET_DICTIONARY_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "pmukit/common/parquet/cells.h"

namespace pmukit::internal::parquet {

// Numbers the distinct values of a column, in the order in which they first come. It has a table of
// its own because a look-up is most of the cost of a cell. Index is uint16_t or uint32_t.
template <typename Index>
class Dictionary {
 public:
  // Forgets all. `most_entries` is below the greatest Index, and memory is set aside for
  // `usual_count` values.
  void Reset(size_t most_entries, size_t usual_count);

  // It stops before a value for which it has no room, and returns how many it added.
  size_t Add(std::span<const uint64_t> values);
  bool AddAll(std::span<const uint64_t> values) { return Add(values) == values.size(); }
  // It adds all, or none and returns false.
  bool AddRepeated(uint64_t value, size_t count);

  std::span<const uint64_t> entries() const { return entries_; }
  // For each value, its place among the entries. It is empty while there is only one of those.
  std::span<const Index> indexes() const { return indexes_; }
  size_t count() const { return count_; }

 private:
  void Rehash(int bits);
  size_t AddWithin(std::span<const uint64_t> values, size_t room, Index* indexes);

  size_t most_entries_ = 0;
  size_t usual_count_ = 0;
  size_t count_ = 0;
  std::vector<uint64_t> entries_;
  std::vector<Index> indexes_;
  std::vector<Index> slots_;  // Places among the entries, or kFree.
  int bits_ = 0;              // Of a slot's number.
};

// The numbers or texts of one column of a row group. Most columns have few distinct ones, and
// numbering these as they come costs less than copying them would. The others are kept as they are,
// for the threads that encode the group.
class ValueList {
 public:
  // `usual_count` is the size of a full one.
  ValueList(bool may_be_numbered, size_t usual_count);

  // Adds `count` of them, from `first` on.
  void Append(const Values& values, size_t first, size_t count);
  void Clear();

  size_t size() const { return is_numbered_ ? numbered_.count() : plain_.size(); }
  bool is_numbered() const { return is_numbered_; }
  const Dictionary<uint16_t>& numbered() const { return numbered_; }
  std::span<const uint64_t> plain() const { return plain_; }

 private:
  void StopNumbering();

  bool may_be_numbered_;
  size_t usual_count_;
  bool is_numbered_ = false;
  Dictionary<uint16_t> numbered_;
  std::vector<uint64_t> plain_;
};

}  // namespace pmukit::internal::parquet

#endif  // PMUKIT_COMMON_PARQUET_DICTIONARY_H_
