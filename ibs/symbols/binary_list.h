#ifndef PMUKIT_IBS_SYMBOLS_BINARY_LIST_H_
#define PMUKIT_IBS_SYMBOLS_BINARY_LIST_H_

#include <string>
#include <utility>

#include "absl/container/node_hash_set.h"
#include "pmukit/ibs/perfdata/header.h"
#include "pmukit/ibs/perfdata/task_records.h"
#include "pmukit/ibs/symbols/mappings.h"

namespace pmukit::ibs::internal {

// The binaries that one capture maps. They live as long as it does, and never change.
class BinaryList {
 public:
  explicit BinaryList(std::string capture) : capture_(std::move(capture)) {}

  // `record` must have a size. Data that comes from no file gets a binary of Kind::kUnknown, with a
  // path such as "[heap]".
  Mapping MappingOf(const perfdata::internal::MapRecord& record, bool in_kernel,
                    const perfdata::Header& header);

 private:
  MappedBinary Describe(const perfdata::internal::MapRecord& record, bool in_kernel) const;

  std::string capture_;
  absl::node_hash_set<MappedBinary> binaries_;
  Binary kernel_;
};

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_SYMBOLS_BINARY_LIST_H_
