#ifndef PMUKIT_IBS_TASKS_PROCESS_IMAGE_H_
#define PMUKIT_IBS_TASKS_PROCESS_IMAGE_H_

#include <cstdint>
#include <optional>

#include "pmukit/ibs/tasks/binary_list.h"
#include "pmukit/ibs/tasks/mappings.h"

namespace pmukit::ibs::internal {

// The mappings of one process. To get huge pages, a program may copy its code into anonymous memory
// at the same address. That code stays its file's here.
class ProcessImage {
 public:
  // `last_version` is that of any mappings so far, and is counted on.
  void Add(const Mapping& mapping, const BinaryList& binaries, uint64_t& last_version);

  const Mappings& mappings() const { return mappings_; }

 private:
  // The part of a file's code that `copy` takes the place of, if it does.
  std::optional<Mapping> OriginalOf(const Mapping& copy, const BinaryList& binaries) const;
  // Code before `next` that had moved before the recording began.
  std::optional<Mapping> GapBefore(const Mapping& next) const;

  Mappings mappings_;
  Mappings covered_;  // Code of files, over which memory was mapped that is not yet executable.
};

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_TASKS_PROCESS_IMAGE_H_
