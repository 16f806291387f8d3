#ifndef PMUKIT_IBS_TASKS_TASK_TRACKER_H_
#define PMUKIT_IBS_TASKS_TASK_TRACKER_H_

#include <cstddef>
#include <cstdint>
#include <deque>
#include <string>
#include <string_view>

#include "absl/container/flat_hash_map.h"
#include "pmukit/ibs/perfdata/header.h"
#include "pmukit/ibs/perfdata/record.h"
#include "pmukit/ibs/profile/name_pool.h"
#include "pmukit/ibs/tasks/binary_list.h"
#include "pmukit/ibs/tasks/mappings.h"
#include "pmukit/ibs/tasks/process_image.h"

namespace pmukit::ibs::internal {

// A thread at one moment. Later records do not change it.
struct Context {
  Thread thread;
  Mappings user;
  Mappings kernel;
};

// Follows the threads, processes and mappings of one capture.
class TaskTracker {
 public:
  // A thread is still sampled while it exits, so it is forgotten only after later exits have added
  // up to this cost: one for each thread, and one for each mapping that it made.
  static constexpr size_t kMostCostOfExited = 1 << 15;

  // With `map_kernel`, all the kernel's addresses are one binary until the capture maps it.
  TaskTracker(std::string capture, NamePool& names, bool map_kernel);

  // Takes any record but a sample, in time order. Returns whether a context may have changed.
  bool Apply(const perfdata::Record& record, const perfdata::Header& header);

  void SetHost(std::string_view host) { host_ = names_.Intern(host); }
  Context ContextOf(int32_t pid, int32_t tid) const;

 private:
  struct Process {
    const std::string* name = nullptr;
    ProcessImage image = {};
    size_t tasks = 0;
  };
  struct Task {
    int32_t pid;
    const std::string* name = nullptr;
    size_t cost = 1;
    uint64_t exit = 0;  // The number of its exit, or 0 while it lives.
  };
  struct Exit {
    int32_t tid;
    size_t cost;
    uint64_t number;
  };

  Task& LiveTask(int32_t pid, int32_t tid);
  void LeaveProcess(int32_t pid);
  void ApplyName(const perfdata::Record& record);
  void ApplyFork(const perfdata::Record& record);
  void ApplyExit(const perfdata::Record& record);
  void ApplyKernelSymbol(const perfdata::Record& record);
  void ApplyMapping(const perfdata::Record& record, const perfdata::Header& header);

  NamePool& names_;
  const std::string* host_ = names_.Intern("");
  BinaryList binaries_;
  Mappings kernel_;
  bool kernel_is_assumed_;
  absl::flat_hash_map<int32_t, Process> processes_;
  absl::flat_hash_map<int32_t, Task> tasks_;
  std::deque<Exit> exits_;
  size_t cost_of_exited_ = 0;
  uint64_t last_number_ = 0;  // Of an exit, or a version of mappings.
};

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_TASKS_TASK_TRACKER_H_
