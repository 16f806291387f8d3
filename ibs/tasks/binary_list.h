#ifndef PMUKIT_IBS_TASKS_BINARY_LIST_H_
#define PMUKIT_IBS_TASKS_BINARY_LIST_H_

#include <cstdint>
#include <optional>
#include <string>
#include <tuple>

#include "absl/container/flat_hash_map.h"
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
  // Whether the map of a binary of Kind::kJit lies beside the capture or in /tmp.
  bool HasMap(const Binary& jit) const;

 private:
  MappedBinary Describe(const perfdata::internal::MapRecord& record, bool in_kernel) const;
  bool IsOtherFileHere(const perfdata::internal::MapRecord& record);
  Mapping Keep(MappedBinary mapped, uint64_t start, uint64_t size,
               std::optional<CodeSegment> segment = {});

  NamePool& names_;
  const std::string capture_;
  const std::string host_;
  const std::string kernel_release_;
  int64_t recorded_from_ = INT64_MAX;
  int64_t recorded_by_ = INT64_MAX;
  // By path, device, inode and generation.
  absl::flat_hash_map<std::tuple<std::string, uint64_t, uint64_t, uint64_t>, bool>
      is_other_file_here_;
  Binary kernel_;
};

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_TASKS_BINARY_LIST_H_
