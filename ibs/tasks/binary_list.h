#ifndef PMUKIT_IBS_TASKS_BINARY_LIST_H_
#define PMUKIT_IBS_TASKS_BINARY_LIST_H_

#include <cstdint>
#include <string>

#include "pmukit/ibs/perfdata/header.h"
#include "pmukit/ibs/perfdata/task_records.h"
#include "pmukit/ibs/profile/name_pool.h"
#include "pmukit/ibs/tasks/mappings.h"

namespace pmukit::ibs::internal {

// Describes the binaries that one capture maps. They live as long as the pool.
class BinaryList {
 public:
  BinaryList(std::string capture, NamePool& names);

  // `record` must have a size. Data that comes from no file gets a binary of Kind::kUnknown, with a
  // path such as "[heap]".
  Mapping MappingOf(const perfdata::internal::MapRecord& record, bool in_kernel,
                    const perfdata::Header& header);
  // Code that the kernel made, such as a BPF program. It must have a size.
  Mapping MappingOf(const perfdata::internal::KernelSymbolRecord& record);
  // All the kernel's addresses, for a capture that does not say where it is.
  Mapping WholeKernel();

 private:
  MappedBinary Describe(const perfdata::internal::MapRecord& record, bool in_kernel) const;
  Mapping Keep(MappedBinary mapped, uint64_t start, uint64_t size);

  NamePool& names_;
  const std::string capture_;
  const std::string host_;
  const std::string kernel_release_;
  int64_t recorded_by_ = INT64_MAX;
  Binary kernel_;
};

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_TASKS_BINARY_LIST_H_
