#ifndef PMUKIT_IBS_HEAP_HISTORY_H_
#define PMUKIT_IBS_HEAP_HISTORY_H_

#include <cstdint>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "pmukit/ibs/perfdata/record.h"
#include "pmukit/ibs/perfdata/task_records.h"
#include "pmukit/ibs/profile/data_site.h"

namespace pmukit::ibs::internal::heap {

// A sample that has a data address.
struct Touch {
  auto key() const { return std::tuple(time, address, pid); }

  uint64_t time;
  uint64_t address;
  int32_t pid;
  const Allocation* allocation = nullptr;
};

// A process mapped the buffer of a stream of a heap log.
struct BufferMapping {
  uint64_t offset;  // In the log.
  uint64_t time;
  int32_t pid;
};
std::optional<BufferMapping> BufferMappingIn(const perfdata::Record& record);

struct ProcessChange {
  enum class Kind : uint8_t { kFork, kExec, kCode, kLogEnd };

  Kind kind;
  uint64_t time;
  int32_t pid;
  int32_t parent_pid = 0;                   // For kFork.
  perfdata::internal::MapRecord code = {};  // For kCode, with
  std::string path = {};                    // its path.
};

// What a heap log's reader must first know of the capture.
struct History {
  // Takes any record, in any order. It leaves the touches to its caller.
  void Add(const perfdata::Record& record);

  std::vector<Touch> touches;  // In any order.
  std::vector<ProcessChange> changes;
  std::vector<BufferMapping> buffers;
  uint64_t last_time = 0;
};

}  // namespace pmukit::ibs::internal::heap

#endif  // PMUKIT_IBS_HEAP_HISTORY_H_
