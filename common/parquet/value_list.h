#ifndef PMUKIT_COMMON_PARQUET_VALUE_LIST_H_
#define PMUKIT_COMMON_PARQUET_VALUE_LIST_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "pmukit/common/parquet/cells.h"
#include "pmukit/common/parquet/dictionary.h"

namespace pmukit::internal::parquet {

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

#endif  // PMUKIT_COMMON_PARQUET_VALUE_LIST_H_
